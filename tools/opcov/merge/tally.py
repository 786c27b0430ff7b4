"""Ties each run, case by case, to the cells that it says something about."""

import collections
import dataclasses
import enum
from typing import NamedTuple

from opcov.merge.endings import Ending
from opcov.merge.test_names import NamedTest
from opcov.merge.trials import Trial
from opcov.model.cases import CaseKey
from opcov.model.ops import OpKey
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Result, Test
from opcov.proto.report_pb2 import Cell, UnattributedFailure


class RowKey(NamedTuple):
    """An op, or a row of tests with no op, which has a suite."""

    op: OpKey
    suite: str | None = None


class NoRow(enum.Enum):
    """Why a trial counts for no row."""

    SEVERAL_OPS = enum.auto()
    OTHER_OPSET = enum.auto()
    EXCLUDED = enum.auto()


class Landing(NamedTuple):
    """Where a trial went, and the case of the results that it is, if it is one."""

    row: RowKey | NoRow
    case: CaseKey | None


@dataclasses.dataclass(slots=True)
class _Counts:
    """What one test says of one cell. See `TestRun`."""

    test: Test
    ending: Ending
    passed: int = 0
    failed: int = 0
    flaky: int = 0
    skipped: int = 0
    failed_cases: list[str] = dataclasses.field(default_factory=list)


# For each row and backend, what each test says of it.
_Runs = dict[tuple[RowKey, str], dict[str, _Counts]]


class Tally:
    """The tests behind each cell."""

    def __init__(self) -> None:
        self._own: _Runs = collections.defaultdict(dict)
        self._vouching: _Runs = collections.defaultdict(dict)
        self.sources: dict[RowKey, set[str]] = collections.defaultdict(set)
        self.unattributed: list[UnattributedFailure] = []

    def add(
        self, named: NamedTest, backend: str, op: OpKey | None, ending: Ending, trial: Trial
    ) -> Landing:
        """Counts one trial of a test on a backend, and returns where it went.

        Args:
            named: The test.
            backend: The backend.
            op: The op that the test names, if any.
            ending: How the test ended, or is expected to.
            trial: What to count.
        """
        record, subject = trial.record, trial.subject(op)
        row: RowKey | NoRow = NoRow.EXCLUDED
        if subject:
            row = (
                RowKey(subject) if not record or subject in record.speaks_for else NoRow.OTHER_OPSET
            )
        elif named.row:
            row = RowKey(OpKey("", named.row.name), named.row.suite)
            self.sources[row].add(named.row.source)
        if isinstance(row, RowKey):
            _count(self._own[row, backend], named, ending, trial)
        if not record or record.subject:
            return Landing(row, trial.case)
        if trial.outcome in (Result.PASSED, Result.FLAKY):
            for used in record.speaks_for:
                _count(self._vouching[RowKey(used), backend], named, ending, trial)
        elif trial.outcome == Result.FAILED and not subject:
            self.unattributed.append(
                UnattributedFailure(backend=backend, record=record.name, test=named.test.label)
            )
        return Landing(row if subject else NoRow.SEVERAL_OPS, trial.case)

    def rows(self) -> set[RowKey]:
        """Returns every row that some test is about."""
        return {row for row, _ in (*self._own, *self._vouching)}

    def add_tests(self, cell: Cell, row: RowKey) -> None:
        """Fills in what a cell says of tests."""
        runs = self._own.get((row, cell.backend), {})
        vouching = self._vouching.get((row, cell.backend))
        if vouching and not any(run.passed or run.failed for run in runs.values()):
            runs, cell.indirect = runs | vouching, True
        for label in sorted(runs):
            run = runs[label]
            evidence = report_pb2.OBSERVED if run.ending.observed else report_pb2.EXPECTED
            cell.tests.add(
                label=label,
                origin=run.test.origin,
                evidence=evidence,
                reason=run.ending.reason,
                passed=run.passed,
                failed=run.failed,
                failed_cases=run.failed_cases,
                flaky=run.flaky,
                skipped=run.skipped,
            )
            cell.passed += run.passed
            cell.failed += run.failed
            cell.flaky += run.flaky
            cell.skipped += run.skipped
            agrees = cell.evidence in (report_pb2.NO_TESTS, evidence)
            cell.evidence = evidence if agrees else report_pb2.MIXED


def _count(runs: dict[str, _Counts], named: NamedTest, ending: Ending, trial: Trial) -> None:
    label, outcome = named.test.label, trial.outcome
    run = runs.get(label) or runs.setdefault(label, _Counts(named.test, ending))
    run.passed += outcome in (Result.PASSED, Result.FLAKY)
    run.flaky += outcome == Result.FLAKY
    run.failed += outcome == Result.FAILED
    run.skipped += outcome == Result.NO_RESULT
    if trial.name and outcome == Result.FAILED:
        run.failed_cases.append(trial.name)
