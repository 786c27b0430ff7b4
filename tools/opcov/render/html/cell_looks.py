"""How a cell looks in the HTML matrix: in the report as a whole, and at each single opset."""

import collections
import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opcov.model import types, versions
from opcov.model.coverage import covered
from opcov.model.ops import DEFAULT_DOMAIN
from opcov.model.versions import OPEN, Span
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Registration, TypeCombination
from opcov.proto.report_pb2 import Backend, Cell, Report, Row
from opcov.render import cell_text

TESTS_SET_ASIDE = "tests set aside"

NOTE_MEANINGS = {
    **cell_text.NOTE_MEANINGS,
    TESTS_SET_ASIDE: "The report does not say that its tests are of this opset. The state rests on "
    "registrations alone.",
}

# The picker offers every opset up to this one, and past it those at which something changes.
_DENSE_OPSETS = 100


class Look(NamedTuple):
    """What the matrix shows of a cell, and what its filters and the summary go by."""

    state: "report_pb2.State"  # Python 3.10 does not take protobuf's enum for a type here.
    score: str
    versions: str
    notes: tuple[str, ...]
    types: tuple[str, ...]
    registered: bool
    behind: bool = False


class Timeline(NamedTuple):
    """A cell's looks. Each of `steps` lasts from its opset until that of the next."""

    overall: Look
    steps: tuple[tuple[int, Look], ...]


class _Kernel(NamedTuple):
    spans: list[Span]
    types: set[str]
    builtin: bool
    conditions: list[str]


def reach(registration: Registration, row: Row) -> list[Span]:
    """Returns the opsets that a registration covers. One that names no versions covers all."""
    if not registration.HasField("versions"):
        return [(0, OPEN)]
    return versions.join(covered(registration, [schema.since for schema in row.schemas]))


def opsets(report: Report) -> dict[str, list[int]]:
    """Returns the opsets to pick from, for each domain that the report has not fixed one for."""
    declared: dict[str, set[int]] = collections.defaultdict(set)
    named: dict[str, set[int]] = collections.defaultdict(set)
    for row in report.rows:
        if any(cell.records for cell in row.cells):
            return {}  # A report keeps no record's opset.
        declared[row.op.domain].update(schema.since for schema in row.schemas)
        spans = (versions.to_span(found) for cell in row.cells for found in cell.versions)
        named[row.op.domain].update(end for span in spans for end in span if end != OPEN)
    return {
        domain: sorted(known.union(range(min(known), min(max(known), _DENSE_OPSETS))))
        for domain in declared
        if (known := declared[domain] or named[domain])
        and (domain or DEFAULT_DOMAIN) not in report.settings.opsets
    }


def timeline(row: Row, cell: Cell, backend: Backend) -> Timeline:
    """Returns a cell's looks."""
    overall = Look(
        state=cell.state,
        score=cell_text.score(cell),
        versions=versions.spell(map(versions.to_span, cell.versions)),
        notes=tuple(cell_text.notes(cell)),
        types=tuple(sorted(_types(cell.types))),
        registered=cell.registered,
        behind=cell.behind,
    )
    if row.kind == Row.TEST:
        return Timeline(overall, ())
    steps: list[tuple[int, Look]] = []
    for opset, look in _steps(row, cell, backend, overall):
        if not steps or steps[-1][1] != look:
            steps.append((opset, look))
    return Timeline(overall, tuple(steps))


def _steps(row: Row, cell: Cell, backend: Backend, overall: Look) -> Iterator[tuple[int, Look]]:
    """Yields a look for each opset at which a schema or a registration starts or ends."""
    kernels = [
        _Kernel(
            reach(found, row),
            _types(found.types),
            found.kind == Registration.BUILTIN,
            [condition.text for condition in found.conditions],
        )
        for found in cell.registrations
    ]
    functions = {schema.since: schema.function for schema in row.schemas} or {0: cell.function}
    edges = {edge for k in kernels for start, end in k.spans for edge in (start, end + 1)}
    first, function = min(functions), False
    for opset in sorted(edge for edge in edges.union(functions) if first <= edge <= OPEN):
        function = functions.get(opset, function)
        covering = [kernel for kernel in kernels if versions.contains(kernel.spans, opset)]
        absent = backend.registrations_read and not covering and not function
        # A report keeps no test's opset. Only where an op has one schema is every test of that one.
        tests_apply = len(row.schemas) == 1 and not absent and bool(covering or not kernels)
        if tests_apply or cell.waivers:
            state = cell.state
        elif covering:
            state = report_pb2.REGISTERED
        else:
            state = report_pb2.MISSING if absent else report_pb2.UNKNOWN
        there = Cell(
            registered=bool(covering),
            function=function,
            builtin=any(kernel.builtin for kernel in covering),
            conditions=sorted({text for kernel in covering for text in kernel.conditions}),
        )
        if tests_apply:
            there.MergeFrom(Cell(indirect=cell.indirect, skipped=cell.skipped, tests=cell.tests))
        notes = tuple(cell_text.notes(there))
        look = Look(
            state=state,
            score=overall.score if tests_apply else "",
            versions=overall.versions if covering else "",
            notes=(*notes, TESTS_SET_ASIDE) if cell.tests and not tests_apply else notes,
            types=tuple(sorted({name for kernel in covering for name in kernel.types})),
            registered=bool(covering),
        )
        yield opset, look


def _types(combinations: Sequence[TypeCombination]) -> set[str]:
    written = (name for whole in combinations for slot in whole.slots for name in slot.types)
    return {name for text in written for name in _type_names(text)}


@functools.cache
def _type_names(written: str) -> list[str]:
    """Spells the types in one written name, and a tensor as its element type alone."""
    names = map(types.canonical, types.unfuse(written))
    return [name[len("tensor(") : -1] if name.startswith("tensor(") else name for name in names]
