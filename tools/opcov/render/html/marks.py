"""The marks in a cell's table of versions by types, and the combinations behind them."""

from typing import NamedTuple

from opcov.model import cases, coverage
from opcov.model.data_types import OpDataTypes
from opcov.model.ops import spell_op
from opcov.model.reports import reason_text
from opcov.model.types import Spelling
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import CombinationGroup as Group
from opcov.proto.report_pb2 import Report, Row
from opcov.render.explanation import CellPart


class Mark(NamedTuple):
    """What is known of one version and type.

    Attributes:
        state: The one whose colour it has.
        counts: The count of cases that it rests on, if any.
    """

    state: str
    symbol: str
    label: str
    meaning: str
    counts: str = ""


MARKS = {
    "verified": Mark("passing", "✓", "verified", "It was seen to pass.", "passed"),
    "expected": Mark("passing", "○", "expected", "A test of it is listed as passing.", "passed"),
    "claimed": Mark("registered", "◆", "claimed", "The backend claims it.", "passed"),
    "wrong": Mark("failing", "✕", "wrong", "A probe went wrong, crashed or hung.", "failed"),
    "failed": Mark("failing", "✗", "failed", "A test of it failed.", "failed"),
    "listed": Mark("failing", "●", "expected to fail", "A test is listed as failing.", "failed"),
    "refused": Mark("missing", "⊗", "refused", "The backend refused it.", "failed"),
    "unjudged": Mark("unknown", "▷", "unjudged", "It ran, with no trusted answer to compare."),
    "behind": Mark("partial", "◇", "behind", "Its kernels stop short of the newest schema."),
    "untyped": Mark("registered", "◆?", "types not stated", "It has a kernel that may take it."),
    "cast": Mark("registered", "≈", "between casts", "The runtime computes it in another type."),
    "none": Mark("missing", "⊘", "no kernel", "Nothing covers it."),
    "unknown": Mark("unknown", "?", "unknown", "The inputs do not say."),
    "waived": Mark("waived", "\N{EN DASH}", "waived", "It is left out, for a stated reason."),
    "inapplicable": Mark("inapplicable", "·", "not applicable", "The schema forbids this type."),
}

# The worst come first.
_OF_OUTCOME = {
    Group.WRONG: "wrong",
    Group.FAILED: "failed",
    Group.EXPECTED_TO_FAIL: "listed",
    Group.REFUSED: "refused",
    Group.UNJUDGED: "unjudged",
    Group.PASSED: "verified",
    Group.EXPECTED_TO_PASS: "expected",
}
_ONLY_OF_PROBES = Group.WRONG, Group.REFUSED, Group.UNJUDGED


def of_kernels(subject: CellPart) -> str:
    """Returns the mark of a cell's registrations."""
    cell = subject.cell
    if cell.waivers:
        return "waived"
    if cell.behind or cell.registered:
        return "behind" if cell.behind else "claimed"
    if subject.unsure and not coverage.passes_unregistered(subject.whole):
        return "untyped"
    return "none" if cell.state == report_pb2.MISSING else "unknown"


def of_cases(subject: CellPart) -> tuple[str, ...]:
    """Returns the marks of a cell's cases, as far as their counts tell."""
    cell = subject.cell
    if subject.has_only_claims:
        good, bad = "claimed", "refused"
    elif cell.evidence == report_pb2.OBSERVED:
        good, bad = "verified", "failed"
    else:
        good, bad = "expected", "listed" if cell.evidence == report_pb2.EXPECTED else "failed"
    counts = (good, cell.passed), (bad, cell.failed), ("refused", cell.lacked)
    found = [mark for mark, count in (*counts, ("unjudged", cell.unjudged)) if count]
    return () if cell.waivers else tuple(dict.fromkeys(found))


class Slot(NamedTuple):
    """The types that one constraint has in some combinations."""

    constraint: str
    is_data: bool
    types: tuple[str, ...]


class Tried(NamedTuple):
    """Combinations that ended alike.

    Attributes:
        command: For probes that can be written out: what precedes the op's name, that, and the end.
    """

    mark: str
    opsets: list[int]
    slots: list[Slot]
    axes: list[str]
    reason: str
    command: tuple[str, ...]


def combinations(report: Report, row: Row, spelling: Spelling) -> dict[int, list[Tried]]:
    """Returns the combinations of each of a row's cells that has any, by column."""
    if not (cells := {at: cell for at, cell in enumerate(row.cells[:]) if cell.combinations}):
        return {}
    data, start = OpDataTypes(row.schemas, spelling), report.conventions.probe_export
    command = start, spell_op(row.op, report.conventions), "--output-dir probe"

    def tried(group: Group) -> Tried:
        auxiliary = data.at(max(group.opsets, default=0)).auxiliary
        return Tried(
            _OF_OUTCOME[group.outcome],
            group.opsets[:],
            [
                Slot(constraint, constraint not in auxiliary, tuple(names.split("|")))
                for constraint, names in cases.constrained(tuple(group.types))
            ],
            group.axes[:],
            reason_text(report, group.reason),
            command if start and group.outcome in _ONLY_OF_PROBES else (),
        )

    return {
        column: [tried(g) for each in _OF_OUTCOME for g in cell.combinations if g.outcome == each]
        for column, cell in cells.items()
    }
