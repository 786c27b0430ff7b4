"""What a registration reaches, and the state that a cell is in. Nothing else decides either."""

import bisect
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opcov.model import versions
from opcov.model.errors import InputError, place
from opcov.model.versions import OPEN, Span
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Note, Registration
from opcov.proto.report_pb2 import Backend, Cell, Counts, Row

EVERY_OPSET: Span = (0, OPEN)


def schema_starts_of(row: Row) -> list[int]:
    """Returns the opset at which each of a row's schemas starts."""
    return [schema.since for schema in row.schemas]


def reach(registration: Registration, schema_starts: Sequence[int]) -> Sequence[Span]:
    """Returns the opsets that a registration covers, with adjacent ranges joined.

    Args:
        registration: The registration. One that names no versions covers `EVERY_OPSET`.
        schema_starts: The opset at which each of the op's schemas starts, in order. If there are
            none, the registration is taken as written.
    """
    if not registration.HasField("versions"):
        return (EVERY_OPSET,)
    start, end = versions.to_span(registration.versions)
    if not schema_starts:
        return ((start, end),)
    first, last = schema_starts[0], schema_starts[-1]
    if registration.matching == Registration.BY_SCHEMA:
        # A runtime can have a schema of its own for the opsets before the op was standard.
        if start < first == end + 1:
            return ((start, end),)
        return versions.lifetimes_starting_in((start, start if end == OPEN else end), schema_starts)
    if registration.matching == Registration.UNSTATED and end == OPEN and start < last:
        raise InputError(
            place(registration.origin),
            f"{registration.op.name} is registered from {start} with no end, and the input does "
            f"not say whether that covers its later schema {last}",
            "Say what an open end means, with --open-end or `open_end`: this-schema or all-later.",
        )
    return ((max(start, first), end),) if end >= first else ()


def covered_by(registrations: Iterable[Registration], row: Row) -> list[Span]:
    """Returns the opsets that any of some registrations of a row's op covers."""
    starts = schema_starts_of(row)
    return versions.join(span for each in registrations for span in reach(each, starts))


def mark(cell: Cell, covering: Sequence[Registration]) -> None:
    """Fills in how a cell is covered, given the registrations that cover it."""
    if covering:
        cell.builtin = any(each.kind == Registration.BUILTIN for each in covering)
        cell.composite = all(each.composite for each in covering)
        cell.run_time = all(each.run_time for each in covering)
        mark_borrowed(cell, covering)
        cell.conditions.extend(sorted({c.text for each in covering for c in each.conditions}))
        if any(each.types_unknown for each in covering):
            cell.types_unknown = True


def mark_borrowed(cell: Cell, covering: Sequence[Registration]) -> None:
    """Fills in whether some registrations, of which there is at least one, are all of others."""
    cell.fallback = all(each.fallback for each in covering)
    cell.ClearField("inherited")
    cell.ClearField("lenders")
    if all(each.lender or each.fallback for each in covering):
        if not cell.fallback:
            cell.inherited = True
        nearest = [each for each in covering if not each.fallback] or covering
        cell.lenders.extend(sorted({each.lender for each in nearest} - {""}))


def is_complete(backend: Backend) -> bool:
    """Tells whether an op with no registration is known to have none on a backend."""
    return backend.registrations_read and not backend.incomplete


def has_near_miss(cell: Cell) -> bool:
    """Tells whether the sources may register the op in a way that was not read, or not linked."""
    return _has_note(cell, Note.NEAR_MISS) or _has_note(cell, Note.DROPPABLE)


def _has_note(cell: Cell, kind: Note.Kind) -> bool:
    return bool(cell.notes) and any(note.kind == kind for note in cell.notes)


def is_only_claimed(cell: Cell, backend: Backend) -> bool:
    """Tells whether a cell's passes are all claims of support, for which no test ran."""
    return backend.claims and all(run.claims for run in cell.tests if run.passed)


def state_of(
    cell: Cell, *, covered: bool, complete: bool, claimed: bool = False
) -> report_pb2.State:
    """Returns the first state that fits a cell.

    Args:
        cell: The cell, with its waivers, tests and registrations filled in.
        covered: A registration covers the op, or it is built in.
        complete: The inputs say all that the backend registers.
        claimed: Any passes are only claims of support.
    """
    if cell.waivers:
        return report_pb2.WAIVED
    if cell.passed and not cell.failed:
        if claimed:
            return report_pb2.CLAIMED
        return report_pb2.FLAKY if cell.flaky else report_pb2.PASSING
    if cell.passed:
        return report_pb2.PARTIAL
    is_sure = (complete and not cell.function) or _has_note(cell, Note.STUB)
    if not covered and (cell.lacking or (is_sure and not (_has_run(cell) or has_near_miss(cell)))):
        return report_pb2.MISSING
    if cell.failed:
        return report_pb2.FAILING
    if covered:
        return report_pb2.REGISTERED
    return report_pb2.RECORDED if cell.records else report_pb2.UNKNOWN


