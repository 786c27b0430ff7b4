"""The merge: any facts, in any order or grouping, give one report.

It takes the facts in their normal form, and has three steps. It resolves each name to an op and a
backend, groups the kernels and the cases by cell, and decides each cell.
"""

import collections
import gc
from collections.abc import Iterable

from opcov.merge import conventions
from opcov.merge.backends import BackendNames
from opcov.merge.cases.cells import CaseCells
from opcov.merge.cases.combinations import Place
from opcov.merge.cases.placing import Placing, RowKey
from opcov.merge.cases.resolving import Resolver
from opcov.merge.kernels.cells import KernelCells
from opcov.merge.kernels.lending import Loans
from opcov.merge.ops.catalog import Catalog, Declared, namesakes_in
from opcov.merge.ops.kinds import OpKinds
from opcov.merge.ops.names import OpNames
from opcov.merge.ops.notes import CellNotes
from opcov.merge.ops.records import Records
from opcov.merge.ops.waivers import Waivers
from opcov.merge.rows import Rows
from opcov.model import coverage, shares, verified
from opcov.model.coverage import is_only_claimed
from opcov.model.errors import InputError
from opcov.model.ops import OpKey
from opcov.model.reports import RECORDS_COLUMN, version_of
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Conventions, Origin
from opcov.proto.report_pb2 import Backend, Cell, Finding, Report, Row

# Looking for cycles visits all of the caller's objects too, which a small report does not repay.
_WORTH_A_COLLECTION = 2**20


def merge(rows: Rows, known: Iterable[Conventions] = ()) -> Report:
    """Joins facts into a report, and uses them up.

    Args:
        rows: What the inputs say.
        known: The families' conventions. Those whose domains or types the facts use apply.
    """
    # A report takes several times the memory of its bytes, so it is made once all else is freed.
    data = _Merge(rows, known).serialized_report()
    del rows
    if len(data) > _WORTH_A_COLLECTION:
        gc.collect()
    report = Report.FromString(data)
    if not report.rows:
        raise InputError(
            "opcov",
            "the inputs name no op and no test, so the report would be empty",
            "Give it declarations, registrations, records or a suite that has tests.",
        )
    for backend, totals in zip(report.backends, shares.totals_of(report), strict=True):
        backend.MergeFrom(totals)
    verified.add_to(report)
    report.format_version = version_of(report)
    return report


