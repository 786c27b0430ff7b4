"""The merge: any facts, in any order or grouping, give one report."""

import collections
import itertools
from collections.abc import Iterable, Iterator
from typing import TypeVar

from google.protobuf.message import Message

from opcov.merge import findings, states
from opcov.merge.backends import BackendNames
from opcov.merge.cases import Cases
from opcov.merge.catalog import Catalog
from opcov.merge.kernel_findings import kernel_findings
from opcov.merge.outcomes import Verdict, observe
from opcov.merge.runs import Run, pair
from opcov.merge.support import add_support
from opcov.merge.tally import RowKey, Tally
from opcov.merge.test_names import TestNamer
from opcov.merge.trials import trials_of
from opcov.model.errors import InputError
from opcov.model.ops import DEFAULT_DOMAIN, OpKey
from opcov.model.reports import FORMAT_VERSION, RECORDS_COLUMN
from opcov.proto.facts_pb2 import Facts, Origin, Registration, Result
from opcov.proto.report_pb2 import Backend, Cell, Finding, Report, Row, Settings

_Message = TypeVar("_Message", bound=Message)


def merge(facts: Facts, settings: Settings) -> Report:
    """Joins facts into a report."""
    join = _Join(facts, settings)
    report = Report(format_version=FORMAT_VERSION, settings=settings, backends=join.backends)
    for key, kind in join.row_keys():
        join.fill_row(report.rows.add(op=key.op.message(), kind=kind, suite=key.suite), key)
    if not report.rows:
        raise InputError(
            "opcov",
            "the inputs name no op and no test, so the report would be empty",
            "Give it declarations, registrations, records or a suite that has tests.",
        )
    report.unattributed_failures.extend(
        sorted(join.tally.unattributed, key=lambda f: (f.backend, f.record, f.test))
    )
    states.add_totals(report)
    found = (
        *join.findings,
        *findings.undeclared(report, {key.domain for key in join.catalog.declared}),
        *findings.stale_waivers(report, join.waivers, join.catalog.declared),
    )
    report.findings.extend(sorted(found, key=_finding_order))
    return report


