"""How a cell looks in the HTML matrix: in the report as a whole, and at each single opset."""

import collections
import functools
from collections.abc import Sequence
from typing import NamedTuple

from opcov.model import coverage, types, versions
from opcov.model.reports import chosen_opset
from opcov.model.versions import OPEN
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import TypeCombination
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


def opsets(report: Report) -> dict[str, list[int]]:
    """Returns the opsets to pick from, for each domain that the report has not fixed one for."""
    if report.conventions.versions_per_op:
        return {}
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
        if (known := declared[domain] or named[domain]) and not chosen_opset(report, domain)
    }


def timeline(row: Row, cell: Cell, backend: Backend, spelling: types.Spelling) -> Timeline:
    """Returns a cell's looks."""
    overall = Look(
        state=cell.state,
        score=cell_text.score(cell),
        versions=versions.spell(map(versions.to_span, cell.versions)),
        notes=tuple(cell_text.notes(cell)),
        types=_types(cell.types, spelling),
        registered=cell.registered,
        behind=cell.behind,
    )
    if row.kind == Row.TEST:
        return Timeline(overall, ())
    steps: list[tuple[int, Look]] = []
    for opset, there, covering, tests_apply in coverage.steps(row, cell, backend):
        notes = tuple(cell_text.notes(there))
        look = Look(
            state=there.state,
            score=cell_text.score(there),
            versions=overall.versions if covering else "",
            notes=(*notes, TESTS_SET_ASIDE) if cell.tests and not tests_apply else notes,
            types=_types([whole for each in covering for whole in each.types], spelling),
            registered=there.registered,
        )
        if not steps or steps[-1][1] != look:
            steps.append((opset, look))
    return Timeline(overall, tuple(steps))


def _types(combinations: Sequence[TypeCombination], spelling: types.Spelling) -> tuple[str, ...]:
    written = {name for whole in combinations for slot in whole.slots for name in slot.types}
    return tuple(sorted({name for text in written for name in _type_names(text, spelling)}))


@functools.cache
def _type_names(written: str, spelling: types.Spelling) -> list[str]:
    """Spells the types in one written name, and a tensor as its element type alone."""
    return [spelling.unwrap(spelling.canonical(part)) for part in spelling.unfuse(written)]
