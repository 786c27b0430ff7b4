"""The words of each kind of report: of kernels and tests, of claims, of records or of an API."""

import enum
from collections.abc import Mapping
from typing import NamedTuple

from opcov.model.reports import is_of_records, state_name
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Report, Row
from opcov.render.cell_text import MEANINGS, NOTE_MEANINGS


class ReportKind(enum.Enum):
    """What a report's cells are about."""

    SUPPORT = enum.auto()
    RECORDS = enum.auto()
    API = enum.auto()


class Wording(NamedTuple):
    """What a report calls things.

    Attributes:
        kind: What its cells are about.
        row: What a row is.
        column: What a column is.
        opset: What a version number is.
        registrations: The heading of a cell's registrations.
        labels: The word for a state, where that is not its name.
        states: What each state means, best first.
        notes: What each note means, by its first words.
        score: What `11 of 12` means.
        case_shares: The heading of the shares by axis.
    """

    kind: ReportKind = ReportKind.SUPPORT
    row: str = "op"
    column: str = "backend"
    opset: str = "opset"
    registrations: str = "Registrations"
    labels: Mapping[report_pb2.State, str] = {}
    states: Mapping[report_pb2.State, str] = MEANINGS
    notes: Mapping[str, str] = NOTE_MEANINGS
    score: str = "How many of its cases, or else of its test targets, pass."
    case_shares: str = "Cases that pass"

    def label(self, state: report_pb2.State) -> str:
        """Returns the word for a state."""
        return self.labels.get(state) or state_name(state)


_CLAIMS = Wording(
    states={
        **MEANINGS,
        report_pb2.PARTIAL: "It claims some of the cases, and refuses others.",
        report_pb2.FAILING: "It refuses every case that was probed.",
    },
    notes={
        **NOTE_MEANINGS,
        "fails": "It refuses every case with these types, and claims the others.",
        "fails with": "It refuses every case with one of these values, and claims the others.",
    },
    case_shares="Cases that are claimed",
    score="How many of the cases that were probed it claims to support.",
)

_RECORDS = Wording(
    kind=ReportKind.RECORDS,
    states={**MEANINGS, report_pb2.MISSING: "No serialized case uses it."},
)

_API = Wording(
    kind=ReportKind.API,
    row="member",
    column="binding",
    registrations="Uses",
    labels={report_pb2.REGISTERED: "used", report_pb2.MISSING: "unused"},
    states={
        **MEANINGS,
        report_pb2.REGISTERED: "The binding's sources use it.",
        report_pb2.MISSING: "The binding's sources never use it.",
    },
    notes={**NOTE_MEANINGS, "if": "Some of its uses are compiled only under this condition."},
)


def of(report: Report) -> Wording:
    """Returns a report's words."""
    if report.settings.layout == "api":
        return _API
    if is_of_records(report):
        return _RECORDS
    claims = report.backends and all(backend.claims for backend in report.backends)
    return (_CLAIMS if claims else Wording())._replace(
        row="test" if all(row.kind == Row.TEST for row in report.rows) else "op",
        opset="version" if report.conventions.versions_per_op else "opset",
    )
