"""The merge: any facts, in any order or grouping, give one report."""

import collections
from collections.abc import Iterable
from typing import TypeVar

from google.protobuf.message import Message

from opcov.merge import conventions, findings, plain_tests
from opcov.merge.accounting import Accounting
from opcov.merge.backends import BackendNames
from opcov.merge.catalog import Catalog, Declared, namesakes_in
from opcov.merge.devices import with_devices
from opcov.merge.kernels import Kernels
from opcov.merge.ledger import Ledger
from opcov.merge.lists import Lists
from opcov.merge.names import Names
from opcov.merge.notes import Notes
from opcov.merge.record_names import RecordNames
from opcov.merge.records import Records
from opcov.merge.table_cases import as_cases
from opcov.merge.tally import RowKey
from opcov.merge.test_accounting import account_for_tests
from opcov.merge.test_names import TestNamer
from opcov.merge.testing import Evidence, Testing
from opcov.merge.waivers import Waivers, waives
from opcov.merge.written import as_written
from opcov.model import coverage, shares
from opcov.model.backends import backends_in
from opcov.model.errors import InputError
from opcov.model.ops import OpKey
from opcov.model.reports import FORMAT_VERSION, RECORDS_COLUMN, UNNAMED_CUSTOM_OPS
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Conventions, Facts, Origin
from opcov.proto.report_pb2 import Backend, Finding, Report, Row, Settings

_Message = TypeVar("_Message", bound=Message)


def merge(facts: Facts, settings: Settings, known: Iterable[Conventions] = ()) -> Report:
    """Joins facts into a report.

    Args:
        facts: What the inputs say.
        settings: What the user asks of the report.
        known: The families' conventions. Those whose domains or types the facts use apply.
    """
    join = _Join(facts, settings, known)
    report = Report(format_version=FORMAT_VERSION, settings=settings, backends=join.backends)
    report.conventions.CopyFrom(join.conventions)
    report.conventions.SetInParent()
    if "" in settings.opsets and (domain := join.conventions.default_domain):
        report.settings.opsets[domain] = report.settings.opsets.pop("")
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
    for backend, totals in zip(report.backends, shares.totals_of(report), strict=True):
        backend.MergeFrom(totals)
    join.finish(report)
    return report


