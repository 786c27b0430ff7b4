"""What was gained and lost between two reports. One gain never hides one loss."""

from collections.abc import Iterator
from typing import NamedTuple

from opcov.compare.support import Support
from opcov.model import types, versions
from opcov.model.changes import Change
from opcov.model.conventions import joined
from opcov.model.coverage import schema_starts_of
from opcov.model.errors import InputError
from opcov.model.ops import OpKey, qualified
from opcov.model.reports import chosen_opsets, newest_opsets
from opcov.model.versions import OPEN, Span
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Conventions
from opcov.proto.report_pb2 import Cell, Report, Row

# A regression is a fall along these. Every other state ranks below them.
_RANK = {report_pb2.PASSING: 3, report_pb2.FLAKY: 2, report_pb2.PARTIAL: 1}


class _Side(NamedTuple):
    """One cell in one report. Both are empty if the report does not have it."""

    row: Row
    cell: Cell


def changes(old: Report, new: Report) -> list[Change]:
    """Returns every cell that differs, in the order of its op and backend."""
    conventions = joined((old.conventions, new.conventions))
    spelling, opsets = types.Spelling(conventions), chosen_opsets(old, conventions)
    if opsets != chosen_opsets(new, conventions):
        raise InputError(
            "opcov",
            "the two reports are for different opsets, so they cannot be compared",
            "Make both with the same --opset, or update the baseline.",
        )
    before, after = _cells(old, conventions), _cells(new, conventions)
    ours, theirs = newest_opsets(old, conventions), newest_opsets(new, conventions)
    horizons = _horizons(ours, theirs), _horizons(theirs, ours)
    absent = _Side(Row(), Cell())
    found = []
    for key in sorted({*before, *after}):
        suite, op, backend = key
        was, now = before.get(key, absent), after.get(key, absent)
        chosen = opsets.get(op.domain)
        was_within, now_within = (
            (chosen, chosen) if chosen else (0, newest.get(op.domain, OPEN)) for newest in horizons
        )
        change = Change(
            op=op,
            suite=suite,
            backend=backend,
            before=was.cell if key in before else None,
            after=now.cell if key in after else None,
            lost=list(_only_in(was, now, was_within, spelling)),
            gained=list(_only_in(now, was, now_within, spelling)),
            rise=_RANK.get(now.cell.state, 0) - _RANK.get(was.cell.state, 0),
        )
        if change.lost or change.gained or _summary(was.cell) != _summary(now.cell):
            found.append(change)
    return found


def _cells(report: Report, conventions: Conventions) -> dict[tuple[str, OpKey, str], _Side]:
    """An op with no domain takes the default one as soon as any input names that."""
    return {
        (row.suite, qualified(row.op, conventions), cell.backend): _Side(row, cell)
        for row in report.rows
        for cell in row.cells
    }


def _horizons(ours: dict[str, int], theirs: dict[str, int]) -> dict[str, int]:
    """Returns our newest opset in each domain in which they declare newer ones.

    An open range of ours seems to hold those too, but we never ran them and so cannot lose them.
    """
    return {domain: newest for domain, newest in ours.items() if newest < theirs.get(domain, 0)}


def _summary(cell: Cell) -> tuple[int, int, int, bool]:
    return cell.state, cell.passed, cell.failed, cell.behind


def _only_in(ours: _Side, theirs: _Side, within: Span, spelling: types.Spelling) -> Iterator[str]:
    """Describes the versions, types and records that one side has and the other lacks."""
    if records := sorted(set(ours.cell.records) - set(theirs.cell.records)):
        yield f"records {', '.join(records)}"
    if not ours.cell.registrations:
        return
    own = Support(ours.cell, schema_starts_of(ours.row), within, schema_starts_of(theirs.row))
    other = Support(theirs.cell, schema_starts_of(theirs.row), within)
    if spans := own.versions_not_in(other):
        named = ours.cell.versions or other.spans
        yield f"versions {_spell(spans, within)}" if named else "its registration"
    for combinations, spans in own.types_not_in(other, spelling):
        where = "" if spans == own.spans else f" at {_spell(spans, within)}"
        yield f"types {types.spell(combinations)}{where}"


def _spell(spans: list[Span], within: Span) -> str:
    """A range that reaches the newest opset reads as open, as it does in a report."""
    newest = within[1] if within[0] != within[1] else None
    return versions.spell((start, OPEN if end == newest else end) for start, end in spans)
