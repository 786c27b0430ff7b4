"""Follows every cell along a series of reports.

A cell is compared with the last report that knew of it. So if 1.1 has no test results, the passes
of 1.2 are compared with those of 1.0.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from opcov.compare.events import TOPICS, events
from opcov.compare.snapshot import CellKey, Snapshot, snapshots
from opcov.model.changes import CellEvent, Event, History, Kind, Move, Release
from opcov.model.errors import InputError, choose_among
from opcov.model.ops import OpKey
from opcov.model.reports import state_name
from opcov.proto.report_pb2 import Cell, Report

# The releases before one, each under its name, the oldest first.
_Earlier = Sequence[tuple[str, Snapshot]]


def history(reports: Mapping[str, Report], only: Collection[str] = ()) -> History:
    """Returns what happened in each release.

    Args:
        reports: Each release's report, the oldest first.
        only: The backends to follow, in order. By default, all.
    """
    series, backends = snapshots(reports), _backends(reports, only)
    conventions = series[0].conventions
    earlier = [("", Snapshot(Report(), conventions))]
    releases, keys = [], set[CellKey]()
    for (name, report), new in zip(reports.items(), series, strict=True):
        keys.update(key for key in new.cells if key.backend in backends)
        found = [each for pair in backends.items() for each in _of_backend(*pair, earlier, new)]
        for key in keys:
            found += _of_cell(key, backends[key.backend], earlier, new)
        found.sort(key=lambda each: (each.suite, each.op, each.backend))
        releases.append(Release(name, report, found))
        earlier.append((name, new))
    return History(releases, backends, conventions)


def _backends(reports: Mapping[str, Report], only: Collection[str]) -> dict[str, str]:
    """The last report's spelling of a name stands."""
    names = {b.name.casefold(): b.name for report in reports.values() for b in report.backends}
    for name in only:
        if name.casefold() not in names:
            remedy = choose_among(name, names.values())
            raise InputError(f"backend {name}", "no report has such a backend", remedy)
    return {key: names[key] for key in map(str.casefold, only or names)}


def _of_cell(key: CellKey, backend: str, earlier: _Earlier, new: Snapshot) -> Iterator[CellEvent]:
    is_same = earlier[-1][1].at(key).is_same(new.at(key))
    for topic in TOPICS:
        previous, old = earlier[-1]
        if topic.doubt(old, key):
            if topic.doubt(new, key):
                continue
            knowing = (each for each in reversed(earlier) if not topic.doubt(each[1], key))
            previous, old = next(knowing, ("", old))
        elif is_same:
            continue
        for event in events(topic, key, old, new):
            score = _score(new.at(key).cell) if event.kind == Kind.PASSES else ""
            yield CellEvent(key.suite, key.op, backend, previous, event, score)


def _of_backend(name: str, title: str, earlier: _Earlier, new: Snapshot) -> Iterator[CellEvent]:
    """Yields that a backend is new, or that a report no longer says something of all its cells."""
    key = CellKey("", OpKey("", ""), name)
    previous, old = earlier[-1]
    if name in new.backends and not any(name in each.backends for _, each in reversed(earlier)):
        event = Event(Move.FIRST_SEEN, Kind.BACKEND, detail="no earlier report has this backend")
        yield CellEvent("", key.op, title, "", event)
    elif name in old.backends:
        doubts = [] if old.doubt_of_tests(key) else [new.doubt_of_tests(key)]
        if name not in new.backends or (
            old.backends[name].registrations_read and not new.backends[name].registrations_read
        ):
            doubts.insert(0, new.doubt_of_kernels(key))
        for doubt in dict.fromkeys(filter(None, doubts)):
            event = Event(Move.UNCLEAR, Kind.BACKEND, doubt=doubt)
            yield CellEvent("", key.op, title, previous, event)


def _score(cell: Cell) -> str:
    if not cell.evidence:
        return ""
    return f"{state_name(cell.state)}, {cell.passed} of {cell.passed + cell.failed}"
