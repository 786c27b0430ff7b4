"""What arrived and what was lost, along a series of reports."""

import enum
from collections.abc import Sequence
from typing import NamedTuple

from opcov.model.ops import OpKey
from opcov.model.versions import Span
from opcov.proto.facts_pb2 import Conventions
from opcov.proto.report_pb2 import Report


class Kind(enum.Enum):
    """What an event is about."""

    BACKEND = "backend"
    OP = "op"
    VERSION = "version"
    TYPE = "type"
    # Types together, each of which the op takes in both releases.
    COMBINATION = "combination"
    PASSES = "passes"
    RECORD = "record"


class Move(enum.Enum):
    """What happened to it."""

    LOST = "lost"
    ARRIVED = "arrived"
    # It is there, and no earlier report says whether it was.
    FIRST_SEEN = "first seen"
    # A new schema is declared, and has no kernel.
    FELL_BEHIND = "fell behind"
    # It may be lost, and the report does not say.
    UNCLEAR = "unclear"


class What(NamedTuple):
    """One thing that happened to a cell.

    Attributes:
        move: What happened.
        kind: To what.
        versions: The opsets at which it did. Empty if the kernels name none.
        types: One type or combination or, for an op, all the types that it takes.
        detail: What else there is to say, as plain text.
    """

    move: Move
    kind: Kind
    versions: Sequence[Span] = ()
    types: Sequence[str] = ()
    detail: str = ""


class Event(NamedTuple):
    """What happened, and where.

    Attributes:
        suite: Empty for an op.
        op: The op or, within `suite`, the row of tests. It is empty for a whole backend.
        backend: The backend.
        previous: The release that this one was compared with, which is the last whose report knew.
            Empty if none did.
        what: What happened.
    """

    suite: str
    op: OpKey
    backend: str
    previous: str
    what: What


class Release(NamedTuple):
    """A report, under the name that the user gave it, and what happened in it."""

    name: str
    report: Report
    events: list[Event]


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
