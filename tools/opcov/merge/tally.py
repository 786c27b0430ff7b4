"""Ties each run, case by case, to the cells that it says something about."""

import collections
import enum
from collections.abc import Mapping
from typing import NamedTuple

from opcov.merge import cell_tests, plain_tests
from opcov.merge.cell_tests import PASSES, Case, TestCounts
from opcov.merge.endings import Ending
from opcov.merge.records import Records, Variant
from opcov.merge.runs import Run
from opcov.merge.trials import Trial
from opcov.merge.variants import Variants
from opcov.model import cases
from opcov.model.cases import CaseKey
from opcov.model.ops import OpKey
from opcov.model.reasons import Reasons
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Outcomes, Result, Test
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


# For each row and backend, what each test says of it.
_Tests = dict[RowKey, dict[str, dict[str, TestCounts]]]


class Tally:
    """The tests behind each cell.

    Attributes:
        sources: The files of each row of tests.
        unattributed: The failures that blame no op.
        reasons: Those of the cells that have been filled in.
        reporting: The backends that have results.
    """

    def __init__(self, records: Records, spelling: Spelling, reporting: set[str]) -> None:
        self._records, self._variants = records, Variants(spelling)
        self._own: _Tests = collections.defaultdict(lambda: collections.defaultdict(dict))
        self._vouching: _Tests = collections.defaultdict(lambda: collections.defaultdict(dict))
        self._plain: dict[OpKey, dict[str, list[Test]]] = collections.defaultdict(dict)
        self.sources: dict[RowKey, set[str]] = collections.defaultdict(set)
        self.unattributed: list[UnattributedFailure] = []
        self.reasons, self.reporting = Reasons(), reporting

    def add(
        self, run: Run, backend: str, op: OpKey | None, ending: Ending, trial: Trial
    ) -> Landing:
        """Counts one trial of a run, and returns where it went.

        Args:
            run: The run.
            backend: Its column.
            op: The op that its test names, if any.
            ending: How the test ended, or is expected to.
            trial: What to count.
        """
        named, record, subject = run.named, trial.record, trial.subject(op)
        keyed = Variant(named.opset, named.types)
        variant = self._variants.of(named.test, keyed, trial, subject)
        row: RowKey | NoRow = NoRow.EXCLUDED
        if subject:
            fits = not record or subject in record.speaks_for
            if not (record and record.file):
                fits = self._records.is_of_chosen_schema(subject, variant.opset)
            row = RowKey(subject) if fits else NoRow.OTHER_OPSET
        elif named.row:
            row = RowKey(OpKey("", named.row.name), named.row.suite)
            self.sources[row].add(named.row.source)
        if isinstance(row, RowKey):
            self._count(self._own[row][backend], run, backend, ending, trial, variant)
        if not record or not record.has_several:
            return Landing(row, trial.case)
        if trial.outcome in PASSES:
            for used in record.speaks_for - {subject}:
                own = self._variants.of(named.test, keyed, trial, used)
                self._count(self._vouching[RowKey(used)][backend], run, backend, ending, trial, own)
        elif trial.outcome == Result.FAILED and not subject:
            self.unattributed.append(
                UnattributedFailure(backend=backend, record=record.name, test=named.test.label)
            )
        return Landing(row if subject else NoRow.SEVERAL_OPS, trial.case)

    def add_table(self, op: OpKey, backend: str, table: Outcomes) -> int:
        """Counts the rows of a table for an op, and returns how many are of another opset."""
        label, others = table.origin.file, 0
        for group in table.groups:
            if not self._records.is_of_chosen_schema(op, group.opset):
                others += group.count
                continue
            tests = self._own[RowKey(op)][backend]
            if label not in tests:
                tests[label] = TestCounts(label, table.origin, observed=True, claims=table.claims)
            variant = self._variants.named(group.opset, tuple(group.types))
            counts = tests[label]
            counts.add(group.outcome, variant, () if group.unavailable else group.ids, group.count)
            counts.unavailable += group.count * group.unavailable
            if group.outcome != Result.PASSED:
                counts.cases += (
                    Case(name, "", group.outcome, variant, group.reason, line=line)
                    for name, line in zip(group.names, group.lines, strict=False)
                )
        return others

    def add_plain(self, op: OpKey, backend: str, tests: list[Test]) -> None:
        """Counts some plain tests of an op."""
        cells = self._plain[op]
        cells[backend] = cells[backend] + tests if backend in cells else tests

    def rows(self) -> set[RowKey]:
        """Returns every row that some test is about."""
        return {*self._own, *self._vouching, *map(RowKey, self._plain)}

    def add_tests(self, row: RowKey, cells: Mapping[str, Cell]) -> None:
        """Fills in what the cells of a row say of tests, given them by backend."""
        own, vouching = self._own.pop(row, {}), self._vouching.pop(row, {})
        plain = self._plain.pop(row.op, {}) if row.suite is None else {}
        for backend, cell in cells.items():
            if backend in own or backend in vouching:
                tests = [
                    *own.get(backend, {}).values(),
                    *plain_tests.counted(plain.get(backend, ())),
                ]
                if backend in vouching and not any(test.has_result() for test in tests):
                    tests += vouching[backend].values()
                    cell.indirect = True
                cell_tests.fill(cell, sorted(tests, key=lambda test: test.label), self.reasons)
            elif backend in plain:
                plain_tests.fill(cell, plain[backend])

    def _count(
        self,
        tests: dict[str, TestCounts],
        run: Run,
        backend: str,
        ending: Ending,
        trial: Trial,
        variant: Variant,
    ) -> None:
        test, reported, outcome = run.named.test, trial.reported, trial.outcome
        if not (counts := tests.get(test.label)):
            counts = tests[test.label] = TestCounts(
                test.label,
                (run.listed or (run.results[0] if test.is_case else test)).origin,
                ending.observed,
                ending.reason,
                target="" if test.is_case else test.label,
                unreported=not ending.observed and backend in self.reporting,
            )
        is_skip = outcome == Result.NO_RESULT
        if is_skip and (ending.unavailable or (reported and reported.unavailable)):
            counts.unavailable += 1
            counts.add(outcome, variant, ())
        else:
            counts.add(outcome, variant, [cases.case_id(_identity(run, trial))])
        if outcome != Result.PASSED:
            # A target that failed as a whole says more than the cases that it left behind.
            told = reported if reported and reported.outcome == outcome else Result.Case()
            counts.cases.append(
                Case(
                    trial.name or test.name * test.is_case,
                    reported.group if reported else "",
                    outcome,
                    variant,
                    told.reason or ending.reason,
                    self._listed_reason(run, trial),
                    told.line if test.is_case else 0,
                )
            )

    def _listed_reason(self, run: Run, trial: Trial) -> str:
        if trial.reported and trial.reported.HasField("listed"):
            return trial.reported.listed.keys.get("reason", "")
        if not (run.listed and (run.listed.expected_to_fail or run.listed.skipped)):
            return ""
        by_manifest = trial.record and self._records.listed_reason(run.listed, trial.record)
        return by_manifest or run.listed.keys.get("reason", "")


def _identity(run: Run, trial: Trial) -> str:
    """Returns what a trial is called in every report, whichever suite or list it is in."""
    test = run.named.test
    if trial.record and trial.record.file:
        return trial.record.name
    if trial.reported:
        return cases.whole_name(trial.reported.group, trial.reported.name)
    return cases.whole_name(test.keys.get("suite", ""), test.name) if test.is_case else test.label
