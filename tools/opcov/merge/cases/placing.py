"""Groups the cases by the cell that each says something about, which settles its fate."""

import collections
import functools
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from opcov.merge.accounts import fates
from opcov.merge.accounts.fates import Fate
from opcov.merge.backends import BackendNames
from opcov.merge.cases import findings
from opcov.merge.cases.case import FAILED, PASSES, AccountEntry, Case
from opcov.merge.cases.subjects import SuiteRow
from opcov.merge.ops.catalog import Catalog
from opcov.merge.ops.kinds import OpKinds
from opcov.merge.rows import Rows
from opcov.model.cases import split_parameters
from opcov.model.errors import InputError, choose_among
from opcov.model.ops import OpKey
from opcov.proto.report_pb2 import Finding, Leftover, UnattributedFailure

# A failure that is left over for one of these might have been a failure of some op that counts.
_UNPLACED = fates.NO_OP, fates.UNDECLARED


class RowKey(NamedTuple):
    """An op, or a row of tests with no op, which has a suite."""

    op: OpKey
    suite: str | None = None


_ByCell = dict[RowKey, dict[str, list[Case]]]


class Placing:
    """The cases of each cell.

    Attributes:
        own: For each row and backend, the cases that test it.
        vouching: Likewise, the passing cases of several ops that use it.
        sources: The files of each row of tests.
        unattributed: The failures of several ops, which blame none.
        unplaced_failures: For each backend, how many failing cases joined no declared op. Those
            that name no backend are under the empty name.
        reporting: The backends that have results, other than probes.
        unreported: For each of those, how many listed tests its results lack.
        claiming: The backends that have tables of claims.
        records_run: The files of the records that some case runs.
        findings: The cases that did not do as expected.
    """

    def __init__(self, rows: Rows, columns: BackendNames, catalog: Catalog, kinds: OpKinds) -> None:
        self._catalog, self._kinds, settings = catalog, kinds, rows.settings
        self._subjects, self._devices = rows.subjects, rows.records.devices
        self._column, self._row_of = functools.cache(columns.__getitem__), functools.cache(RowKey)
        self._axes, self._suites = dict(settings.axes), {suite.name for suite in settings.suites}
        self.own: _ByCell = collections.defaultdict(dict)
        self.vouching: _ByCell = collections.defaultdict(dict)
        self.sources: dict[RowKey, set[str]] = collections.defaultdict(set)
        self.unattributed: list[UnattributedFailure] = []
        self.unplaced_failures = collections.Counter[str]()
        self.reporting: set[str] = set()
        self.unreported = collections.Counter[str]()
        self.claiming: set[str] = set()
        self.records_run: set[str] = set()
        self.findings: list[Finding] = []

    def place(self, cases: Sequence[Case], *, has_ops: bool) -> None:
        """Places all the cases. In a report that `has_ops`, one that has none is left over."""
        if self._axes:
            _check_axes(self._axes, cases)
        for case in cases:
            case.backend = self._column(case.backend)
            if case.claimed_ids is not None:
                self.claiming.add(case.backend)
            elif case.observed and case.probed is None:
                self.reporting.add(case.backend)
                case.entry.account.backends.add(case.backend)
                if case.name and (case.listed or case.unexpected_pass):
                    self.findings += findings.of_case(case)
            if case.record:
                self.records_run.add(case.record.file)
            fate = self._place(case, has_ops)
            case.entry.settle(fate)
            if case.outcome == FAILED and fate.cause in _UNPLACED:
                self.unplaced_failures[case.backend] += case.entry.count
        for backend, _ in {(c.backend, c.label) for c in cases if c.outcome and not c.observed}:
            if backend in self.reporting:
                self.unreported[backend] += 1

    def account(self, entries: Iterable[AccountEntry]) -> None:
        """Counts the fate of everything that was read."""
        for entry in entries:
            fate = entry.final_fate() if entry.stands_for else entry.fate
            if not (fate and fate.cause):
                entry.account.landed += entry.count
                continue
            note = "failed" if entry.failed else ""
            item = Leftover.Item(name=entry.name, note=note, origin=entry.origin())
            self._kinds.leave(entry.account, fate, item, entry.count)
            if entry.failed and fate.cause == fates.NO_BACKEND:
                self.unplaced_failures[""] += entry.count

    def _place(self, case: Case, has_ops: bool) -> Fate:
        if self._axes and any(self._axes.get(axis, own) != own for axis, own in case.subject.axes):
            return Fate(fates.OTHER_AXES)
        record, fate = case.record, None
        for op in case.ops:
            own = self._place_at(op, case)
            fate = fates.best((fate, own)) if fate else own
        if not fate:
            fate = self._place_in_suite(case, has_ops)
        if not (record and record.has_several):
            return fate
        if case.outcome in PASSES:
            for op in record.speaks_for.difference(case.ops):
                self.vouching[self._row_of(op)].setdefault(case.backend, []).append(case)
        elif case.outcome == FAILED and not case.ops:
            failure = UnattributedFailure(backend=case.backend, record=record.name, test=case.label)
            self.unattributed.append(failure)
        return fate if case.ops else Fate(fates.SEVERAL_OPS)

    def _place_at(self, op: OpKey, case: Case) -> Fate:
        if case.record:
            fits = op in case.record.speaks_for
        else:
            fits = self._catalog.is_of_chosen_schema(op, case.subject.opset)
        if not fits:
            return Fate(fates.OTHER_OPSET)
        self.own[self._row_of(op)].setdefault(case.backend, []).append(case)
        return self._kinds.fate(op)

    def _place_in_suite(self, case: Case, has_ops: bool) -> Fate:
        if (case.target and case.target.subject.op) or not (row := self._suite_row(case)):
            return Fate(fates.EXCLUDED)
        key = RowKey(OpKey("", row.name), row.suite)
        self.sources[key].add(row.source)
        self.own[key].setdefault(case.backend, []).append(case)
        if not has_ops:
            return fates.LANDED
        return Fate(fates.OWN_ROW if row.suite in self._suites else fates.NO_OP)

    def _suite_row(self, case: Case) -> SuiteRow | None:
        if target := case.target:
            return self._subjects.row(target.name, target.keys, target.folder, "")
        name = self._devices.split(case.name)[0] if case.device else case.name
        bare = split_parameters(name)[0] if "__" in name else name
        keys = {"suite": case.group, **(case.keys or {}), "name": name}
        return self._subjects.row(bare, keys, "", bare.partition("__")[0])


def _check_axes(chosen: Mapping[str, str], cases: Iterable[Case]) -> None:
    values = collections.defaultdict(set)
    for axes in {case.subject.axes for case in cases}:
        for axis, value in axes:
            values[axis].add(value)
    for axis, value in sorted(chosen.items()):
        if axis not in values:
            remedy = choose_among(axis, sorted(values)) if values else "Remove it."
            raise InputError(f"axis {axis}={value}", "no case has that axis", remedy)
        if value not in values[axis]:
            remedy = choose_among(value, sorted(values[axis]))
            raise InputError(f"axis {axis}={value}", "no case has that value", remedy)
