"""Says of each listed test, result and case whether it landed in a cell, and if not, why."""

import collections
from collections.abc import Iterable, Mapping

from opcov.merge.accounting import Accounting, Fate, best
from opcov.merge.ledger import Cause
from opcov.merge.runs import is_idle
from opcov.merge.tally import NoRow
from opcov.merge.testing import Evidence, Testing
from opcov.model.cases import case_key
from opcov.proto.facts_pb2 import Result, Test

_NO_BACKEND = Cause("name no backend", "To count them, give the file a backend.")
_NO_CASE = Cause("hold no case, and are of no known test", "Run the tests again.")
_STALE = Cause(
    "match no test",
    "Correct or remove them. If their tests exist, give the records or results that have them.",
)
_NO_SUITE = Cause(
    "say that the rest of a suite passes, and no input has that suite",
    "Give its tests as `collected` or, if they are just the records, set `rest_passes`.",
)
_REPLACED = Cause("were replaced by a newer run", intended=True)
_IDLE = Cause("are for a device that ran nothing", intended=True)

_Key = tuple[object, ...]


def account_for_tests(
    accounting: Accounting, given: Iterable[Test], evidence: Evidence, testing: Testing
) -> None:
    """Fills the ledger, given the tests as the inputs have them."""
    fates = _fates(accounting, evidence, testing)
    fates |= {_listed(test): (_STALE, None) for test in evidence.lists.stale}
    for key, test in {_listed(test): test for test in given}.items():
        # A name with no run of its own stands for cases of the results, or for tests of a suite.
        member = test.origin.file if test.is_case else test.label
        accounting.count("tests", member, fates.get(key), test.label, test.origin)
    accounting.plain_tests(testing.plain_landings)
    for rest in evidence.lists.no_suite:
        file = rest.origin.file
        accounting.count("tests", file, (_NO_SUITE, None), file, rest.origin, unit="list")
    _results(accounting, evidence.lists.results, fates)
    for table, ops, others in testing.table_landings:
        rows = sum(group.count for group in table.groups)
        landed = best(map(accounting.of_op, ops))
        for fate, count in (
            (landed, rows - others),
            (accounting.of_row(NoRow.OTHER_OPSET), others),
        ):
            if count:
                origin, name = table.origin, table.op.name
                accounting.count(
                    "results", origin.file, fate, name, origin, count, backend=table.backend
                )


def _fates(accounting: Accounting, evidence: Evidence, testing: Testing) -> dict[_Key, Fate]:
    fates: dict[_Key, Fate] = {}

    def note(key: _Key, fate: Fate) -> None:
        fates[key] = best((fates[key], fate)) if key in fates else fate

    for run, trials in testing.landings:
        whole = best(accounting.of_row(each.row) for each in trials)
        if run.listed:
            note(_listed(run.listed), whole)
        for result in run.results:
            note(_identity(result), whole)
        by_case = collections.defaultdict(list)
        for each in trials if run.cases else ():
            by_case[each.case].append(accounting.of_row(each.row))
        for case, result in run.cases:
            key = case_key(case)
            note((*_identity(result), *key), best(by_case.get(key, [whole])))
    for result in evidence.unplaced:
        cause = _NO_BACKEND if result.cases or result.label else _NO_CASE
        for key in ((), *map(case_key, result.cases)):
            fates.setdefault((*_identity(result), *key), (cause, None))
    return fates


def _results(accounting: Accounting, results: Iterable[Result], fates: Mapping[_Key, Fate]) -> None:
    """A case that several files of one target have, as for each of its runs, counts once."""
    seen = set()
    for result in results:
        identity, origin = _identity(result), result.origin
        things = [
            ((*identity, *case_key(each)), each.name, each.outcome, "case", is_idle(each))
            for each in result.cases
        ]
        if result.HasField("outcome") or not result.cases:
            things.append((identity, result.label or origin.file, result.outcome, "result", False))
        for key, name, outcome, unit, idle in things:
            if key not in seen:
                seen.add(key)
                accounting.count(
                    "results",
                    origin.file,
                    (_IDLE, None) if idle else fates.get(key, (_REPLACED, None)),
                    # Each has a twin that ran, and to name them all would say nothing.
                    f"*_{name.rpartition('_')[2]}" if idle else name,
                    origin,
                    unit=unit,
                    note="failed" if outcome == Result.FAILED else "",
                    backend=result.backend,
                )


def _listed(test: Test) -> _Key:
    """A target counts once, however many suites have it."""
    if test.is_case:
        return test.origin.file, test.origin.line, test.label
    return (test.label,)


def _identity(result: Result) -> _Key:
    return result.origin.file, result.label, result.backend
