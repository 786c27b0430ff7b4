"""The percentages on the HTML page's cards, for the report and at each opset."""

import collections
import itertools
from collections.abc import Mapping, Sequence

from opcov.model import shares
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Report
from opcov.render import scope, wording
from opcov.render.html.cell_looks import Timeline

# For each backend: how many of its counted cells have each timeline, by the timeline's number.
Columns = Sequence[collections.Counter[int]]
# What the percentages are over, and each backend's.
Summary = tuple[str, list[list[shares.Share]]]

_Key = tuple[report_pb2.State, bool]


def overall(report: Report) -> Summary:
    """Sums up a whole report."""
    columns = [shares.of_backend(report, index) for index in range(len(report.backends))]
    if wording.of(report).kind != wording.ReportKind.SUPPORT:
        # Such a report has no tests to pass.
        columns = [column[:1] for column in columns]
    return scope.of(report), columns


def by_opset(
    report: Report,
    timelines: Sequence[Timeline],
    own: Columns,
    every: Columns,
    opsets: Sequence[int],
) -> dict[int, Summary]:
    """Sums up a report at each opset of one domain, given its `own` cells among `every` domain's.

    The cells of other domains count as they do in the whole report.
    """
    columns: dict[int, list[list[shares.Share]]] = {opset: [] for opset in opsets}
    counted = dict.fromkeys(opsets, 0)
    for backend, part, whole in zip(report.backends, own, every, strict=True):
        changes = _changes(timelines, part, whole - part)
        for opset in opsets:
            census = collections.Counter[_Key]()
            for (start, key), change in changes.items():
                if start <= opset:
                    census[key] += change
            totals = shares.totals(census)
            totals.registrations_read = backend.registrations_read
            columns[opset].append([shares.registered(report, totals)])
            counted[opset] = census.total()
    return {opset: (_scope(report, counted[opset], opset), columns[opset]) for opset in opsets}


def _changes(
    timelines: Sequence[Timeline], own: Mapping[int, int], others: Mapping[int, int]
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


def _scope(report: Report, counted: int, opset: int) -> str:
    return (
        f"{scope.over(counted, 'op')} Ops that do not exist yet at opset {opset} are left out. A "
        "case counts only if it is known to be of the schema that its op has there. "
        f"{scope.chosen_axes(report)}"
    ).rstrip()
