"""pytest's XML repeats a case for each try. In other XML, two cases can have one name."""

import collections
import re
from collections.abc import Sequence

from opcov.model.cases import KEYS
from opcov.proto.facts_pb2 import Result

_PYTEST_NAME = re.compile(r"test\w*(?:\[.*\])?", re.DOTALL)


def fold(result: Result, counted_by_pytest: int | None) -> None:
    """Leaves one case of all the tries at it.

    Args:
        result: The cases of one file.
        counted_by_pytest: If pytest wrote that: how many tests it says that it ran.
    """
    cases = result.cases
    if len({(case.group, case.name) for case in cases}) == len(cases):
        return
    places: dict[object, list[int]] = collections.defaultdict(list)
    for at, case in enumerate(cases):
        keys = sorted(pair for pair in case.keys.items() if pair[0] in KEYS)
        places[case.group, case.name, tuple(keys)].append(at)
    # With --dist=each, every worker runs every case, and each of those runs is counted.
    workers = min((counted_by_pytest or 0) // len(places), *map(len, places.values()))
    kept = []
    for own in places.values():
        runs, are_adjacent = [cases[at] for at in own], own[-1] - own[0] < len(own)
        if counted_by_pytest is not None and len(runs) == workers:
            kept.append(max(runs, key=lambda case: case.outcome))
        elif counted_by_pytest is not None or (are_adjacent and _are_tries(runs)):
            kept.append(_last_try(runs))
        else:
            kept += runs
    folded = Result(cases=sorted(kept, key=lambda case: case.line))
    result.ClearField("cases")
    result.MergeFrom(folded)


def _are_tries(runs: Sequence[Result.Case]) -> bool:
    """Tells pytest's tries in a suite that was given another name: all but the last look passed."""
    if len(runs) < 2 or not _PYTEST_NAME.fullmatch(runs[-1].name):
        return False
    look_passed = runs[0].outcome == runs[-2].outcome == Result.PASSED
    return look_passed and (len(runs) > 2 or runs[-1].outcome == Result.PASSED)


def _last_try(tries: Sequence[Result.Case]) -> Result.Case:
    """A try that is followed by another has failed, even if the XML does not say so."""
    kept = tries[0]
    for later in tries[1:]:
        if later.outcome == Result.PASSED and kept.outcome != Result.NO_RESULT:
            later.outcome, later.reason = Result.FLAKY, kept.reason
        if kept.outcome != Result.FAILED or later.outcome != Result.FAILED:
            kept = later
    return kept
