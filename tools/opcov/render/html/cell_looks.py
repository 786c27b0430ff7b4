"""How a cell looks in the HTML matrix: as a whole, at each opset, and for each element type."""

import collections
from collections.abc import Sequence
from typing import NamedTuple

from opcov.model import by_type, coverage, versions
from opcov.model.reports import chosen_opset, is_of_records
from opcov.model.versions import OPEN, Span
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Backend, Cell, Counts, Report, Row
from opcov.render import cell_text, explanation
from opcov.render.explanation import Subject
from opcov.render.wording import Wording

# The picker offers every opset up to this one, and past it those at which something changes.
_DENSE_OPSETS = 100

# Backends differ where these do. Whether an op that works is also tested is no difference.
_SUPPORT = {
    **dict.fromkeys((report_pb2.PASSING, report_pb2.FLAKY, report_pb2.RECORDED), "full"),
    report_pb2.REGISTERED: "full",
    report_pb2.PARTIAL: "some",
    report_pb2.FAILING: "none",
    report_pb2.MISSING: "none",
}


class Remark(NamedTuple):
    """A note in a cell.

    Attributes:
        text: What it says.
        topic: See `cell_text.topic`. A note from the inputs has none.
        of_cases: It is about all of the cell's cases, and may not hold for some of them.
    """

    text: str
    topic: str = ""
    of_cases: bool = False


class Look(NamedTuple):
    """What the page shows of a cell, and what its filters go by.

    Attributes:
        sentence: Why it has its state, and what would change that.
    """

    state: "report_pb2.State"  # Python 3.10 does not take protobuf's enum for a type here.
    sentence: str
    passed: int
    failed: int
    registered: bool
    behind: bool
    notes: tuple[Remark, ...]


Steps = tuple[tuple[int, Look], ...]


class Timeline(NamedTuple):
    """A cell's looks. Each of `steps` lasts from its opset until that of the next.

    With no steps, it looks the same at every opset.
    """

    overall: Look
    versions: str
    steps: Steps


class LookContext(NamedTuple):
    """All that a cell's looks depend on, besides the cell.

    Attributes:
        chosen: The one opset that the report is for, if any.
        in_parts: The report keeps enough to tell a cell's state at an opset, or for a type.
    """

    wording: Wording
    row: Row
    backend: Backend
    chosen: int
    in_parts: bool


def has_parts(report: Report) -> bool:
    """A report keeps no record's opset or types, and a baseline none of a case's."""
    return not (report.baseline or is_of_records(report))


def support(state: report_pb2.State, *, behind: bool) -> str:
    """Returns how far a backend supports an op, or nothing if that is not known."""
    found = _SUPPORT.get(state, "")
    return "some" if found == "full" and behind else found


def opsets(report: Report) -> dict[str, list[int]]:
    """Returns the opsets to pick from, for each domain that the report has not fixed one for."""
    if report.conventions.versions_per_op or not has_parts(report):
        return {}
    known: dict[str, set[int]] = collections.defaultdict(set)
    for row in report.rows:
        known[row.op.domain].update(coverage.schema_starts_of(row))
    unversioned = {domain for domain in known if not known[domain]}
    for row in report.rows:
        if row.op.domain in unversioned:
            spans = (versions.to_span(found) for cell in row.cells for found in cell.versions)
            known[row.op.domain].update(end for span in spans for end in span if end != OPEN)
    return {
        domain: sorted(found.union(range(min(found), min(max(found), _DENSE_OPSETS))))
        for domain, found in known.items()
        if found and not chosen_opset(report, domain)
    }


def overall(context: LookContext, cell: Cell) -> Timeline:
    """Returns a cell's look as a whole, with no steps."""
    return _overall(_subject(context, cell))


def steps(context: LookContext, cell: Cell) -> Steps:
    """Returns a cell's looks at each opset."""
    return _steps(context, _subject(context, cell), ())


def of_type(
    context: LookContext,
    cell: Cell,
    taking: Sequence[Registration],
    silent: Sequence[Registration],
    counts: Counts,
) -> Timeline:
    """Returns a cell's looks for one type. See `by_type.of_type`."""
    wording, row, backend, chosen, _ = context
    part, unsure = by_type.of_type(row, cell, backend, chosen, taking, silent, counts)
    subject = Subject(wording, row, backend, cell, part, taking, chosen, False, True, bool(unsure))
    return _overall(subject)._replace(steps=_steps(context, subject, unsure))


def _subject(context: LookContext, cell: Cell) -> Subject:
    wording, row, backend, chosen, _ = context
    return Subject(wording, row, backend, cell, cell, cell.registrations, chosen)


def _overall(subject: Subject) -> Timeline:
    spans = map(versions.to_span, subject.cell.versions[:])
    return Timeline(_look(subject), versions.spell(spans), ())


def _steps(context: LookContext, subject: Subject, unsure: Sequence[Span]) -> Steps:
    wording, row, backend, whole, cell, _, chosen, _, of_type, _ = subject
    if not (context.in_parts and (row.schemas or whole.versions)):
        return ()
    found = []
    for opset, part, covering in coverage.steps(row, cell, backend, chosen, unsure):
        doubt = versions.contains(unsure, opset)
        there = Subject(wording, row, backend, whole, part, covering, chosen, True, of_type, doubt)
        found.append((opset, _look(there)))
    return tuple(found)


def _look(subject: Subject) -> Look:
    cell = subject.cell
    of_cases = cell_text.case_notes(cell)
    notes = [Remark(n, cell_text.topic(n), n in of_cases) for n in cell_text.own_notes(cell)]
    notes += [Remark(note.text) for note in cell.notes[:]]
    return Look(
        cell.state,
        explanation.sentence(subject),
        cell.passed,
        cell.failed,
        cell.registered,
        cell.behind,
        tuple(notes),
    )
