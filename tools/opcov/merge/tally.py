"""Ties each run, case by case, to the cells that it says something about."""

import collections
from typing import NamedTuple

from opcov.merge.cases import Case
from opcov.merge.outcomes import Verdict
from opcov.merge.test_names import NamedTest
from opcov.model.ops import OpKey
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Result
from opcov.proto.report_pb2 import Cell, TestRun, UnattributedFailure


class RowKey(NamedTuple):
    """An op, or a row of tests with no op, which has a suite."""

    op: OpKey
    suite: str | None = None


# For each row and backend, what each test says of it.
_Runs = dict[tuple[RowKey, str], dict[str, TestRun]]


class Tally:
    """The tests behind each cell."""

    def __init__(self) -> None:
        self._own: _Runs = collections.defaultdict(dict)
        self._vouching: _Runs = collections.defaultdict(dict)
        self.sources: dict[RowKey, set[str]] = collections.defaultdict(set)
        self.unattributed: list[UnattributedFailure] = []

    def add(
        self, named: NamedTest, backend: str, op: OpKey | None, cases: list[Case], verdict: Verdict
    ) -> None:
        """Counts one test on one backend.

        Args:
            named: The test.
            backend: The backend.
            op: The op that the test names, if any.
            cases: The records that it runs, if they are known.
            verdict: How it ended, or is expected to.
        """

        def count(runs: _Runs, row: RowKey, outcome: Result.Outcome, case_name: str = "") -> None:
            if row.suite is not None:
                if named.excluded:
                    return
                self.sources[row].add(named.source)
            _count(runs[row, backend], named, verdict, outcome, case_name)

        own_row = RowKey(op) if op else RowKey(OpKey("", named.row), named.suite)
        # A failure that no record accounts for must not leave the test's cells all passing.
        explained = verdict.outcome != Result.FAILED or any(
            verdict.of(case.file) == Result.FAILED for case in cases
        )
        if op:
            # Its data may hold more than it runs, such as a folder of models that all tests share.
            cases = [case for case in cases if op in case.ops and case.subject in (op, None)]
        if not cases or not explained:
            count(self._own, own_row, verdict.outcome)

        for case in cases:
            outcome, subject = verdict.of(case.file), op or case.subject
            if not subject:
                count(self._own, own_row, outcome, case.name)
            elif subject in case.speaks_for:
                count(self._own, RowKey(subject), outcome, case.name)
            if not subject and outcome == Result.FAILED:
                self.unattributed.append(
                    UnattributedFailure(backend=backend, record=case.name, test=named.test.label)
                )
            if not case.subject and outcome in (Result.PASSED, Result.FLAKY):
                for used in case.speaks_for:
                    count(self._vouching, RowKey(used), outcome, case.name)

    def rows(self) -> set[RowKey]:
        """Returns every row that some test is about."""
        return {row for row, _ in (*self._own, *self._vouching)}

    def add_tests(self, cell: Cell, row: RowKey) -> None:
        """Fills in what a cell says of tests."""
        runs = self._own.get((row, cell.backend), {})
        vouching = self._vouching.get((row, cell.backend))
        if vouching and not any(run.passed or run.failed for run in runs.values()):
            runs, cell.indirect = runs | vouching, True
        for _, run in sorted(runs.items()):
            cell.tests.append(run)
            cell.passed += run.passed
            cell.failed += run.failed
            cell.flaky += run.flaky
            cell.skipped += run.skipped
            agrees = cell.evidence in (report_pb2.NO_TESTS, run.evidence)
            cell.evidence = run.evidence if agrees else report_pb2.MIXED


def _count(
    runs: dict[str, TestRun],
    named: NamedTest,
    verdict: Verdict,
    outcome: Result.Outcome,
    case_name: str,
) -> None:
    test = named.test
    if test.label not in runs:
        evidence = report_pb2.OBSERVED if verdict.observed else report_pb2.EXPECTED
        runs[test.label] = TestRun(
            label=test.label, origin=test.origin, evidence=evidence, reason=verdict.reason
        )
    run = runs[test.label]
    run.passed += outcome in (Result.PASSED, Result.FLAKY)
    run.flaky += outcome == Result.FLAKY
    run.failed += outcome == Result.FAILED
    run.skipped += outcome == Result.NO_RESULT
    if case_name and outcome == Result.FAILED:
        run.failed_cases.append(case_name)
