"""How a cell looks in the HTML matrix: as a whole, at each opset, and for each element type."""

import collections
import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

from opcov.model import by_type, coverage, shares, versions
from opcov.model.reports import chosen_opset, is_of_records, state_name
from opcov.model.versions import OPEN, Span
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Registration, Waiver
from opcov.proto.report_pb2 import Backend, Cell, Counts, Report, Row
from opcov.render import cell_text, explanation
from opcov.render.explanation import CellPart
from opcov.render.html import marks
from opcov.render.wording import Wording

# The picker offers every opset up to this one, and past it those at which something changes.
_DENSE_OPSETS = 100

# Backends differ where these do. Whether an op that works is also tested is no difference.
_SUPPORT = {
    **dict.fromkeys((report_pb2.PASSING, report_pb2.FLAKY, report_pb2.RECORDED), "full"),
    **dict.fromkeys((report_pb2.REGISTERED, report_pb2.CLAIMED), "full"),
    report_pb2.PARTIAL: "some",
    report_pb2.FAILING: "none",
    report_pb2.MISSING: "none",
}

# The ways in which some of a cell's cases can have ended, each with counts that stand for it.
_ENDINGS = {
    "none": Cell(),
    "passed": Cell(passed=1),
    "flaky": Cell(passed=1, flaky=1),
    "mixed": Cell(passed=1, failed=1),
    "failed": Cell(failed=1),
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


class Standing(NamedTuple):
    """What the page's filters and shares go by.

    Attributes:
        shares: See `shares.of_kernels`.
        kernel: The mark of its registrations.
        marks: Those of its cases.
        claims: Its passes are only claims of support.
    """

    state: "report_pb2.State"  # Python 3.10 does not take protobuf's enum for a type here.
    registered: bool
    behind: bool
    shares: tuple[bool, ...]
    kernel: str
    marks: tuple[str, ...]
    claims: bool


class Look(NamedTuple):
    """What the page shows of a cell.

    Attributes:
        sentence: Why it has its state, and what would change that.
    """

    standing: Standing
    sentence: str
    passed: int
    failed: int
    notes: tuple[Remark, ...]


Steps = tuple[tuple[int, Look], ...]


class Timeline(NamedTuple):
    """A cell's looks. Each of `steps` lasts from its opset until that of the next.

    With no steps, it looks the same at every opset.
    """

    overall: Look
    versions: str
    steps: Steps


@dataclasses.dataclass(frozen=True, eq=False)
class LookContext:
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


def outcomes(standing: Standing) -> dict[str, tuple[str, str]]:
    """Returns the state and the support of some of a cell's cases, for each way they can end.

    There are too many ways to combine the filters of axes to work out each one here. So
    `assets/axes.js` adds up the counts, and looks up the state that they lead to.
    """
    found, state, behind = {}, standing.state, standing.behind
    for ending, counts in _ENDINGS.items():
        part = Cell(waivers=[Waiver()] if state == report_pb2.WAIVED else [])
        part.MergeFrom(counts)
        # Having no kernel makes a part missing only if it makes the whole cell so.
        complete = state == report_pb2.MISSING
        own = coverage.state_of(
            part, covered=standing.registered or behind, complete=complete, claimed=standing.claims
        )
        found[ending] = state_name(own), support(own, behind=behind)
    return found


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


def overall(context: LookContext, cell: Cell, own_steps: Steps) -> Timeline:
    """Returns a cell's looks, given its `steps`."""
    return _timeline(_subject(context, cell), own_steps)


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
    row, backend, chosen = context.row, context.backend, context.chosen
    part, unsure = by_type.of_type(row, cell, backend, chosen, taking, silent, counts)
    subject = _subject(context, cell)._replace(
        cell=part, covering=taking, of_type=True, unsure=bool(unsure)
    )
    return _timeline(subject, _steps(context, subject, unsure))


def _subject(it: LookContext, cell: Cell) -> CellPart:
    return CellPart(it.wording, it.row, it.backend, cell, cell, cell.registrations, it.chosen)


def _timeline(subject: CellPart, own_steps: Steps) -> Timeline:
    spans = map(versions.to_span, subject.cell.versions[:])
    return Timeline(_look(subject), versions.spell(spans), own_steps)


def _steps(context: LookContext, subject: CellPart, unsure: Sequence[Span]) -> Steps:
    row = context.row
    if not (context.in_parts and (row.schemas or subject.whole.versions)):
        return ()
    found = []
    for opset, part, covering in coverage.steps(
        row, subject.cell, context.backend, context.chosen, unsure
    ):
        doubt = versions.contains(unsure, opset)
        there = subject._replace(cell=part, covering=covering, at_opset=True, unsure=doubt)
        found.append((opset, _look(there)))
    return tuple(found)


def _look(subject: CellPart) -> Look:
    cell = subject.cell
    of_cases = cell_text.case_notes(cell)
    notes = [Remark(n, cell_text.topic(n), n in of_cases) for n in cell_text.own_notes(cell)]
    notes += [Remark(note.text) for note in cell.notes[:]]
    standing = Standing(
        cell.state,
        cell.registered,
        cell.behind,
        shares.of_kernels(cell),
        marks.of_kernels(subject),
        marks.of_cases(subject),
        coverage.is_only_claimed(subject.whole, subject.backend),
    )
    return Look(standing, explanation.sentence(subject), cell.passed, cell.failed, tuple(notes))
