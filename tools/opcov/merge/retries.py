"""What a target's earlier tries add to its last: which of its cases are flaky."""

import copy
from collections.abc import Sequence

from opcov.model.cases import case_key
from opcov.proto.facts_pb2 import Result


def fold_retries(results: Sequence[Result]) -> Sequence[Result]:
    """Returns the results less the earlier tries. A case that failed only in those is flaky.

    Only build events can say that there was a retry: the XML may be left from another run.
    """
    if not any(result.earlier_try for result in results):
        return results
    retried = {_run(each) for each in results if each.outcome in (Result.FLAKY, Result.FAILED)}
    reasons = {
        (_run(result), case_key(case)): case.reason
        for result in results
        if result.earlier_try and _run(result) in retried
        for case in result.cases
        if case.outcome == Result.FAILED
    }
    folded = [copy.deepcopy(result) for result in results if not result.earlier_try]
    for result in folded:
        for case in result.cases if _run(result) in retried else ():
            key = _run(result), case_key(case)
            if case.outcome == Result.PASSED and key in reasons:
                case.outcome, case.reason = Result.FLAKY, reasons[key]
    return folded


def _run(result: Result) -> tuple[str, str, bool]:
    return result.id, result.backend.casefold(), result.fresh