class _Merge:
    def __init__(self, rows: Rows, known: Iterable[Conventions]) -> None:
        self._rows, self._others, self._ledger = rows, rows.others, rows.ledger
        self._resolve(known)
        self._group()

    def serialized_report(self) -> bytes:
        """Decides the cells, and adds what needs them all: the findings and the accounts."""
        settings = self._rows.settings
        report = Report(settings=settings, backends=self._backends())
        report.conventions.CopyFrom(self._conventions)
        report.conventions.SetInParent()
        if "" in settings.opsets and (domain := self._conventions.default_domain):
            report.settings.opsets[domain] = report.settings.opsets.pop("")
        self._complete = {each.name: coverage.is_complete(each) for each in report.backends}
        self._claiming = {each.name: each for each in report.backends if each.claims}
        hiding = {trait.name for trait in self._others.traits if trait.hides_custom_ops}
        self._with_unnamed_custom_ops = {
            each.name for each in report.backends if not hiding.isdisjoint(each.traits)
        }
        ops = map(RowKey, (*self._catalog.declared, *self._kernels.by_op, *self._users))
        keys = sorted({*ops, *self._cases.own, *self._cases.vouching}, key=self._row_order)
        parts = [self._row(key).SerializeToString() for key in keys]
        self._finish(report, keys)
        return b"".join([report.SerializeToString(), *parts])

    def _resolve(self, known: Iterable[Conventions]) -> None:
        """Sets up what turns a written name into an op or a backend."""
        rows, others, settings = self._rows, self._others, self._rows.settings
        configured = [backend.name for backend in settings.backends]
        tested = rows.tests.backends()
        self._every_backend = every = BackendNames(configured, rows.registering | tested)
        self._loans = Loans(settings, others.traits, every, tested)
        columns = [name for name in every.ordered if name not in self._loans.shared]
        self._columns = BackendNames(configured, columns)
        by_file: dict[str, set[OpKey]] = collections.defaultdict(set)
        types: set[tuple[bytes, ...]] = set()
        for (file, _), kernels in rows.kernels.items():
            by_file[file].update([kernel.op for kernel in kernels])
            types.update([kernel.types for kernel in kernels])
        mentions = set[OpKey]().union(
            *by_file.values(),
            (OpKey.of(use.op) for record in others.records for use in record.uses),
            rows.tests.ops(),
        )
        for each in others.declarations:
            by_file[each.origin.file].add(OpKey.of(each.op))
        domains = {op.domain for op in mentions}.union(
            (each.op.domain for each in others.declarations),
            (w.domain for w in others.waivers),
            settings.opsets,
        )
        combinations = set[bytes]().union(*types)
        self._conventions = conventions.applying(known, others.conventions, domains, combinations)
        self._spelling, default = Spelling(self._conventions), self._conventions.default_domain
        # A vendor's op does not make a declared op of the same name, and no domain, the vendor's.
        vendors = {k.op for own in rows.kernels.values() for k in own if k.terms.custom}
        declared = {OpKey.of(each.op) for each in others.declarations} if vendors else set()
        namesakes = namesakes_in([*by_file.values(), vendors | declared])
        self._catalog = Catalog(others.declarations, mentions, settings.opsets, default, namesakes)
        self._names = OpNames(self._catalog, others.aliases, self._conventions)
        self._records = Records(others.records, rows.records, self._names, self._ledger)
        self._records.add_manifest(others.cases, rows.tests.labels)

    def _group(self) -> None:
        """Puts each row in its cells, and counts its fate."""
        rows, catalog, names, records = self._rows, self._catalog, self._names, self._records
        self._notes = CellNotes(self._others.notes, names, self._ledger)
        self._kernels = KernelCells(
            rows.kernels, self._every_backend, names, self._ledger, self._spelling
        )
        self._notes.add_misspelled(self._kernels.by_op)
        self._kernels.lend(self._loans)
        custom = self._kernels.custom.union(catalog.with_kernels, records.custom)
        self._kinds = OpKinds(names, self._ledger, custom)
        self._kernels.account(self._kinds)
        rows.kernels.clear()

        self._users: dict[OpKey, list[str]] = collections.defaultdict(list)
        for record in records.by_file.values():
            for op in record.speaks_for:
                self._users[op].append(record.name)
        self._records_only = bool(records.by_file and not self._columns.ordered)

        tests, resolver = rows.tests, Resolver(names, records)
        cases = resolver.cases(tests)
        ops = {*catalog.declared, *self._kernels.by_op, *self._users}
        ops.update(op for case in cases for op in case.ops)
        self._cases = Placing(rows, self._columns, catalog, self._kinds)
        self._cases.place(cases, has_ops=Row.DECLARED in map(self._kinds.kind, ops))
        self._cases.account(tests.entries)
        self._case_cells = CaseCells(self._spelling, self._cases.reporting)
        self._findings = [*tests.findings, *resolver.findings, *self._cases.findings]
        for finding in self._findings:
            if self._columns.knows(finding.backend):
                finding.backend = self._columns[finding.backend]
        self._tested = set[str]().union(*self._cases.own.values(), *self._cases.vouching.values())
        self._waivers = Waivers(self._others.waivers, names, self._tested)
        for used_up in (tests.cases, tests.runs, tests.entries, tests.labels):
            used_up.clear()

    def _backends(self) -> list[Backend]:
        if self._records_only:
            return [Backend(name=RECORDS_COLUMN, registrations_read=True)]
        read = self._kernels.read.union(self._every_backend[name] for name in self._rows.stated)
        incomplete = collections.defaultdict(set)
        for name, reason in self._ledger.incomplete():
            incomplete[name].add(reason)
        backends = []
        for name in self._columns.ordered:
            loans = self._loans.by_backend[name]
            sources = [name, *(loan.lender for loan in loans)]
            backend = Backend(name=name, registrations_read=not read.isdisjoint(sources))
            reasons = set[str]().union(*(incomplete[each.casefold()] for each in sources))
            if backend.registrations_read:
                unread = [each for each in sources if each not in read]
                if name in unread and not all(loan.is_fallback for loan in loans):
                    # What it inherits can be all that it has.
                    unread.remove(name)
                reasons.update(f"no input lists the kernels of {each}" for each in unread)
            backend.incomplete.extend(sorted(reasons))
            if name in self._loans.no_functions:
                backend.no_functions = True
            backend.claims = name in self._cases.claiming
            backend.unreported = self._cases.unreported[name]
            backend.gaps.extend(self._ledger.gaps(name))
            backend.unplaced_failures = sum(self._cases.unplaced_failures[b] for b in (name, ""))
            for trait in self._others.traits:
                if trait.backend.casefold() in ("", name.casefold()):
                    backend.traits[trait.name] = trait.value
                    if trait.names_fallback:
                        backend.falls_back_to = trait.value
            backends.append(backend)
        return backends

    def _row(self, key: RowKey) -> Report:
        """Returns a report of just one row. One that is left out still has its findings."""
        report = Report()
        op, is_op = key.op, key.suite is None
        kind = self._kinds.kind(op) if is_op else Row.TEST
        kernels = self._kernels.by_op.pop(op, {}) if is_op else {}
        scope = self._catalog.scope(op, versions_per_op=self._conventions.versions_per_op)
        if kind is None:
            for name, own in kernels.items():
                self._kernels.decide(Cell(backend=name), own, op, scope)
            return report
        declared = (is_op and self._catalog.described(op)) or Declared()
        row = report.rows.add(op=op.message(), kind=kind, suite=key.suite, origins=declared.origins)
        row.schemas.extend(declared.schemas.values())
        row.origins.extend(Origin(file=file) for file in sorted(self._cases.sources.get(key, ())))
        row.custom = is_custom = is_op and self._kinds.is_custom(op)
        is_function = declared.is_function(scope.chosen) and not self._records_only
        cases, vouching = self._cases.own.pop(key, {}), self._cases.vouching.pop(key, {})
        users = sorted(self._users.get(op, ())) if self._records_only else []
        cells, covered = [row.cells.add(backend=name) for name in self._complete], set()
        for name, cell in zip(self._complete, cells, strict=True):
            if is_function and name not in self._loans.no_functions:
                cell.function = True
            if name in kernels and self._kernels.decide(cell, kernels[name], op, scope):
                covered.add(name)
            if kind == Row.DECLARED and not cell.registrations:
                lenders = (loan.lender for loan in self._loans.by_backend.get(name, ()))
                self._notes.add_of_code(op, cell, lenders)
            if name in cases or name in vouching:
                place = Place(op, row, scope.chosen or 0, self._complete[name])
                self._case_cells.decide(cell, place, cases.get(name, []), vouching.get(name, ()))
            if users:
                cell.records.extend(users)
                cell.registered = True
        self._waivers.add_to(op, row)
        self._notes.add_to(op, cells)
        for (name, complete), cell in zip(self._complete.items(), cells, strict=True):
            if users or not is_op or (is_custom and name in self._with_unnamed_custom_ops):
                complete = False
            claimed = name in self._claiming and is_only_claimed(cell, self._claiming[name])
            cell.state = coverage.state_of(
                cell, covered=name in covered, complete=complete, claimed=claimed
            )
        if found := self._case_cells.findings:
            waived = {cell.backend for cell in cells if cell.waivers}
            self._findings += [each for each in found if each.backend not in waived]
            found.clear()
        if kind == Row.UNDECLARED:
            self._findings += self._kinds.uses_of_undeclared(row)
        return report

    def _finish(self, report: Report, keys: Iterable[RowKey]) -> None:
        kinds = self._kinds
        report.reasons.extend(self._case_cells.reasons.texts())
        report.unavailable_backends.extend(sorted(self._rows.tests.unavailable_backends))
        report.unattributed_failures.extend(
            sorted(self._cases.unattributed, key=lambda f: (f.backend, f.record, f.test))
        )

        shown = {key.op for key in keys if key.suite is None and kinds.kind(key.op) is not None}
        found = *self._kernels.findings, *self._findings, *self._waivers.findings(shown)
        report.findings.extend(sorted([*found, *self._notes.findings], key=_finding_order))

        for op, declared in self._catalog.declared.items():
            kinds.count("declared", [(kinds.fate(op), "", origin) for origin in declared.origins])
        run = self._cases.records_run
        kinds.count("records", self._records.fates(kinds, run if run or self._tested else None))
        kinds.count("notes", self._notes.fates(self._columns, shown))
        kinds.count("waivers", self._waivers.fates())
        kinds.count("aliases", self._names.fates_of_aliases())
        report.accounts.extend(self._ledger.accounts())

    def _row_order(self, key: RowKey) -> tuple[bool, str, bool, OpKey]:
        """The default domain comes first, and the rows of tests last."""
        elsewhere = key.op.domain != self._conventions.default_domain
        return key.suite is not None, key.suite or "", elsewhere, key.op


def _finding_order(finding: Finding) -> tuple[str, str, OpKey, str, bytes]:
    whole = finding.SerializeToString()
    return finding.kind, finding.backend, OpKey.of(finding.op), finding.problem, whole
