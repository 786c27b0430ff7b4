"""The percentages on the HTML page's cards, for the report and at each opset."""

import collections
import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from opcov.model import shares
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Report
from opcov.render import scope, wording
from opcov.render.html.cell_looks import Timeline

# How many of a column's counted cells have each timeline, by its number.
Column = Mapping[int, int]

_Key = tuple[report_pb2.State, bool]


class Summary(NamedTuple):
    """What the percentages are over, and each backend's."""

    scope: str
    columns: Sequence[Sequence[shares.Share]]


def overall(report: Report) -> Summary:
    """Sums up a whole report."""
    columns = [shares.of_backend(report, index) for index in range(len(report.backends))]
    if wording.of(report).kind != wording.ReportKind.SUPPORT:
        # Such a report has no tests to pass.
        columns = [column[:1] for column in columns]
    return Summary(scope.of(report), columns)


def by_opset(
    report: Report,
    timelines: Sequence[Timeline],
    own: Sequence[Column],
    others: Sequence[Column],
    opsets: Iterable[int],
) -> dict[int, Summary]:
    """Sums up a report at each opset of one domain.

    Args:
        report: The report.
        timelines: Those that the columns name.
        own: For each backend, the cells of the domain.
        others: Those of the other domains, which count as they do in the report.
        opsets: The domain's opsets.
    """
    changes = [_changes(timelines, *column) for column in zip(own, others, strict=True)]
    return {opset: _at(report, changes, opset) for opset in opsets}


def _changes(
    timelines: Sequence[Timeline], own: Column, others: Column
) -> Mapping[tuple[int, _Key], int]:
    """Returns by how much, at an opset, the count of each key of a `shares.Census` changes."""
    changes: dict[tuple[int, _Key], int] = collections.defaultdict(int)
    for column, stepped in ((own, True), (others, False)):
        for number, count in column.items():
            line = timelines[number]
            steps = line.steps if stepped and line.steps else ((0, line.overall),)
            for opset, look in steps:
                changes[opset, (look.state, look.registered)] += count
            for (_, look), (opset, _) in itertools.pairwise(steps):
                changes[opset, (look.state, look.registered)] -= count
    return changes


def _at(report: Report, changes: Sequence[Mapping[tuple[int, _Key], int]], opset: int) -> Summary:
    columns = []
    census: collections.Counter[_Key] = collections.Counter()
    for backend, column in zip(report.backends, changes, strict=True):
        census.clear()
        for (start, key), change in column.items():
            if start <= opset:
                census[key] += change
        totals = shares.totals(census)
        totals.registrations_read = backend.registrations_read
        columns.append([shares.registered(report, totals)])
    sentences = (
        f"{scope.over(census.total(), 'op')} Ops that do not exist yet at opset {opset} are left "
        "out. A case counts only if it is known to be of the schema that its op has there."
    )
    return Summary(f"{sentences} {scope.chosen_axes(report)}".rstrip(), columns)
