"""All that the tests, their lists and their results say, from the facts to the tally."""

from collections.abc import Iterator, Sequence

from opcov.merge import findings
from opcov.merge.backends import BackendNames
from opcov.merge.endings import Ending, observe
from opcov.merge.ledger import Ledger
from opcov.merge.lists import Lists
from opcov.merge.names import Names
from opcov.merge.pairing import pair
from opcov.merge.plain_tests import PlainTests
from opcov.merge.records import Records
from opcov.merge.runs import Run, is_idle
from opcov.merge.tally import Landing, RowKey, Tally
from opcov.merge.test_names import TestNamer
from opcov.merge.trials import trials_of
from opcov.model.backends import backends_in
from opcov.model.cases import backend_of
from opcov.model.ops import OpKey
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Outcomes, Result, Test
from opcov.proto.report_pb2 import Finding

_TO_PASS, _TO_FAIL, _TO_SKIP = map(Ending, (Result.PASSED, Result.FAILED, Result.NO_RESULT))
_NO_OP = OpKey("", "")


class Evidence:
    """The tests on their backends, before any name is joined to an op.

    Attributes:
        lists: The tests and the results.
        runs: Each test on each backend.
        unplaced: The results, or parts of them, that are on no backend.
        tables: The rows of tables of outcomes.
        plain: The tests that need no runs.
    """

    def __init__(
        self, lists: Lists, tables: Sequence[Outcomes], plain: PlainTests, namer: TestNamer
    ) -> None:
        self.lists, self.tables, self.plain = lists, tables, plain
        self.runs, self.unplaced = pair(lists.tests, lists.results, namer)

    def backends(self) -> set[str]:
        """Returns the backends, as the inputs spell them."""
        of_tables = {name for table in self.tables for name in backends_in(table.backend)}
        return of_tables.union((run.backend for run in self.runs), (name for _, name in self.plain))

    def ops(self) -> set[OpKey]:
        """Returns the ops that tests name, as they spell them."""
        of_tables = {OpKey.of(table.op) for table in self.tables}
        return of_tables.union(
            (run.named.op for run in self.runs if run.named.op), (op for op, _ in self.plain)
        )

    def unavailable_backends(self) -> set[str]:
        """Returns those of the devices that ran nothing because the host lacks them."""
        return {
            backend_of(case.device, given)
            for result in self.lists.results
            for case in result.cases
            if case.unavailable and is_idle(case)
            for given in backends_in(result.backend) or [""]
        }


class Testing:
    """The same, counted for the cells.

    Attributes:
        tally: The tests behind each cell.
        findings: The tests and cases that did not do as expected.
        landings: Each run, and where its trials went.
        table_landings: Each table, its ops, and how many of its rows are of another opset.
        plain_landings: The plain tests, in groups, each after the ops that it joined.
        records_run: The files of the records that some test runs.
    """

    def __init__(
        self,
        evidence: Evidence,
        columns: BackendNames,
        records: Records,
        names: Names,
        ledger: Ledger,
        spelling: Spelling,
    ) -> None:
        self._columns, self._records, self._names, self._ledger = columns, records, names, ledger
        reporting = {columns[run.backend] for run in evidence.runs if run.results}
        self.tally = Tally(records, spelling, reporting)
        self.findings: list[Finding] = []
        for each in evidence.lists.findings:
            each.backend = columns[each.backend] if columns.knows(each.backend) else each.backend
            self.findings.append(each)
        self.records_run: set[str] = set()
        self.landings = [(run, list(self._count(run))) for run in evidence.runs]
        self.table_landings = [self._count_table(table) for table in evidence.tables]
        self.plain_landings = list(self._count_plain(evidence.plain))

    def _count_plain(self, plain: PlainTests) -> Iterator[tuple[list[OpKey], list[Test]]]:
        ops_of: dict[tuple[OpKey, bool], list[OpKey]] = {}
        for (written, backend), group in plain.items():
            for tests in ([test] for test in group) if self._ledger.any_loose else [group]:
                asked = written, self._ledger.is_loose("tests", tests[0].label)
                if not (ops := ops_of.get(asked)):
                    origin, loosely = tests[0].origin, asked[1]
                    ops = self._names.join(written, origin, loosely=loosely, any_case=True)
                    ops_of[asked] = ops
                for op in ops:
                    self.tally.add_plain(op, self._columns[backend], tests)
                yield ops, tests

    def _count(self, run: Run) -> Iterator[Landing]:
        backend, ending, ops = self._columns[run.backend], _ending(run), self._ops_of(run)
        subjects: list[OpKey | None] = [*ops] or [None]
        for op in subjects:
            for trial in trials_of(run, op, ending, self._records):
                # What is not about one of several ops is counted with the first of them.
                subject = trial.subject(op)
                if len(ops) < 2 or subject == op or (op == ops[0] and subject not in ops):
                    yield (landing := self.tally.add(run, backend, op, ending, trial))
                    if trial.record:
                        self.records_run.add(trial.record.file)
                    if trial.reported and (finding := findings.unexpected_case(run, trial)):
                        counted = isinstance(landing.row, RowKey) and subject
                        self._note(finding, counted or _NO_OP, backend)
        if finding := findings.unexpected(run, ending):
            self._note(finding, ops[0] if ops else _NO_OP, backend)

    def _count_table(self, table: Outcomes) -> tuple[Outcomes, list[OpKey], int]:
        loosely = self._ledger.is_loose("results", table.origin.file, table.backend)
        ops = self._names.join(OpKey.of(table.op), table.origin, loosely=loosely, any_case=True)
        others = [
            self.tally.add_table(op, self._columns[backend], table)
            for op in ops
            for backend in backends_in(table.backend)
        ]
        return table, ops, min(others, default=0)

    def _ops_of(self, run: Run) -> list[OpKey]:
        """Returns the ops that a test names, which are several only through an alias."""
        if not run.named.op:
            return []
        test, ledger = run.named.test, self._ledger
        loosely = ledger.is_loose("tests", test.origin.file if test.is_case else test.label) or any(
            ledger.is_loose("results", result.origin.file, result.backend) for result in run.results
        )
        return self._names.join(run.named.op, test.origin, loosely=loosely, any_case=True)

    def _note(self, finding: Finding, op: OpKey, backend: str) -> None:
        finding.MergeFrom(Finding(op=op.message(), backend=backend))
        self.findings.append(finding)


def _ending(run: Run) -> Ending:
    if run.results or not run.listed:
        return observe(run.results, [case for case, _ in run.cases])
    if run.listed.skipped:
        return _TO_SKIP
    return _TO_FAIL if run.listed.expected_to_fail else _TO_PASS
