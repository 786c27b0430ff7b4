"""A backend's two percentages, in words."""

from typing import NamedTuple

from opcov.model.reports import RECORDS_COLUMN, percent
from opcov.proto.report_pb2 import Backend, Report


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


def _share(name: str, part: int, whole: int) -> Share:
    if not whole:
        return Share(name, "nothing to count")
    return Share(name, percent(part, whole), part, whole)