class _Join:
    """The facts, indexed by the cell that each is about."""

    def __init__(self, facts: Facts, settings: Settings) -> None:
        configured = [backend.name for backend in settings.backends]
        registering = {*facts.backends_read, *(found.backend for found in facts.registrations)}
        namer = TestNamer(settings, BackendNames(configured, registering))
        runs = pair(_canonical(facts.tests), _canonical(facts.results), namer)
        self._names = BackendNames(configured, registering.union(run.backend for run in runs))

        mentions = itertools.chain(
            (found.op for found in facts.registrations),
            (use.op for record in facts.records for use in record.uses),
            (run.named.op for run in runs if run.named.op),
        )
        self.catalog = Catalog(_canonical(facts.declarations), mentions, settings.opsets)
        self.waivers = _canonical(facts.waivers)
        self.findings: list[Finding] = []

        self._registrations: dict[OpKey, dict[str, list[Registration]]] = {}
        read = self._index_registrations(facts)
        self.backends = [Backend(name=n, registrations_read=n in read) for n in self._names.ordered]

        labels = {test.label for test in facts.tests}
        cases = Cases(_canonical(facts.records), _canonical(facts.cases), labels, self.catalog)
        self.tally = Tally()
        for run in runs:
            self._count(run, cases)

        self._records: dict[OpKey, list[str]] = collections.defaultdict(list)
        for case in cases.by_file.values():
            for key in case.speaks_for:
                self._records[key].append(case.name)
        self._records_only = bool(facts.records and not self.backends)
        if self._records_only:
            self.backends = [Backend(name=RECORDS_COLUMN, registrations_read=True)]

    def row_keys(self) -> Iterator[tuple[RowKey, Row.Kind]]:
        """Yields the rows in the report's order: the default domain first, and tests last."""
        ops = (*self.catalog.declared, *self._registrations, *self._records)
        for key in sorted(self.tally.rows().union(map(RowKey, ops)), key=_row_order):
            if (kind := self._kind(key)) is not None:
                yield key, kind

    def fill_row(self, row: Row, key: RowKey) -> None:
        """Adds a row's declarations and cells."""
        if row.kind != Row.TEST and (declared := self.catalog.declared.get(key.op)):
            row.schemas.extend(declared.schemas.values())
            row.origins.extend(declared.origins)
        row.origins.extend(Origin(file=file) for file in sorted(self.tally.sources.get(key, ())))
        waivers = states.waivers_for(row.op, self.waivers)
        for backend in self.backends:
            cell = row.cells.add(backend=backend.name)
            cell.waivers.extend(w for w in waivers if states.waives(w, backend.name))
            self.tally.add_tests(cell, key)
            covered = row.kind != Row.TEST and self._add_support(cell, key.op)
            read = backend.registrations_read and row.kind != Row.TEST and not cell.records
            cell.state = states.state_of(cell, covered=covered, registrations_read=read)

    def _index_registrations(self, facts: Facts) -> set[str]:
        """Returns the backends whose registrations were read."""
        read = {self._names[backend] for backend in facts.backends_read}
        for found in _canonical(facts.registrations):
            key, backend = self.catalog.resolve(found.op, found.origin), self._names[found.backend]
            self._registrations.setdefault(key, {}).setdefault(backend, []).append(found)
            if found.kind == Registration.KERNEL:
                read.add(backend)
        for key, by_backend in self._registrations.items():
            sinces = list(declared.schemas) if (declared := self.catalog.declared.get(key)) else []
            for backend, registrations in by_backend.items():
                for finding in kernel_findings(registrations, sinces):
                    self._note(finding, key, backend)
        return read

    def _count(self, run: Run, cases: Cases) -> None:
        named, backend = run.named, self._names[run.backend]
        op = self.catalog.resolve_typed(named.op, named.test.origin) if named.op else None
        expected = Verdict(Result.FAILED if run.expected_to_fail else Result.PASSED)
        verdict = observe(run.results) if run.results else expected
        for trial in trials_of(run, op, verdict, cases):
            self.tally.add(named, backend, op, verdict, trial)
        if finding := findings.unexpected(run, verdict):
            self._note(finding, op or OpKey("", ""), backend)

    def _note(self, finding: Finding, op: OpKey, backend: str) -> None:
        finding.MergeFrom(Finding(op=op.message(), backend=backend))
        self.findings.append(finding)

    def _add_support(self, cell: Cell, op: OpKey) -> bool:
        if self._records_only:
            cell.records.extend(sorted(self._records.get(op, ())))
            cell.registered = bool(cell.records)
            return False
        registrations = self._registrations.get(op, {}).get(cell.backend, ())
        return add_support(cell, op, registrations, self.catalog)

    def _kind(self, key: RowKey) -> Row.Kind | None:
        """Returns the kind of a row, or None to leave it out."""
        if key.suite is not None:
            return Row.TEST
        declared = self.catalog.declared.get(key.op)
        if not declared:
            return Row.UNDECLARED if self.catalog.declared else Row.DECLARED
        chosen = self.catalog.chosen_opset(key.op)
        if declared.private or (chosen and declared.schemas and not declared.schema_at(chosen)):
            return None
        if declared.schemaless:
            return None if "_ENGINE_" in key.op.name else Row.SCHEMALESS
        return Row.DECLARED


def _row_order(key: RowKey) -> tuple[bool, str, bool, OpKey]:
    return key.suite is not None, key.suite or "", key.op.domain != DEFAULT_DOMAIN, key.op


def _finding_order(finding: Finding) -> tuple[str, str, OpKey, str]:
    return finding.kind, finding.backend, OpKey.of(finding.op), finding.problem


def _canonical(messages: Iterable[_Message]) -> list[_Message]:
    """Sorts facts and drops repeats, so that neither order nor an input given twice matters."""
    unique = {message.SerializeToString(deterministic=True): message for message in messages}
    return [unique[key] for key in sorted(unique)]