class _Join:
    """The facts, indexed by the cell that each is about."""

    def __init__(self, facts: Facts, settings: Settings, known: Iterable[Conventions]) -> None:
        configured = [backend.name for backend in settings.backends]
        written = as_written(facts.registrations)
        stated = [name for text in facts.backends_read for name in backends_in(text)]
        registering = {
            *stated,
            *(name for text in {each.backend for each in written} for name in backends_in(text)),
        }
        namer = TestNamer(settings, BackendNames(configured, registering))
        plain, others = plain_tests.split(facts, namer)
        self._tests, records = _canonical(others), _canonical(facts.records)
        record_names = RecordNames(records)
        results, tables = _canonical(facts.results), _canonical(facts.outcomes)
        if any(test.is_case for test in self._tests):
            tables, of_tables = as_cases(tables)
            results += of_tables
        results = with_devices(results, namer)
        lists = Lists(self._tests, results, _canonical(facts.rests), record_names, namer)
        self._evidence = evidence = Evidence(lists, tables, plain, namer)
        self._columns = BackendNames(configured, registering | evidence.backends())

        declarations, self._aliases = _canonical(facts.declarations), _canonical(facts.aliases)
        by_file = {(each.file, each.op) for each in written}
        by_file.update((each.origin.file, OpKey.of(each.op)) for each in declarations)
        mentions = {each.op for each in written}.union(
            (OpKey.of(use.op) for record in facts.records for use in record.uses),
            evidence.ops(),
        )
        domains = {op.domain for _, op in by_file}.union(
            (op.domain for op in mentions), (each.domain for each in facts.waivers), settings.opsets
        )
        self.conventions = conventions.applying(known, facts, domains)
        default = self.conventions.default_domain
        catalog = Catalog(declarations, mentions, settings.opsets, default, namesakes_in(by_file))
        self._catalog, self._names = catalog, Names(catalog, self._aliases, self.conventions)
        self._spelling = Spelling(self.conventions)
        self._waivers = Waivers(_canonical(facts.waivers), default)
        self._ledger = Ledger(_canonical(facts.inputs), facts.option_uses)
        self._kernels = Kernels(written, self._columns, self._names, self._ledger, self._spelling)
        self.backends = self._kernels.backends(stated)
        for trait in _canonical(facts.traits):
            for backend in self.backends:
                if trait.backend.casefold() in ("", backend.name.casefold()):
                    backend.traits[trait.name] = trait.value
        self._notes = Notes(_canonical(facts.notes), self._names, self._ledger)
        self._custom = self._kernels.custom().union(catalog.with_kernels)
        self._custom.update(
            catalog.resolve(OpKey.of(use.op), record.origin)
            for record in facts.records
            for use in record.uses
            if use.custom
        )

        self._records = Records(
            records, record_names, catalog, self._names, self._ledger, self.conventions
        )
        self._records.add_manifest(_canonical(facts.cases), {test.label for test in self._tests})
        self._testing = Testing(
            evidence, self._columns, self._records, self._names, self._ledger, self._spelling
        )
        self.tally = self._testing.tally

        self._users: dict[OpKey, list[str]] = collections.defaultdict(list)
        for record in self._records.by_file.values():
            for key in record.speaks_for:
                self._users[key].append(record.name)
        self._records_only = bool(facts.records and not self.backends)
        if self._records_only:
            self.backends = [Backend(name=RECORDS_COLUMN, registrations_read=True)]
        self._complete = {each.name: coverage.is_complete(each) for each in self.backends}
        self._with_unnamed_custom_ops = {
            each.name for each in self.backends if UNNAMED_CUSTOM_OPS in each.traits
        }

    def row_keys(self) -> list[RowKey]:
        """Returns the rows in the report's order: the default domain first, and tests last."""
        ops = (*self._catalog.declared, *self._kernels.by_op, *self._users)
        return sorted(self.tally.rows().union(map(RowKey, ops)), key=self._row_order)

    def add_row(self, report: Report, key: RowKey) -> None:
        """Adds a row. One that the report leaves out still has its findings."""
        op, kind = key.op, self._kind(key)
        declared = (kind != Row.TEST and self._catalog.described(op)) or Declared()
        chosen, newest = self._catalog.chosen_opset(op), self._catalog.newest.get(op.domain, 0)
        if self.conventions.versions_per_op:
            newest = max(declared.schemas, default=0)
        kernels = (
            {} if kind == Row.TEST else dict(self._kernels.support(op, declared, chosen, newest))
        )
        if kind is None:
            return
        row = report.rows.add(op=op.message(), kind=kind, suite=key.suite, origins=declared.origins)
        row.schemas.extend(declared.schemas.values())
        row.origins.extend(Origin(file=file) for file in sorted(self.tally.sources.get(key, ())))
        row.custom = kind == Row.UNDECLARED and op in self._custom
        cells = {name: row.cells.add(backend=name) for name in self._complete}
        self.tally.add_tests(key, cells)
        self._notes.add_to(op, cells.values())
        for waiver in self._waivers.of(op):
            for name, cell in cells.items():
                if waives(waiver, name):
                    cell.waivers.append(waiver)
        is_function = declared.is_function(chosen) and not self._records_only
        users = self._users.get(op) if self._records_only else None
        unsure = self._with_unnamed_custom_ops if row.custom else ()
        for name, cell in cells.items():
            if support := kernels.get(name):
                cell.MergeFromString(support.fields)
            if is_function:
                cell.function = True
            if users:
                cell.records.extend(sorted(users))
                cell.registered = True
            complete = self._complete[name] and not (kind == Row.TEST or users or name in unsure)
            covered = bool(support and support.covered)
            cell.state = coverage.state_of(cell, covered=covered, complete=complete)

    def finish(self, report: Report) -> None:
        """Adds the reasons, the findings and the accounts, which need the rows."""
        report.reasons.extend(self.tally.reasons.texts())
        report.unavailable_backends.extend(sorted(self._evidence.unavailable_backends()))
        self._add_test_totals(report)
        declared, names, waivers = self._catalog.declared, self._names, self._waivers
        matched = findings.matched_waivers(report, waivers, declared)
        found = (
            *self._kernels.findings,
            *self._testing.findings,
            *findings.undeclared(report, {key.domain for key in declared}, names),
            *findings.stale_waivers(waivers, matched, names),
        )
        report.findings.extend(sorted(found, key=_finding_order))

        accounting = Accounting(self._ledger, report, self._catalog, names)
        accounting.declarations()
        accounting.registrations(self._kernels.joined)
        account_for_tests(accounting, self._tests, self._evidence, self._testing)
        has_tests = any(cell.tests for row in report.rows for cell in row.cells)
        run = self._testing.records_run
        accounting.records(self._records, run if run or has_tests else None)
        accounting.notes(self._notes.joined, self._columns)
        accounting.waivers(waivers.all, matched)
        accounting.aliases(self._aliases)
        report.accounts.extend(self._ledger.accounts())

    def _add_test_totals(self, report: Report) -> None:
        columns = {backend.name: backend for backend in report.backends}
        for backend in report.backends:
            backend.gaps.extend(self._ledger.gaps(backend.name))
        for table in self._evidence.tables:
            for name in backends_in(table.backend):
                columns[self._columns[name]].claims |= table.claims
        for run in self._evidence.runs:
            name = self._columns[run.backend]
            if name in self.tally.reporting and run.listed and not run.results:
                columns[name].unreported += not run.listed.skipped

    def _kind(self, key: RowKey) -> Row.Kind | None:
        """Returns the kind of a row, or None to leave it out."""
        if key.suite is not None:
            return Row.TEST
        declared = self._catalog.declared.get(key.op)
        if not declared:
            return Row.UNDECLARED if self._catalog.declared else Row.DECLARED
        chosen = self._catalog.chosen_opset(key.op)
        if declared.private or (chosen and declared.schemas and not declared.schema_at(chosen)):
            return None
        if declared.schemaless:
            return Row.SCHEMALESS
        return Row.DECLARED

    def _row_order(self, key: RowKey) -> tuple[bool, str, bool, OpKey]:
        elsewhere = key.op.domain != self.conventions.default_domain
        return key.suite is not None, key.suite or "", elsewhere, key.op


def _finding_order(finding: Finding) -> tuple[str, str, OpKey, str]:
    return finding.kind, finding.backend, OpKey.of(finding.op), finding.problem


def _canonical(messages: Iterable[_Message]) -> list[_Message]:
    """Sorts facts and drops repeats, so that neither order nor an input given twice matters."""
    unique = {message.SerializeToString(deterministic=True): message for message in messages}
    return [unique[key] for key in sorted(unique)]
