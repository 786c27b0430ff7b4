"""A backend's two percentages, in words."""

from typing import NamedTuple

from opcov.model.reports import RECORDS_COLUMN, counted_rows, percent
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Backend, Report, Row
from opcov.render.markdown.markup import plural

_EVIDENCE = {
    report_pb2.EXPECTED: "Test results are expected: they say which suite each test is in.",
    report_pb2.OBSERVED: "Test results are observed: they say how each test ended.",
    report_pb2.MIXED: "Test results are observed where there are any, and otherwise expected.",
}


class Share(NamedTuple):
    """One percentage.

    Attributes:
        name: What is counted, such as `passing`.
        value: The percentage, or why there is none.
        part: How many ops count towards it, or None if there is no percentage.
        whole: How many ops it is over.
    """

    name: str
    value: str
    part: int | None = None
    whole: int = 0


def registered(report: Report, backend: Backend) -> Share:
    """Returns how much a backend registers."""
    name = "used" if report.settings.layout == "api" else "registered"
    if [column.name for column in report.backends] == [RECORDS_COLUMN]:
        name = "recorded"
    if not backend.registrations_read:
        return Share(name, "unknown")
    return _share(name, backend.registered, backend.counted)


def passing(report: Report, column: int) -> Share:
    """Returns how much passes on one of a report's backends."""
    if not any(row.cells[column].evidence for row in report.rows):
        return Share("passing", "no tests")
    backend = report.backends[column]
    return _share("passing", backend.passing, backend.counted)


def scope(report: Report) -> str:
    """Says what the percentages are over, and what they rest on."""
    rows = counted_rows(report)
    noun = "test" if any(row.kind == Row.TEST for row in rows) else "op"
    sentences = [over(len(rows), noun)]
    if opsets := sorted(report.settings.opsets.items()):
        chosen = ", ".join(f"{domain} opset {opset}" for domain, opset in opsets)
        sentences.append(f"The report is for {chosen}.")
    elif any(row.schemas for row in rows):
        sentences.append("An op counts as registered if its newest schema is.")
    if evidence := {cell.evidence for row in report.rows for cell in row.cells if cell.evidence}:
        sentences.append(_EVIDENCE[evidence.pop() if len(evidence) == 1 else report_pb2.MIXED])
    return " ".join(sentences)


def over(count: int, noun: str) -> str:
    """Says how many rows the percentages are over."""
    return f"Percentages are over {plural(count, noun)}, less any that are waived."


def _share(name: str, part: int, whole: int) -> Share:
    if not whole:
        return Share(name, "nothing to count")
    return Share(name, percent(part, whole), part, whole)
