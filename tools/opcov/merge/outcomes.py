"""All the results of one test on one backend, as one verdict on it and on each of its cases."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence

from opcov.proto.facts_pb2 import Result


def worst(outcomes: Iterable[Result.Outcome]) -> Result.Outcome:
    """Any result outweighs none, flaky outweighs passed, and failed outweighs all."""
    return max(outcomes, default=Result.NO_RESULT)


@dataclasses.dataclass(frozen=True)
class Verdict:
    """How a test ended, or is expected to.

    Attributes:
        outcome: That of the test as a whole.
        observed: It comes from results, and not from the suite that the test is in.
        reason: Why the test failed or has no result, if that is known.
        by_record: The outcomes that the results give for records, by file.
    """

    outcome: Result.Outcome
    observed: bool = False
    reason: str = ""
    by_record: Mapping[str, Result.Outcome] = dataclasses.field(default_factory=dict)

    def of(self, file: str) -> Result.Outcome:
        """Returns a record's outcome. Results that name some records did not run the others."""
        return self.by_record.get(file, Result.NO_RESULT) if self.by_record else self.outcome


def observe(results: Sequence[Result], records: Mapping[str, str]) -> Verdict:
    """Joins the build events and the XML of one test, from any number of runs.

    Args:
        results: The results.
        records: The file of the record that each case of the XML is about, by the case's name.
    """
    events = [result for result in results if result.HasField("outcome")]
    cases = [case for result in results for case in result.cases]
    by_events = worst(result.outcome for result in events)
    by_cases = worst(case.outcome for case in cases)
    reason = min((r.reason for r in events if r.outcome == by_events and r.reason), default="")

    by_record: dict[str, Result.Outcome] = {}
    for case in cases:
        if file := records.get(case.name):
            by_record[file] = max(case.outcome, by_record.get(file, Result.NO_RESULT))

    # XML can be left from an earlier run, or written before a crash: the events have the last word.
    unexplained = by_events == Result.FAILED and by_cases != Result.FAILED
    if unexplained or any(result.overrides_cases for result in events):
        return Verdict(Result.FAILED, True, reason)
    if events and by_events == Result.NO_RESULT:
        return Verdict(Result.NO_RESULT, True, reason)
    if len(events) < len(results) and by_cases == Result.NO_RESULT:
        return Verdict(Result.NO_RESULT, True, "ran no case", by_record)
    if by_events == Result.FLAKY and by_cases == Result.PASSED:
        by_record = {file: outcome and Result.FLAKY for file, outcome in by_record.items()}
    return Verdict(max(by_events, by_cases), True, reason, by_record)