class Step(NamedTuple):
    """A cell at one opset, and at those that follow until the next step.

    Attributes:
        opset: That opset.
        cell: Its state, notes and test counts there.
        registrations: Those that cover it.
    """

    opset: int
    cell: Cell
    registrations: list[Registration]


def steps(
    row: Row, cell: Cell, backend: Backend, chosen: int = 0, unsure: Sequence[Span] = ()
) -> Iterator[Step]:
    """Yields a cell at each opset at which a schema or a registration starts or ends.

    Args:
        row: Its row.
        cell: The cell.
        backend: Its column.
        chosen: The one opset that the report is for, if any.
        unsure: The opsets at which it may have a registration that it does not list.
    """
    starts = schema_starts_of(row)
    reached = [(each, reach(each, starts)) for each in cell.registrations]
    covered = versions.join(span for _, spans in reached for span in spans)
    functions = {schema.since: schema.function for schema in row.schemas} or {0: cell.function}
    if backend.no_functions:
        functions = dict.fromkeys(functions, False)
    complete = is_complete(backend) and not passes_unregistered(cell)
    # A case speaks for its schema, but not across the edge of a registration.
    placed: dict[tuple[int, bool], list[Counts]] = {}
    for opset, counts in cell.by_opset.items():
        stretch = bisect.bisect(starts, opset), versions.contains(covered, opset)
        placed.setdefault(stretch, []).append(counts)
    if _has_one_schema(row, chosen):
        # The cases that state no opset can only be of this schema.
        stretch = bisect.bisect(starts, chosen or OPEN), bool(covered)
        placed.setdefault(stretch, []).append(_without_opset(cell))

    spans = (*unsure, *(span for _, own in reached for span in own))
    edges = {edge for start, end in spans for edge in (start, end + 1)}.union(functions)
    first, function, claimed = min(functions), False, is_only_claimed(cell, backend)
    for opset in sorted(edge for edge in edges if first <= edge <= OPEN):
        function = functions.get(opset, function)
        covering = [each for each, own in reached if versions.contains(own, opset)]
        counted = placed.get((bisect.bisect(starts, opset), bool(covering)), ())
        there = part_of(cell, covering, counted, function=function)
        known = complete and not versions.contains(unsure, opset)
        there.state = state_of(there, covered=bool(covering), complete=known, claimed=claimed)
        yield Step(opset, there, covering)


def counts_at_an_opset(row: Row, cell: Cell, chosen: int) -> bool:
    """Tells whether any of a cell's cases can count in its `steps`."""
    return bool(cell.by_opset) or _has_one_schema(row, chosen)


def part_of(
    cell: Cell, covering: Sequence[Registration], counted: Iterable[Counts], *, function: bool
) -> Cell:
    """Returns a cell with only some of its registrations and cases, and no state as yet."""
    part = Cell(registered=bool(covering), function=function)
    mark(part, covering)
    if cell.waivers or cell.notes:
        part.MergeFrom(Cell(waivers=cell.waivers, notes=cell.notes))
    for counts in counted:
        part.passed += counts.passed
        part.failed += counts.failed
        part.flaky += counts.flaky
        if counts.lacked or counts.unjudged:
            part.lacked += counts.lacked
            part.unjudged += counts.unjudged
    if part.lacked and not (part.passed or part.failed or part.unjudged):
        part.lacking = True
    if part.passed or part.failed:
        part.evidence, part.indirect = cell.evidence, cell.indirect
        if (part.passed, part.failed) == (cell.passed, cell.failed):
            part.tests.extend(cell.tests)
            part.fails_for.extend(cell.fails_for)
            part.fails_with.extend(cell.fails_with)
            part.unreported = cell.unreported
    return part


def passes_unregistered(cell: Cell) -> bool:
    """Tells whether a backend runs an op by some means that its registrations do not show."""
    return bool(cell.passed) and not (cell.registered or cell.behind or cell.function)


def _has_run(cell: Cell) -> bool:
    """Tells whether the backend ran a probe of an op that has no kernel, and no pass."""
    return bool(cell.unjudged or cell.probes.failed)


def _has_one_schema(row: Row, chosen: int) -> bool:
    return len(row.schemas) == 1 or bool(chosen)


def _without_opset(cell: Cell) -> Counts:
    known = cell.by_opset.values()
    return Counts(
        passed=cell.passed - sum(counts.passed for counts in known),
        failed=cell.failed - sum(counts.failed for counts in known),
        flaky=cell.flaky - sum(counts.flaky for counts in known),
        lacked=cell.lacked - sum(counts.lacked for counts in known),
        unjudged=cell.unjudged - sum(counts.unjudged for counts in known),
    )
