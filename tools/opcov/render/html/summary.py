"""The HTML page's summary: each backend's percentages, and its count of cells in each state."""

import collections
import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from opcov.model import shares
from opcov.model.reports import counted_rows, state_name
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Report
from opcov.render import cell_text, scope
from opcov.render.html.cell_looks import Timeline

# By how much, at an opset, the count of cells with a state and a value of `registered` changes.
_Changes = Mapping[tuple[int, report_pb2.State, bool], int]


class Column(NamedTuple):
    """One backend's shares, and how many of its cells are in each state that it has."""

    shares: Sequence[shares.Share]
    states: Sequence[tuple[str, int]]


class Summary(NamedTuple):
    """What the percentages are over, and a column for each backend."""

    scope: str
    columns: Sequence[Column]


def overall(report: Report) -> Summary:
    """Sums up a whole report."""
    rows = counted_rows(report)
    columns = [
        Column(
            shares.of_backend(report, index),
            _in_order(collections.Counter(row.cells[index].state for row in rows)),
        )
        for index in range(len(report.backends))
    ]
    return Summary(scope.of(report), columns)


def by_opset(
    report: Report, rows: Iterable[Sequence[Timeline]], opsets: Iterable[int]
) -> dict[int, Summary]:
    """Sums up the declared ops of one domain at each of its opsets. With none, there is no sum."""
    changes = [_changes(column) for column in zip(*rows, strict=True)]
    return {opset: _at(report, changes, opset) for opset in opsets if changes}


def _changes(column: Iterable[Timeline]) -> _Changes:
    changes: collections.Counter[tuple[int, report_pb2.State, bool]] = collections.Counter()
    for line in column:
        for opset, look in line.steps:
            changes[opset, look.state, look.registered] += 1
        for (_, look), (opset, _) in itertools.pairwise(line.steps):
            changes[opset, look.state, look.registered] -= 1
    return changes


def _at(report: Report, changes: Sequence[_Changes], opset: int) -> Summary:
    columns = []
    for backend, column in zip(report.backends, changes, strict=True):
        states: collections.Counter[report_pb2.State] = collections.Counter()
        census: collections.Counter[tuple[report_pb2.State, bool]] = collections.Counter()
        for (start, state, registered), change in column.items():
            if start <= opset:
                states[state] += change
                census[state, registered] += change
        totals = shares.totals(census)
        totals.registrations_read = backend.registrations_read
        both = [shares.registered(report, totals), shares.Share("passing", "not known by opset")]
        columns.append(Column(both, _in_order(states)))
    sentences = (
        f"{scope.over(states.total(), 'op')} Only the domain's ops that exist at opset {opset} "
        "count. Tests are set aside unless their op has a single schema."
    )
    return Summary(sentences, columns)


def _in_order(counts: Mapping[report_pb2.State, int]) -> list[tuple[str, int]]:
    return [(state_name(state), counts[state]) for state in cell_text.MEANINGS if counts.get(state)]
