"""The words of each kind of report: of kernels and tests, of claims, of records or of an API."""

import dataclasses
import enum
from collections.abc import Mapping

from opcov.model.reports import is_of_records, state_name
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Report, Row
from opcov.render import cell_text


class ReportKind(enum.Enum):
    """What a report's cells are about."""

    SUPPORT = enum.auto()
    RECORDS = enum.auto()
    API = enum.auto()


@dataclasses.dataclass(frozen=True)
class Wording:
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
    labels: Mapping[report_pb2.State, str] = dataclasses.field(default_factory=dict)
    states: Mapping[report_pb2.State, str] = dataclasses.field(default_factory=dict)
    notes: Mapping[str, str] = dataclasses.field(default_factory=dict)
    score: str = "How many of its cases, or else of its test targets, pass."
    case_shares: str = "Cases that pass"

    def label(self, state: report_pb2.State) -> str:
        """Returns the word for a state."""
        return self.labels.get(state) or state_name(state)


_SUPPORT = Wording(
    states=cell_text.MEANINGS,
    notes=cell_text.NOTE_MEANINGS,
)

_CLAIMS = dataclasses.replace(
    _SUPPORT,
    states={
        **_SUPPORT.states,
        report_pb2.PASSING: "The backend claims to support every case that was probed.",
        report_pb2.PARTIAL: "It claims some of the cases, and refuses others.",
        report_pb2.FAILING: "It refuses every case that was probed.",
    },
    notes={
        **_SUPPORT.notes,
        "fails": "It refuses every case with these types, and claims the others.",
        "fails with": "It refuses every case with one of these values, and claims the others.",
    },
    case_shares="Cases that are claimed",
    score="How many of the cases that were probed it claims to support.",
)

_RECORDS = dataclasses.replace(
    _SUPPORT,
    kind=ReportKind.RECORDS,
    states={**_SUPPORT.states, report_pb2.MISSING: "No serialized case uses it."},
)

_API = Wording(
    kind=ReportKind.API,
    row="member",
    column="binding",
    registrations="Uses",
    labels={report_pb2.REGISTERED: "used", report_pb2.MISSING: "unused"},
    states={
        **_SUPPORT.states,
        report_pb2.REGISTERED: "The binding's sources use it.",
        report_pb2.MISSING: "The binding's sources never use it.",
    },
    notes={**_SUPPORT.notes, "if": "Some of its uses are compiled only under this condition."},
)


def of(report: Report) -> Wording:
    """Returns a report's words."""
    if report.settings.layout == "api":
        return _API
    if is_of_records(report):
        return _RECORDS
    claims = report.backends and all(backend.claims for backend in report.backends)
    return dataclasses.replace(
        _CLAIMS if claims else _SUPPORT,
        row="test" if all(row.kind == Row.TEST for row in report.rows) else "op",
        opset="version" if report.conventions.versions_per_op else "opset",
    )
