"""What arrived and what was lost, along a series of reports."""

from typing import NamedTuple

from opcov.model.changes import Event
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Conventions
from opcov.proto.report_pb2 import Report


class CellEvent(NamedTuple):
    """An event, and the cell that it happened to.

    Attributes:
        suite: Empty for an op.
        op: The op or, within `suite`, the row of tests. It is empty for a whole backend.
        backend: The backend.
        previous: The release that this one was compared with, which is the last whose report knew.
            Empty if none did.
        event: What happened.
        score: For passes, how the cell stands now, as in "partial, 1 of 2".
    """

    suite: str
    op: OpKey
    backend: str
    previous: str
    event: Event
    score: str = ""

    @property
    def detail(self) -> str:
        """Returns all that the event says in words."""
        score = f"now {self.score}" if self.score else ""
        return "; ".join(filter(None, (self.event.detail, self.event.doubt, score)))


class Release(NamedTuple):
    """A report, under the name that the user gave it, and what happened in it."""

    name: str
    report: Report
    events: list[CellEvent]


class History(NamedTuple):
    """Some releases.

    Attributes:
        releases: The oldest first.
        backends: The name of each backend that any has, by that name in lower case.
        conventions: Those of all the reports.
    """

    releases: list[Release]
    backends: dict[str, str]
    conventions: Conventions
