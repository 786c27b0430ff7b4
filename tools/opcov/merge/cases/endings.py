"""All the results of one target on one backend, as how it ended and how each of its cases did."""

import collections
import dataclasses
from collections.abc import Iterable, Sequence

from opcov.merge.cases.case import FAILED, FLAKY, NO_RESULT, PASSED, AccountEntry, Case
from opcov.proto.facts_pb2 import Result
from opcov.proto.report_pb2 import CombinationGroup


@dataclasses.dataclass(slots=True)
class TargetResult:
    """What one file says of a target. It has an entry if it has a verdict, or no case."""

    fact: Result
    entry: AccountEntry | None
    cases: list[Case]


@dataclasses.dataclass(slots=True)
class TargetRun:
    """One target on one backend.

    Attributes:
        whole: The target as one case.
        results: What the files say of it, until it is concluded.
        cases: Those of their cases that are on this backend.
        by_case: Each of those has an outcome of its own. If not, the XML is not to be believed.
        everywhere: The outcome of the whole target, if some of its cases are on other backends.
    """

    whole: Case
    results: Sequence[TargetResult] = ()
    cases: Sequence[Case] = ()
    by_case: bool = False
    everywhere: "Result.Outcome" = NO_RESULT


def conclude(run: TargetRun) -> None:
    """Joins the build events and the XML of one target, from any number of runs."""
    whole, results, own, run.results = run.whole, run.results, run.cases, ()
    _link_entries(whole, [each.entry for each in results if each.entry], own)
    events = [each.fact for each in results if each.fact.HasField("outcome")]
    by_events = _worst(events)
    whole.reason = min(
        (e.reason for e in events if e.outcome == by_events and e.reason), default=""
    )
    all_cases = [case for result in results for case in result.cases]
    run.cases = _each_once(own, all_cases, is_flaky=by_events == FLAKY)
    by_xml, worst = _worst(run.cases), _worst(all_cases)

    is_unexplained = by_events == FAILED and worst != FAILED
    if is_unexplained and not whole.reason and any(case.unexpected_pass for case in all_cases):
        # A runner fails for a case that passes against its mark.
        by_events, is_unexplained = PASSED, False
    # XML can be left from an earlier run, or written before a crash: the events have the last word.
    if is_unexplained or any(event.overrides_cases for event in events):
        whole.outcome = FAILED
        return
    if events and by_events == NO_RESULT:
        whole.unavailable = all(event.unavailable for event in events)
        return
    run.by_case, whole.outcome = bool(own), by_events or by_xml
    if len(own) < len(all_cases):
        run.everywhere = by_events or worst
    if len(events) < len(results) and by_xml == NO_RESULT:
        whole.outcome, whole.reason = NO_RESULT, "ran no case"
    elif run.everywhere and by_xml != by_events:
        whole.outcome, whole.reason = by_xml, ""


def _link_entries(whole: Case, verdicts: Sequence[AccountEntry], cases: Sequence[Case]) -> None:
    """A target's verdicts and its place in a suite share its fate."""
    listed = [whole.listed.entry] if whole.listed else []
    told = verdicts or [case.entry for case in cases]
    whole.entry.account.loose = any(each.account.loose for each in (*listed, *told))
    whole.entry.where = listed[0].where if listed else b""
    for entry in (*listed, *verdicts):
        entry.stand_for(whole.entry)


def worst_run(runs: Sequence[Case]) -> Case:
    """Returns the run of a case that ended worst, which stands for them all."""
    kept = max(runs, key=_badness)
    for case in runs:
        if case is not kept:
            case.entry.stand_for(kept.entry)
    return kept


def _badness(case: Case) -> tuple[bool, bool, "Result.Outcome", str, bool]:
    """A probe's refusal is worse than its pass, though it may not count as a failure."""
    refused = case.probed == CombinationGroup.REFUSED
    return case.outcome == FAILED, refused, case.outcome, case.reason, not case.unavailable


def _each_once(cases: Iterable[Case], all_cases: Iterable[Case], *, is_flaky: bool) -> list[Case]:
    # If the XML does not show which cases made the target flaky, any that passed may have.
    shows = is_flaky and any(map(_is_unsteady, by_identity(all_cases).values()))
    found = []
    for runs in by_identity(cases).values():
        case = worst_run(runs)
        if is_flaky and (_is_unsteady(runs) if shows else case.outcome == PASSED):
            case = dataclasses.replace(case, outcome=FLAKY)
        found.append(case)
    return found


def by_identity(cases: Iterable[Case]) -> dict[object, list[Case]]:
    """Groups the runs of each case on each backend."""
    runs: dict[object, list[Case]] = collections.defaultdict(list)
    for case in cases:
        runs[case.backend.casefold(), case.identity()].append(case)
    return runs


def _is_unsteady(runs: Iterable[Case]) -> bool:
    """Tells whether a case passed, but not every time."""
    outcomes = {case.outcome for case in runs}
    return FLAKY in outcomes or outcomes >= {PASSED, FAILED}


def _worst(ended: Iterable[Case | Result]) -> "Result.Outcome":
    """Any result outweighs none, flaky outweighs passed, and failed outweighs all."""
    return max((each.outcome for each in ended), default=NO_RESULT)
