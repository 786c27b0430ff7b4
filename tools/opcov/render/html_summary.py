"""The HTML page's summary: each backend's percentages, and its count of cells in each state."""

import collections
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from opcov.model.reports import counted_rows, state_name
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Backend, Report, Row
from opcov.render import cell_text, shares
from opcov.render.html_looks import Timeline
from opcov.render.markdown import plural

_EVIDENCE = {
    report_pb2.EXPECTED: "Test results are expected: they say which suite each test is in.",
    report_pb2.OBSERVED: "Test results are observed: they say how each test ended.",
    report_pb2.MIXED: "Test results are observed where there are any, and otherwise expected.",
}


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
            [shares.registered(report, backend), shares.passing(report, index)],
            _in_order(collections.Counter(row.cells[index].state for row in rows)),
        )
        for index, backend in enumerate(report.backends)
    ]
    noun = "test" if any(row.kind == Row.TEST for row in rows) else "op"
    sentences = [_over(len(rows), noun)]
    if opsets := sorted(report.settings.opsets.items()):
        chosen = ", ".join(f"{domain} opset {opset}" for domain, opset in opsets)
        sentences.append(f"The report is for {chosen}.")
    elif any(row.schemas for row in rows):
        sentences.append("An op counts as registered if its newest schema is.")
    if evidence := {cell.evidence for row in report.rows for cell in row.cells if cell.evidence}:
        sentences.append(_EVIDENCE[evidence.pop() if len(evidence) == 1 else report_pb2.MIXED])
    return Summary(" ".join(sentences), columns)


def by_opset(
    report: Report, rows: Iterable[Sequence[Timeline]], opsets: Iterable[int]
) -> dict[int, Summary]:
    """Sums up the declared ops of one domain at each of its opsets. With none, there is no sum."""
    alike = [collections.Counter(column) for column in zip(*rows, strict=True)]
    return {opset: _at(report, alike, opset) for opset in opsets if alike}


def _at(report: Report, alike: Sequence[Mapping[Timeline, int]], opset: int) -> Summary:
    columns = []
    for backend, timelines in zip(report.backends, alike, strict=True):
        totals = Backend(registrations_read=backend.registrations_read)
        looks = [(look, count) for line, count in timelines.items() if (look := line.at(opset))]
        states: collections.Counter[report_pb2.State] = collections.Counter()
        for look, count in looks:
            states[look.state] += count
        totals.counted = states.total() - states[report_pb2.WAIVED]
        totals.registered = sum(
            count for look, count in looks if look.registered and look.state != report_pb2.WAIVED
        )
        both = [shares.registered(report, totals), shares.Share("passing", "not known by opset")]
        columns.append(Column(both, _in_order(states)))
    scope = (
        f"{_over(states.total(), 'op')} Only the domain's ops that exist at opset {opset} count. "
        "Tests are set aside unless their op has a single schema."
    )
    return Summary(scope, columns)


def _over(count: int, noun: str) -> str:
    return f"Percentages are over {plural(count, noun)}, less any that are waived."


def _in_order(counts: Mapping[report_pb2.State, int]) -> list[tuple[str, int]]:
    return [(state_name(state), counts[state]) for state in cell_text.MEANINGS if state in counts]
