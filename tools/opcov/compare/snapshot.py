"""Reports made ready to compare: their cells, under keys that are the same in every report."""

import collections
from collections.abc import Mapping
from typing import NamedTuple

from opcov.model import coverage, types
from opcov.model.conventions import joined
from opcov.model.errors import InputError
from opcov.model.ops import OpKey, qualified
from opcov.model.reports import chosen_opsets, counted_rows, newest_opsets
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Conventions
from opcov.proto.report_pb2 import Backend, Cell, Report, Row


class CellKey(NamedTuple):
    """Where a cell is. The backend is in lower case, and the suite is empty for an op."""

    suite: str
    op: OpKey
    backend: str


class CellInRow(NamedTuple):
    """A cell, with what else its report says of it.

    Attributes:
        cell: The cell.
        row: Its row.
        counted: It counts in the percentages.
        newest: The opset at which the report's declarations stop, in the op's domain.
    """

    cell: Cell
    row: Row
    counted: bool
    newest: int

    @property
    def has_op(self) -> bool:
        """Tells whether the backend has the op, at any opset that the report is about."""
        return self.cell.registered or self.cell.behind

    def is_same(self, other: "CellInRow") -> bool:
        """Tells quickly that nothing happened. A baseline's cell and a report's get a no."""
        is_alike = self.cell == other.cell and self.counted == other.counted
        return is_alike and self.row.schemas == other.row.schemas


ABSENT = CellInRow(Cell(), Row(), counted=False, newest=0)
_NO_BACKEND = "the report does not have this backend"


class Snapshot:
    """One report. Each `doubt_of_` method says why it does not know something, if it does not."""

    def __init__(self, report: Report, conventions: Conventions) -> None:
        self.conventions = conventions
        self.spelling = types.Spelling(conventions)
        self.opsets = chosen_opsets(report, conventions)
        self.backends = {each.name.casefold(): each for each in report.backends}
        self.unavailable = {*map(str.casefold, report.unavailable_backends)} - self.backends.keys()
        self.skipped = set(map(str.casefold, report.settings.skipped_backends))
        # The backends on which some test was seen to pass or fail.
        self.observed: set[str] = set()
        self.falling_back_to: dict[str, list[str]] = {}
        for name, backend in self.backends.items():
            if device := backend.falls_back_to:
                self.falling_back_to.setdefault(device, []).append(name)
        # How many rows have a failure, by suite and backend.
        self.failing_rows = collections.Counter[tuple[str, str]]()
        self.rows: set[tuple[str, OpKey]] = set()
        self.cells: dict[CellKey, CellInRow] = {}
        self._tested: set[str] = set()
        self._complete = {key for key, each in self.backends.items() if coverage.is_complete(each)}
        counted_kinds = {row.kind for row in counted_rows(report)[:1]}
        newest = newest_opsets(report, conventions)
        for row in report.rows:
            op = qualified(row.op, conventions)
            self.rows.add((row.suite, op))
            for cell in row.cells:
                key = CellKey(row.suite, op, cell.backend.casefold())
                counted = row.kind in counted_kinds and cell.state != report_pb2.WAIVED
                self.cells[key] = CellInRow(cell, row, counted, newest.get(op.domain, 0))
                if cell.evidence and (cell.probes.others or not cell.HasField("probes")):
                    self._tested.add(key.backend)
                if cell.evidence & report_pb2.OBSERVED and (cell.passed or cell.failed):
                    self.observed.add(key.backend)
                if cell.failed and row.kind == Row.TEST:
                    self.failing_rows[key.suite, key.backend] += 1
                # An older baseline does not say that an input was partial, but unknown ops show it.
                is_unknown = cell.state == report_pb2.UNKNOWN and not cell.function
                if report.baseline and is_unknown and row.kind != Row.TEST:
                    self._complete.discard(key.backend)

    def at(self, key: CellKey) -> CellInRow:
        """Returns a cell, or `ABSENT`."""
        return self.cells.get(key, ABSENT)

    def backend(self, key: CellKey) -> Backend:
        """Returns a cell's column, which is empty if the report lacks it."""
        return self.backends.get(key.backend) or Backend()

    def gaps(self, key: CellKey) -> set[str]:
        """Returns why some cases may be absent from the results of a cell's backend."""
        return set(self.backend(key).gaps)

    def doubt_of_backend(self, key: CellKey) -> str:
        """Returns why the report says nothing at all of a cell."""
        return "" if key.backend in self.backends else _NO_BACKEND

    def doubt_of_kernels(self, key: CellKey) -> str:
        """Returns why the report does not say whether a cell has a kernel."""
        cell = self.at(key).cell
        if key.backend in self._complete or cell.registrations or cell.records:
            return ""
        if key.backend not in self.backends:
            return _NO_BACKEND
        if self.backends[key.backend].registrations_read:
            return "no kernel was found, in a partial input"
        return "the report does not say what is registered"

    def doubt_of_tests(self, key: CellKey) -> str:
        """Returns why the report does not say whether a cell passes."""
        if key.backend in self._tested:
            return ""
        return self.doubt_of_backend(key) or "the report has no tests for this backend"

    def doubt_of_combinations(self, key: CellKey) -> str:
        """Returns why the report does not say which of a cell's combinations pass."""
        if self.backend(key).HasField("verified") or self.at(key).cell.combinations:
            return ""
        return self.doubt_of_backend(key) or "the report has no probes for this backend"


def snapshots(reports: Mapping[str, Report]) -> list[Snapshot]:
    """Returns a snapshot of each of some named reports, if they can be compared."""
    conventions = joined(report.conventions for report in reports.values())
    (first_name, first), *others = reports.items()
    for name, report in others:
        if chosen_opsets(report, conventions) != chosen_opsets(first, conventions):
            differing, remedy = "opsets", "Make both with the same --opset"
        elif report.settings.axes != first.settings.axes:
            differing, remedy = "values of axes", "Make both with the same filter of axes"
        else:
            continue
        raise InputError(
            "opcov",
            f"the reports of {first_name} and {name} are for different {differing}, so they cannot "
            "be compared",
            f"{remedy}. If one is a baseline, update it.",
        )
    return [Snapshot(report, conventions) for report in reports.values()]
