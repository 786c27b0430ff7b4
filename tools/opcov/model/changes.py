"""What changed in a cell between two reports, and along a series of them."""

import enum
from collections.abc import Sequence
from typing import NamedTuple

from opcov.model.ops import OpKey
from opcov.model.versions import Span
from opcov.proto.facts_pb2 import Conventions
from opcov.proto.report_pb2 import Cell, Report


class Kind(enum.Enum):
    """What an event is about."""

    BACKEND = "backend"
    OP = "op"
    VERSION = "version"
    TYPE = "type"
    # Types together, each of which the op takes in both reports.
    COMBINATION = "combination"
    PASSES = "passes"
    RECORD = "record"
    # A kernel that every build has, as against one under an `#if` that nothing settles.
    CONDITION = "condition"
    # The op's place in the percentages, which it has if it is declared and not waived.
    COUNT = "count"


class Move(enum.Enum):
    """What happened to it."""

    LOST = "lost"
    ARRIVED = "arrived"
    # It is there, and the old report does not say whether it was.
    FIRST_SEEN = "first seen"
    # It was there, and the new report does not say whether it is.
    UNCLEAR = "unclear"
    # A new schema is declared, and has no kernel.
    FELL_BEHIND = "fell behind"


class Event(NamedTuple):
    """One thing that happened to a cell.

    Attributes:
        move: What happened.
        kind: To what.
        versions: The opsets at which it did. Empty if the kernels name none.
        types: One type or combination or, for an op, all the types that it takes.
        detail: What it happened to, where versions and types do not say: "the pass of test_add".
        doubt: Why it is unclear.
    """

    move: Move
    kind: Kind
    versions: Sequence[Span] = ()
    types: Sequence[str] = ()
    detail: str = ""
    doubt: str = ""

    @property
    def regression(self) -> bool:
        """Tells whether it fails a gate, as does whatever the new report no longer shows.

        A type that only one report names is the exception: the kernel may be the same.
        """
        return self.move == Move.LOST or (self.move == Move.UNCLEAR and self.kind != Kind.TYPE)

    @property
    def gain(self) -> bool:
        """Tells whether it is the reverse of a regression."""
        is_first_seen = self.move == Move.FIRST_SEEN and self.kind != Kind.TYPE
        return self.move == Move.ARRIVED or is_first_seen


class Change(NamedTuple):
    """A cell that differs.

    Attributes:
        op: The op or, within `suite`, the row of tests.
        suite: Empty for an op.
        before: The cell in the old report, if that has it.
        after: The cell in the new report, if that has it.
        events: What happened to it.
        remarks: Why it differs, where that is no event.
        lowers: It makes a percentage smaller.
    """

    op: OpKey
    suite: str
    backend: str
    before: Cell | None
    after: Cell | None
    events: list[Event]
    remarks: list[str]
    lowers: bool

    @property
    def regression(self) -> bool:
        """Tells whether anything was lost, whatever else was gained."""
        return any(event.regression for event in self.events)

    @property
    def gain(self) -> bool:
        """Tells whether something was gained, and at no cost."""
        return any(event.gain for event in self.events) and not (self.regression or self.lowers)


class CellEvent(NamedTuple):
    """An event, and the cell that it happened to.

    Attributes:
        suite: Empty for an op.
        op: The op or, within `suite`, the row of tests. It is empty for a whole backend.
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
