"""Go's runners write a case for a test, and one for each of its subtests, as in `TestAdd/int`."""

import collections

from opcov.proto.facts_pb2 import Result


def drop_parents(result: Result) -> None:
    """Takes out a test that only sums up its subtests. It passes even if they were all skipped."""
    within: dict[tuple[str, str], set[int]] = collections.defaultdict(set)
    for case in result.cases:
        if case.name.startswith(("Test", "Fuzz")) and "/" in case.name:
            within[case.group, case.name.rpartition("/")[0]].add(case.outcome)
    if not within:
        return
    kept = Result(
        cases=[
            case
            for case in result.cases
            if not (inner := within.get((case.group, case.name)))
            or (case.outcome == Result.FAILED and Result.FAILED not in inner)
        ]
    )
    result.ClearField("cases")
    result.MergeFrom(kept)
