"""Ties each test, case by case, to the cells that it says something about."""

import collections
from collections.abc import Iterable
from typing import NamedTuple

from opcov.merge.cases import Case
from opcov.merge.test_names import NamedTest
from opcov.model.errors import InputError, place
from opcov.model.ops import OpKey
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Test
from opcov.proto.report_pb2 import Cell, TestRun, UnattributedFailure


class RowKey(NamedTuple):
    """An op, or a row of tests with no op, which has a suite."""

    op: OpKey
    suite: str | None = None


_Runs = dict[tuple[RowKey, str], dict[str, TestRun]]


def distinct_tests(tests: Iterable[Test]) -> list[Test]:
    """Returns one test for each label, with all that the inputs say of it.

    The same label stands more than once if it is given for several backends.
    """
    expectations: dict[tuple[str, str], Test] = {}
    for test in tests:
        first = expectations.setdefault((test.label, test.default_backend), test)
        if first.expected_to_fail != test.expected_to_fail:
            raise both_suites(test)
        if first is not test:
            first.keys.update(test.keys)
            first.data.extend(test.data)
    return list(expectations.values())


def both_suites(test: Test) -> InputError:
    """Returns the error for a test that is expected both to pass and to fail."""
    return InputError(
        place(test.origin),
        f"{test.label} is in both a passing and a failing suite",
        "Take it out of one. To Bazel, a test_suite with no `tests` holds every test in its "
        "package that its tags do not filter out.",
    )


class Tally:
    """The test runs behind each cell."""

    def __init__(self) -> None:
        self._own: _Runs = collections.defaultdict(dict)
        self._vouching: _Runs = collections.defaultdict(dict)
        self._expected: dict[tuple[str, str], bool] = {}
        self.unattributed: list[UnattributedFailure] = []

    def add(self, named: NamedTest, backend: str, op: OpKey | None, cases: list[Case]) -> None:
        """Counts one test on one backend.

        Args:
            named: The test.
            backend: The backend.
            op: The op that the test names, if any.
            cases: The records that it runs, if they are known.
        """
        test = named.test
        if (test.label, backend) in self._expected:
            if self._expected[test.label, backend] != test.expected_to_fail:
                raise both_suites(test)
            return
        self._expected[test.label, backend] = test.expected_to_fail

        own_row = RowKey(op) if op else RowKey(OpKey("", named.row), named.suite)
        if op:
            # Its data may hold more than it runs, such as a folder of models that all tests share.
            cases = [case for case in cases if op in case.ops and case.subject in (op, None)]
        if not cases:
            _count(self._own[own_row, backend], test, "")
        for case in cases:
            if subject := op or case.subject:
                if subject in case.speaks_for:
                    _count(self._own[RowKey(subject), backend], test, case.name)
            else:
                _count(self._own[own_row, backend], test, case.name)
                if test.expected_to_fail:
                    self.unattributed.append(
                        UnattributedFailure(backend=backend, record=case.name, test=test.label)
                    )
            if not case.subject and not test.expected_to_fail:
                for used in case.speaks_for:
                    _count(self._vouching[RowKey(used), backend], test, case.name)

    def rows(self) -> set[RowKey]:
        """Returns every row that some test is about."""
        return {row for row, _ in (*self._own, *self._vouching)}

    def add_tests(self, cell: Cell, row: RowKey) -> None:
        """Fills in what a cell says of tests."""
        runs = self._own.get((row, cell.backend))
        if not runs:
            runs = self._vouching.get((row, cell.backend))
            cell.indirect = bool(runs)
        if runs:
            cell.tests.extend(run for _, run in sorted(runs.items()))
            cell.passed = sum(run.passed for run in cell.tests)
            cell.failed = sum(run.failed for run in cell.tests)
            cell.evidence = report_pb2.EXPECTED


def _count(runs: dict[str, TestRun], test: Test, case_name: str) -> None:
    if test.label not in runs:
        runs[test.label] = TestRun(
            label=test.label, origin=test.origin, evidence=report_pb2.EXPECTED
        )
    run = runs[test.label]
    if not test.expected_to_fail:
        run.passed += 1
        return
    run.failed += 1
    if case_name:
        run.failed_cases.append(case_name)
