"""All the results of one test, as how it ended and how each of its cases did."""

import collections
import dataclasses
from collections.abc import Iterable, Mapping, Sequence

from opcov.model.cases import CaseKey, case_key
from opcov.proto.facts_pb2 import Result


@dataclasses.dataclass(frozen=True)
class Ending:
    """How a test ended, or is expected to.

    Attributes:
        outcome: That of the test as a whole.
        observed: It comes from results, and not from the suite that the test is in.
        reason: Why the test failed or has no result, if that is known.
        by_case: The outcome of each case. It is empty if the XML is absent, or not to be believed.
        target: The outcome of the whole target, if some of its cases are on other backends.
        unavailable: It has no result because this host cannot run it.
    """

    outcome: Result.Outcome
    observed: bool = False
    reason: str = ""
    by_case: Mapping[CaseKey, Result.Outcome] = dataclasses.field(default_factory=dict)
    target: "Result.Outcome | None" = None
    unavailable: bool = False


def observe(results: Sequence[Result], cases: Sequence[Result.Case]) -> Ending:
    """Joins the build events and the XML of one test, from any number of runs.

    Args:
        results: The events and the XML.
        cases: Those of their cases that are on the backend in question.
    """
    events = [result for result in results if result.HasField("outcome")]
    by_events = _worst(result.outcome for result in events)
    reason = min((r.reason for r in events if r.outcome == by_events and r.reason), default="")
    all_cases = [case for result in results for case in result.cases]
    by_case = {key: _worst(outcomes) for key, outcomes in _outcomes(cases).items()}
    if by_events == Result.FLAKY:
        # If the XML does not show which cases made the test flaky, any of them may have.
        passed = [key for key, outcome in by_case.items() if outcome == Result.PASSED]
        by_case |= dict.fromkeys(_unsteady(cases) if _unsteady(all_cases) else passed, Result.FLAKY)
    by_xml = _worst(by_case.values())
    everywhere = [case.outcome for case in all_cases]

    if by_events == Result.FAILED and Result.FAILED not in everywhere and not reason:
        # A runner fails for a case that passes against its mark.
        by_events = Result.PASSED if any(case.unexpected_pass for case in all_cases) else by_events

    # XML can be left from an earlier run, or written before a crash: the events have the last word.
    unexplained = by_events == Result.FAILED and Result.FAILED not in everywhere
    if unexplained or any(result.overrides_cases for result in events):
        return Ending(Result.FAILED, True, reason)
    if events and by_events == Result.NO_RESULT:
        return Ending(
            Result.NO_RESULT, True, reason, unavailable=all(r.unavailable for r in events)
        )
    target = (by_events or _worst(everywhere)) if len(cases) < len(everywhere) else None
    if len(events) < len(results) and by_xml == Result.NO_RESULT:
        # A case that is a test of its own says why itself.
        is_target = any(result.label or result.suite for result in results)
        return Ending(Result.NO_RESULT, True, "ran no case" * is_target, by_case, target)
    if target:
        return Ending(by_xml, True, reason if by_xml == by_events else "", by_case, target)
    return Ending(by_events or by_xml, True, reason, by_case)


def _outcomes(cases: Iterable[Result.Case]) -> dict[CaseKey, set[Result.Outcome]]:
    seen: dict[CaseKey, set[Result.Outcome]] = collections.defaultdict(set)
    for case in cases:
        seen[case_key(case)].add(case.outcome)
    return seen


def _unsteady(cases: Iterable[Result.Case]) -> list[CaseKey]:
    """Returns the cases that passed, but not every time."""
    return [
        key
        for key, outcomes in _outcomes(cases).items()
        if Result.FLAKY in outcomes or outcomes >= {Result.PASSED, Result.FAILED}
    ]


def _worst(outcomes: Iterable[Result.Outcome]) -> Result.Outcome:
    """Any result outweighs none, flaky outweighs passed, and failed outweighs all."""
    return max(outcomes, default=Result.NO_RESULT)
