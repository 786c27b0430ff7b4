"""The share of cases that pass, by element type and by each axis, such as layout or memory."""

import collections
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from opcov.model import shares
from opcov.model.reports import counted_rows
from opcov.model.types import Spelling
from opcov.proto.report_pb2 import Cell, Counts, Report

# How many values of one axis get a share.
MOST_VALUES = 30


class Breakdown(NamedTuple):
    """The share of cases that pass, for each value of one axis.

    Attributes:
        axis: Its name, or None for the element types.
        lines: Each value, with a share for each backend.
        left_out: A sentence on the values that have no line, if there are any.
    """

    axis: str | None
    lines: list[tuple[str, list[shares.Share]]]
    left_out: str


class CaseShares(NamedTuple):
    """The share of cases that pass on each backend: of all of them, and then axis by axis."""

    overall: list[shares.Share]
    breakdowns: list[Breakdown]


def in_order(values: Iterable[str]) -> list[str]:
    """Sorts values so that `8x8` comes before `16x16`."""

    def padded(value: str) -> tuple[str, str]:
        return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), value), value

    return sorted(values, key=padded)


def types_in_order(report: Report, names: Collection[str]) -> list[str]:
    """Sorts element types: first the known ones, in their usual order, and then any others."""
    known = Spelling(report.conventions).element_types
    return [*(name for name in known if name in names), *sorted(set(names).difference(known))]


def of(report: Report) -> CaseShares | None:
    """Counts the cases of the cells that are in the percentages. It is None if none has an axis."""
    rows = counted_rows(report)
    if not any(cell.by_axes for row in rows for cell in row.cells[:]):
        return None
    overall = _Totals(len(report.backends))
    by_axis: dict[str | None, dict[str, _Totals]] = collections.defaultdict(
        lambda: collections.defaultdict(lambda: _Totals(len(report.backends)))
    )
    for row in rows:
        for column, cell in enumerate(row.cells[:]):
            # The cases of an indirect cell are those of other ops, and would count twice.
            if not (cell.waivers or cell.indirect):
                overall.add(column, cell)
                for name, counts in cell.by_type.items():
                    by_axis[None][name].add(column, counts)
                for entry in cell.by_axes:
                    for axis, value in entry.axes.items():
                        by_axis[axis][value].add(column, entry.counts)
    names = [None, *in_order(axis for axis in by_axis if axis is not None)]
    breakdowns = [_breakdown(report, axis, by_axis[axis]) for axis in names if axis in by_axis]
    return CaseShares(overall.shares(), breakdowns)


class _Totals:
    """For each backend: how many of some cases pass, and how many there are."""

    def __init__(self, columns: int) -> None:
        self._passed, self.cases = [0] * columns, [0] * columns

    def add(self, column: int, counts: Cell | Counts) -> None:
        self._passed[column] += counts.passed
        self.cases[column] += counts.passed + counts.failed

    def shares(self) -> list[shares.Share]:
        return [
            shares.Share("passing", shares.percent(part, whole), part, whole)
            if whole
            else shares.Share("passing", "no cases")
            for part, whole in zip(self._passed, self.cases, strict=True)
        ]


def _breakdown(report: Report, axis: str | None, totals: dict[str, _Totals]) -> Breakdown:
    values = types_in_order(report, totals) if axis is None else in_order(totals)
    commonest = set(sorted(values, key=lambda value: -sum(totals[value].cases))[:MOST_VALUES])
    lines = [(value, totals[value].shares()) for value in values if value in commonest]
    left_out = f"Of {len(values)} values, these are the {len(lines)} with the most cases."
    return Breakdown(axis, lines, left_out if len(lines) < len(values) else "")
