"""All the results of one target on one backend, as how it ended and how each of its cases did."""

import collections
import dataclasses
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from opcov.merge.cases.case import Case
from opcov.merge.cases.targets import Run
from opcov.proto.facts_pb2 import Result


class Ending(NamedTuple):
    """How a target ended.

    Attributes:
        outcome: That of the target as a whole.
        reason: Why it failed or has no result, if that is known.
        cases: Its cases, each once.
        by_case: Each of those has an outcome of its own. If not, the XML is not to be believed.
        everywhere: The outcome of the whole target, if some of its cases are on other backends.
        unavailable: It has no result because this host cannot run it.
    """

    outcome: "Result.Outcome"
    reason: str
    cases: Sequence[Case]
    by_case: bool
    everywhere: "Result.Outcome | None" = None
    unavailable: bool = False


def observe(run: Run) -> Ending:
    """Joins the build events and the XML of one target, from any number of runs."""
    events = [result for result in run.results if result.verdict is not None]
    by_events = _worst(result.verdict or Result.NO_RESULT for result in events)
    reason = min((r.reason for r in events if r.verdict == by_events and r.reason), default="")
    all_cases = [case for result in run.results for case in result.cases]
    cases = _each_once(run.cases, all_cases, is_flaky=by_events == Result.FLAKY)
    by_xml, worst = _worst(case.outcome for case in cases), _worst(c.outcome for c in all_cases)

    is_unexplained = by_events == Result.FAILED != worst
    if is_unexplained and not reason and any(case.unexpected_pass for case in all_cases):
        # A runner fails for a case that passes against its mark.
        by_events, is_unexplained = Result.PASSED, False
    # XML can be left from an earlier run, or written before a crash: the events have the last word.
    if is_unexplained or any(result.overrides_cases for result in events):
        return Ending(Result.FAILED, reason, cases, by_case=False)
    if events and by_events == Result.NO_RESULT:
        unavailable = all(result.unavailable for result in events)
        return Ending(Result.NO_RESULT, reason, cases, by_case=False, unavailable=unavailable)
    everywhere = (by_events or worst) if len(run.cases) < len(all_cases) else None
    if len(events) < len(run.results) and by_xml == Result.NO_RESULT:
        return Ending(Result.NO_RESULT, "ran no case", cases, bool(cases), everywhere)
    if everywhere:
        return Ending(by_xml, reason if by_xml == by_events else "", cases, bool(cases), everywhere)
    return Ending(by_events or by_xml, reason, cases, bool(cases))


def worst_run(runs: Sequence[Case]) -> Case:
    """Returns the run of a case that ended worst, which stands for them all."""
    kept = max(runs, key=_badness)
    for case in runs:
        if case is not kept:
            case.entry.stand_for(kept.entry)
    return kept


def _badness(case: Case) -> tuple[int, str, bool]:
    return case.outcome, case.reason, not case.unavailable


def _each_once(cases: Iterable[Case], all_cases: Iterable[Case], *, is_flaky: bool) -> list[Case]:
    grouped = by_identity(cases).values()
    found = [worst_run(runs) for runs in grouped]
    if not is_flaky:
        return found
    # If the XML does not show which cases made the target flaky, any that passed may have.
    shows = any(map(_is_unsteady, by_identity(all_cases).values()))
    return [
        dataclasses.replace(case, outcome=Result.FLAKY)
        if (_is_unsteady(runs) if shows else case.outcome == Result.PASSED)
        else case
        for case, runs in zip(found, grouped, strict=True)
    ]


def by_identity(cases: Iterable[Case]) -> dict[object, list[Case]]:
    """Groups the runs of each case on each backend."""
    runs: dict[object, list[Case]] = collections.defaultdict(list)
    for case in cases:
        runs[case.backend.casefold(), case.identity()].append(case)
    return runs


def _is_unsteady(runs: Iterable[Case]) -> bool:
    """Tells whether a case passed, but not every time."""
    outcomes = {case.outcome for case in runs}
    return Result.FLAKY in outcomes or outcomes >= {Result.PASSED, Result.FAILED}


def _worst(outcomes: Iterable["Result.Outcome"]) -> "Result.Outcome":
    """Any result outweighs none, flaky outweighs passed, and failed outweighs all."""
    return max(outcomes, default=Result.NO_RESULT)
