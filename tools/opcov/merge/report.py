"""The merge: any facts, in any order or grouping, give one report."""

import collections
from collections.abc import Iterable, Iterator
from typing import TypeVar

from google.protobuf.message import Message

from opcov.merge import states
from opcov.merge.backends import BackendNames
from opcov.merge.cases import Cases
from opcov.merge.catalog import Catalog
from opcov.merge.support import add_support
from opcov.merge.tally import RowKey, Tally, distinct_tests
from opcov.merge.test_names import name_test
from opcov.model.errors import InputError
from opcov.model.ops import DEFAULT_DOMAIN, OpKey
from opcov.model.reports import FORMAT_VERSION, RECORDS_COLUMN
from opcov.proto.facts_pb2 import Facts, Registration
from opcov.proto.report_pb2 import Backend, Cell, Report, Row, Settings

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
    return report


class _Join:
    """The facts, indexed by the cell that each is about."""

    def __init__(self, facts: Facts, settings: Settings) -> None:
        configured = [backend.name for backend in settings.backends]
        registering = {*facts.backends_read, *(found.backend for found in facts.registrations)}
        known = BackendNames(configured, registering)
        tests = [name_test(test, known) for test in distinct_tests(_canonical(facts.tests))]
        names = BackendNames(configured, registering.union(*(test.backends for test in tests)))

        mentions = [found.op for found in facts.registrations]
        mentions += [use.op for record in facts.records for use in record.uses]
        mentions += [test.op for test in tests if test.op]
        self._catalog = Catalog(_canonical(facts.declarations), mentions, settings.opsets)
        self._waivers = _canonical(facts.waivers)

        read = {names[backend] for backend in facts.backends_read}
        self._registrations: dict[OpKey, dict[str, list[Registration]]] = {}
        for found in _canonical(facts.registrations):
            key, backend = self._catalog.resolve(found.op, found.origin), names[found.backend]
            self._registrations.setdefault(key, {}).setdefault(backend, []).append(found)
            if found.kind == Registration.KERNEL:
                read.add(backend)
        self.backends = [Backend(name=n, registrations_read=n in read) for n in names.ordered]

        labels = {named.test.label for named in tests}
        cases = Cases(_canonical(facts.records), _canonical(facts.cases), labels, self._catalog)
        self.tally = Tally()
        for named in tests:
            op = self._catalog.resolve_typed(named.op, named.test.origin) if named.op else None
            for backend in named.backends:
                self.tally.add(named, names[backend], op, cases.of(named.test))

        self._records: dict[OpKey, list[str]] = collections.defaultdict(list)
        for case in cases.by_file.values():
            for key in case.speaks_for:
                self._records[key].append(case.name)
        self._records_only = bool(facts.records and not self.backends)
        if self._records_only:
            self.backends = [Backend(name=RECORDS_COLUMN, registrations_read=True)]

    def row_keys(self) -> Iterator[tuple[RowKey, Row.Kind]]:
        """Yields the rows in the report's order: the default domain first, and tests last."""
        ops = (*self._catalog.declared, *self._registrations, *self._records)
        for key in sorted(self.tally.rows().union(map(RowKey, ops)), key=_row_order):
            if (kind := self._kind(key)) is not None:
                yield key, kind

    def fill_row(self, row: Row, key: RowKey) -> None:
        """Adds a row's declarations and cells."""
        if row.kind != Row.TEST and (declared := self._catalog.declared.get(key.op)):
            row.schemas.extend(declared.schemas.values())
            row.origins.extend(declared.origins)
        waivers = states.waivers_for(row.op, self._waivers)
        for backend in self.backends:
            cell = row.cells.add(backend=backend.name)
            cell.waivers.extend(w for w in waivers if states.waives(w, backend.name))
            self.tally.add_tests(cell, key)
            covered = row.kind != Row.TEST and self._add_support(cell, key.op)
            read = backend.registrations_read and row.kind != Row.TEST and not cell.records
            cell.state = states.state_of(cell, covered=covered, registrations_read=read)

    def _add_support(self, cell: Cell, op: OpKey) -> bool:
        if self._records_only:
            cell.records.extend(sorted(self._records.get(op, ())))
            cell.registered = bool(cell.records)
            return False
        registrations = self._registrations.get(op, {}).get(cell.backend, ())
        return add_support(cell, op, registrations, self._catalog)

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
            return None if "_ENGINE_" in key.op.name else Row.SCHEMALESS
        return Row.DECLARED


def _row_order(key: RowKey) -> tuple[bool, str, bool, OpKey]:
    return key.suite is not None, key.suite or "", key.op.domain != DEFAULT_DOMAIN, key.op


def _canonical(messages: Iterable[_Message]) -> list[_Message]:
    """Sorts facts and drops repeats, so that neither order nor an input given twice matters."""
    unique = {message.SerializeToString(deterministic=True): message for message in messages}
    return [unique[key] for key in sorted(unique)]
