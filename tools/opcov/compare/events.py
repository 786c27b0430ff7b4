"""What happened to a cell between two reports. The diff, the ratchet and the history all ask here.

The cell's kernels, tests, combinations and place in the percentages are compared apart, since a
report can know of one and not of another.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from opcov.compare import combinations, first_release, kernels, passes
from opcov.compare.snapshot import ABSENT, CellKey, Snapshot
from opcov.model.changes import Event, Kind, Move
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Row


class Topic(NamedTuple):
    """One part of a cell.

    Attributes:
        doubt: Returns why a report does not know of it, or nothing if it does.
        compare: Yields what only the old report has of it, and what only the new one has.
    """

    doubt: Callable[[Snapshot, CellKey], str]
    compare: Callable[[CellKey, Snapshot, Snapshot], Iterator[Event]]


def events(topic: Topic, key: CellKey, old: Snapshot, new: Snapshot) -> Iterator[Event]:
    """Yields what happened to one part of a cell."""
    if first_release.has_moved(key, new):
        return
    if topic.doubt in _OF_RUNS and key.backend in new.skipped - new.observed:
        return
    if topic.doubt == Snapshot.doubt_of_tests and _lost_every_result(key, old, new):
        doubt = "the report has no results for this backend"
        yield Event(Move.UNCLEAR, Kind.PASSES, detail="an observed pass", doubt=doubt)
        return
    if key.backend in new.unavailable | (new.skipped - new.backends.keys()):
        return
    for event in topic.compare(key, old, new):
        if event.move == Move.LOST and (doubt := topic.doubt(new, key)):
            yield event._replace(move=Move.UNCLEAR, doubt=doubt)
        elif event.move == Move.ARRIVED and topic.doubt(old, key):
            yield event._replace(move=Move.FIRST_SEEN)
        else:
            yield event


def _lost_every_result(key: CellKey, old: Snapshot, new: Snapshot) -> bool:
    """A job that did not run leaves all of a backend's tests skipped, as though by the host."""
    was, now = old.at(key).cell, new.at(key).cell
    is_excused = key.backend in new.unavailable or now.unavailable
    was_seen = was.passed and was.evidence & report_pb2.OBSERVED and not was.waivers
    return bool(was_seen and is_excused and key.backend not in new.observed)


def _count_events(key: CellKey, old: Snapshot, new: Snapshot) -> Iterator[Event]:
    """To waive an op that worked, or to stop declaring it, takes it out of the percentages."""
    was, now = old.at(key), new.at(key)
    if was.counted == now.counted or was is ABSENT or now is ABSENT:
        return
    if not (was.has_op or was.cell.passed):
        return
    move = Move.LOST if was.counted else Move.ARRIVED
    if now.cell.state == report_pb2.WAIVED and was.counted:
        yield Event(move, Kind.COUNT, detail="its count, by a waiver")
    elif was.cell.state == report_pb2.WAIVED:
        yield Event(move, Kind.COUNT, detail="its count, as it is no longer waived")
    elif was.row.kind != Row.TEST:
        yield Event(move, Kind.COUNT, detail="its declaration")


_OF_RUNS = Snapshot.doubt_of_tests, Snapshot.doubt_of_combinations
TOPICS = (
    Topic(Snapshot.doubt_of_kernels, kernels.events),
    Topic(Snapshot.doubt_of_tests, passes.events),
    Topic(Snapshot.doubt_of_combinations, combinations.events),
    Topic(Snapshot.doubt_of_backend, _count_events),
)
