"""A cell's failing and skipped cases, grouped by their reason, as plain text."""

import collections
from collections.abc import Sequence
from typing import NamedTuple

from opcov.model import axes
from opcov.model.reports import reason_text
from opcov.proto.facts_pb2 import Result
from opcov.proto.report_pb2 import CaseRun, Cell, Report, TestRun


class CaseGroup(NamedTuple):
    """The cases of one cell that ended in one way, for one reason.

    Attributes:
        outcome: How they ended.
        reason: Why. It is empty if the inputs do not say.
        listed_reason: What a list gives as the reason, where the results give another.
        cases: Each, after its test.
    """

    outcome: "Result.Outcome"
    reason: str
    listed_reason: str
    cases: list[tuple[TestRun, CaseRun]]


def groups(report: Report, cell: Cell) -> list[CaseGroup]:
    """Returns the failures first, and among those the commonest."""
    found = collections.defaultdict(list)
    for run in cell.tests[:]:
        for case in cases(run):
            found[case.outcome, case.reason, case.listed_reason].append((run, case))
    return sorted(
        (
            CaseGroup(outcome, reason_text(report, reason), reason_text(report, listed), own)
            for (outcome, reason, listed), own in found.items()
        ),
        key=lambda group: (-group.outcome, -len(group.cases), group.reason),
    )


def name(run: TestRun, case: CaseRun) -> str:
    """Returns a case's name. That of googletest, such as `Float`, needs its suite."""
    if not case.name:
        return run.label
    says_enough = case.name.startswith("test") or case.group in ("", case.name)
    return case.name if says_enough else f"{case.group}.{case.name}"


def with_axes(run: TestRun, case: CaseRun) -> str:
    """Returns a case's name and, if it has axes, all that tells it from others of that name."""
    if not case.axes:
        return name(run, case)
    details = ", ".join([*case.types, *axes.spell(sorted(case.axes.items()))])
    return f"{name(run, case)} ({details})" if case.name else details


def cases(run: TestRun) -> Sequence[CaseRun]:
    """Returns a test's cases that did not pass. An old report has only the failures' names."""
    if listed := run.cases[:]:
        return listed
    names = run.failed_cases[:]
    if run.failed and not names:
        names = [""]
    return [CaseRun(name=name, outcome=Result.FAILED) for name in names]
