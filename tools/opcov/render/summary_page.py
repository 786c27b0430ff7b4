"""The layout `summary`: one line for each backend, and no heading, to stand within a README."""

import collections

from opcov.model.reports import RECORDS_COLUMN, counted_rows, percent
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Backend, Report, Row
from opcov.render import cell_markup
from opcov.render import markdown as md

_EVIDENCE = {
    report_pb2.EXPECTED: "Test results are *expected*: they say which suite each test is in.",
    report_pb2.OBSERVED: "Test results are *observed*: they say how each test ended.",
    report_pb2.MIXED: "Test results are *observed* where there are any, and otherwise *expected*.",
}


def render(report: Report) -> str:
    """Spells the table, and what its figures are over."""
    return f"{_table(report)}\n\n{_scope(report)}\n"


def _table(report: Report) -> str:
    rows = counted_rows(report)
    states = cell_markup.present_states(cell for row in rows for cell in row.cells)
    lines = []
    for index, title in enumerate(md.backend_titles(report)):
        backend = report.backends[index]
        counts = collections.Counter(row.cells[index].state for row in rows)
        tested = any(row.cells[index].evidence for row in report.rows)
        lines.append(
            [
                f"**{title}**",
                _share(backend.registered, backend) if backend.registrations_read else "unknown",
                _share(backend.passing, backend) if tested else "no tests",
                *(str(counts[state]) for state in states),
            ]
        )
    recorded = [backend.name for backend in report.backends] == [RECORDS_COLUMN]
    header = ["Backend", "Recorded" if recorded else "Registered", "Passing"]
    return md.table([*header, *(cell_markup.label(s, report.settings) for s in states)], lines)


def _share(part: int, backend: Backend) -> str:
    if not backend.counted:
        return "nothing to count"
    return f"**{percent(part, backend.counted)}** ({part} of {backend.counted})"


def _scope(report: Report) -> str:
    rows = counted_rows(report)
    counted = md.plural(len(rows), "test" if rows and rows[0].kind == Row.TEST else "op")
    sentences = [f"Percentages are over {counted}, less any that are waived."]
    if opsets := sorted(report.settings.opsets.items()):
        chosen = ", ".join(f"{md.text(domain)} opset {opset}" for domain, opset in opsets)
        sentences.append(f"The report is for {chosen}.")
    elif any(row.schemas for row in rows):
        sentences.append("An op counts as registered if its newest schema is.")
    if kinds := {cell.evidence for row in report.rows for cell in row.cells if cell.evidence}:
        sentences.append(_EVIDENCE[kinds.pop() if len(kinds) == 1 else report_pb2.MIXED])
    return " ".join(sentences)
