"""The merge: any facts, in any order or grouping, give one report."""

import collections
import itertools
from collections.abc import Iterable
from typing import TypeVar

from google.protobuf.message import Message

from opcov.merge import findings, states
from opcov.merge.backends import BackendNames
from opcov.merge.cases import Cases
from opcov.merge.catalog import Catalog, Declared
from opcov.merge.kernel_findings import kernel_findings
from opcov.merge.kernels import Kernels
from opcov.merge.outcomes import Verdict, observe
from opcov.merge.pairing import pair
from opcov.merge.runs import Run
from opcov.merge.support import add_support
from opcov.merge.tally import RowKey, Tally
from opcov.merge.test_names import TestNamer
from opcov.merge.trials import trials_of
from opcov.merge.waivers import Waivers, waives
from opcov.model.errors import InputError
from opcov.model.ops import DEFAULT_DOMAIN, OpKey
from opcov.model.reports import FORMAT_VERSION, RECORDS_COLUMN
from opcov.proto.facts_pb2 import Facts, Origin, Registration, Result
from opcov.proto.report_pb2 import Backend, Finding, Report, Row, Settings

_Message = TypeVar("_Message", bound=Message)
# Registrations by their op and backend, as the inputs spell those.
_Written = dict[tuple[OpKey, str], list[Registration]]

_EXPECTED_TO_PASS, _EXPECTED_TO_FAIL = Verdict(Result.PASSED), Verdict(Result.FAILED)


def merge(facts: Facts, settings: Settings) -> Report:
    """Joins facts into a report."""
    join = _Join(facts, settings)
    report = Report(format_version=FORMAT_VERSION, settings=settings, backends=join.backends)
    for key in join.row_keys():
        join.add_row(report, key)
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
        written = _as_written(facts.registrations)
        registering = {*facts.backends_read, *(backend for _, backend in written)}
        namer = TestNamer(settings, BackendNames(configured, registering))
        runs = pair(_canonical(facts.tests), _canonical(facts.results), namer)
        self._names = BackendNames(configured, registering.union(run.backend for run in runs))

        mentions = itertools.chain(
            (op for op, _ in written),
            (OpKey.of(use.op) for record in facts.records for use in record.uses),
            (run.named.op for run in runs if run.named.op),
        )
        self.catalog = Catalog(_canonical(facts.declarations), mentions, settings.opsets)
        self.waivers = Waivers(_canonical(facts.waivers))
        self.findings: list[Finding] = []

        self._registrations: dict[OpKey, dict[str, list[Registration]]] = {}
        read = self._index_registrations(written, facts.backends_read)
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

    def row_keys(self) -> list[RowKey]:
        """Returns the rows in the report's order: the default domain first, and tests last."""
        ops = (*self.catalog.declared, *self._registrations, *self._records)
        return sorted(self.tally.rows().union(map(RowKey, ops)), key=_row_order)

    def add_row(self, report: Report, key: RowKey) -> None:
        """Adds a row. One that the report leaves out still has its findings."""
        op, kind = key.op, self._kind(key)
        declared = (kind != Row.TEST and self.catalog.declared.get(op)) or Declared()
        kernels = {} if kind == Row.TEST else self._read_kernels(op, list(declared.schemas))
        if kind is None:
            return
        row = report.rows.add(op=op.message(), kind=kind, suite=key.suite, origins=declared.origins)
        row.schemas.extend(declared.schemas.values())
        row.origins.extend(Origin(file=file) for file in sorted(self.tally.sources.get(key, ())))
        waivers = self.waivers.of(op)
        chosen, newest = self.catalog.chosen_opset(op), self.catalog.newest.get(op.domain, 0)
        function = declared.is_function(chosen) and not self._records_only
        for backend in self.backends:
            name = backend.name
            cell = row.cells.add(backend=name, function=function)
            if waivers:
                cell.waivers.extend(w for w in waivers if waives(w, name))
            self.tally.add_tests(cell, key)
            covered = name in kernels and add_support(cell, kernels[name], chosen, newest)
            read = backend.registrations_read and kind != Row.TEST
            if self._records_only and op in self._records:
                cell.records.extend(sorted(self._records[op]))
                cell.registered, read = True, False
            cell.state = states.state_of(cell, covered=covered, registrations_read=read)

    def _index_registrations(self, written: _Written, stated: Iterable[str]) -> set[str]:
        """Returns the backends whose registrations were read, besides those stated to be."""
        read = {self._names[backend] for backend in stated}
        for (op, spelling), found in written.items():
            key, backend = self.catalog.resolve(op, found[0].origin), self._names[spelling]
            self._registrations.setdefault(key, {}).setdefault(backend, []).extend(found)
            if backend not in read and any(each.kind == Registration.KERNEL for each in found):
                read.add(backend)
        return read

    def _read_kernels(self, op: OpKey, schema_starts: list[int]) -> dict[str, Kernels]:
        """Returns an op's registrations by backend, and notes their findings."""
        found = self._registrations.get(op, {})
        by_backend = {backend: Kernels(facts, schema_starts) for backend, facts in found.items()}
        for backend, kernels in by_backend.items():
            for finding in kernel_findings(kernels):
                self._note(finding, op, backend)
        return by_backend

    def _count(self, run: Run, cases: Cases) -> None:
        named, backend = run.named, self._names[run.backend]
        op = self.catalog.resolve_typed(named.op, named.test.origin) if named.op else None
        expected = _EXPECTED_TO_FAIL if run.expected_to_fail else _EXPECTED_TO_PASS
        verdict = observe(run.results, [case for case, _ in run.cases]) if run.results else expected
        for trial in trials_of(run, op, verdict, cases):
            self.tally.add(named, backend, op, verdict, trial)
        if finding := findings.unexpected(run, verdict):
            self._note(finding, op or OpKey("", ""), backend)

    def _note(self, finding: Finding, op: OpKey, backend: str) -> None:
        finding.MergeFrom(Finding(op=op.message(), backend=backend))
        self.findings.append(finding)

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


def _as_written(registrations: Iterable[Registration]) -> _Written:
    written: _Written = collections.defaultdict(list)
    for found in _canonical(registrations):
        written[OpKey.of(found.op), found.backend].append(found)
    return written


def _row_order(key: RowKey) -> tuple[bool, str, bool, OpKey]:
    return key.suite is not None, key.suite or "", key.op.domain != DEFAULT_DOMAIN, key.op


def _finding_order(finding: Finding) -> tuple[str, str, OpKey, str]:
    return finding.kind, finding.backend, OpKey.of(finding.op), finding.problem


def _canonical(messages: Iterable[_Message]) -> list[_Message]:
    """Sorts facts and drops repeats, so that neither order nor an input given twice matters."""
    unique = {message.SerializeToString(deterministic=True): message for message in messages}
    return [unique[key] for key in sorted(unique)]
