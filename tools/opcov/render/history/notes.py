"""A history's events in plain words: by release, and by op."""

import collections
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from opcov.model import versions
from opcov.model.changes import CellEvent, History, Kind, Move, Release
from opcov.model.ops import OpKey, spell_op
from opcov.render.words import listing, plural, several

# The heading of each section, in order, and what a summary says of its ops.
_SECTIONS = {
    "Lost": "lost something",
    "New ops": "arrived",
    "New versions": "gained versions",
    "New types": "gained types",
    "New passes": "gained passes",
    "New records": "gained records",
    "In more builds": "came to more builds",
    "Now counted": "came to count",
    "First seen": "may have gained something",
    "Fell behind": "fell behind a new schema",
    "Unclear": "may have lost something",
}
_ARRIVALS = {
    Kind.OP: "New ops",
    Kind.VERSION: "New versions",
    Kind.TYPE: "New types",
    Kind.COMBINATION: "New types",
    Kind.PASSES: "New passes",
    Kind.RECORD: "New records",
    Kind.CONDITION: "In more builds",
    Kind.COUNT: "Now counted",
}


class Line(NamedTuple):
    """What happened to one cell in one release, in one way, and a phrase for each thing.

    Attributes:
        words: What a search finds it by besides its op: its types, and whether it is a loss.
    """

    op: str
    backend: str
    move: Move
    phrases: list[str]
    key: OpKey
    words: set[str]


class ReleaseNotes(NamedTuple):
    """A release's name, a few sentences on it, and the lines under each heading."""

    release: str
    summary: str
    sections: dict[str, list[Line]]


class Story(NamedTuple):
    """One cell: when the backend got the op, in a few words, and each line after its release."""

    since: str
    lines: list[tuple[str, Line]]


def by_release(history: History) -> list[ReleaseNotes]:
    """Returns the notes of each release but the first, the newest first."""
    return [_notes(history, *pair) for pair in itertools.pairwise(history.releases)][::-1]


def by_op(history: History) -> dict[str, dict[str, Story]]:
    """Returns the story of each cell that has one, by op and backend."""
    lines: dict[tuple[str, str], list[tuple[str, Line]]] = collections.defaultdict(list)
    since: dict[tuple[str, str], dict[Kind, str]] = collections.defaultdict(dict)
    order, before = {}, ""
    for release in history.releases:
        events = _of_cells(release)
        for line in _lines(history, events, before):
            lines[line.op, line.backend].append((release.name, line))
        for each in events:
            op = _row_name(history, each)
            order[op] = each.suite, op != each.op.name, op
            _update(since[op, each.backend], each, release.name)
        before = release.name
    found: dict[str, dict[str, Story]] = {op: {} for op in sorted(order, key=order.__getitem__)}
    for (op, backend), own in lines.items():
        said = since[op, backend]
        found[op][backend] = Story(said.get(Kind.OP) or said.get(Kind.PASSES, ""), own)
    return found


def when(release: str, move: Move) -> str:
    """What is first seen in a release may have been there before."""
    return f"{release} or earlier" if move == Move.FIRST_SEEN else release


def _of_cells(release: Release) -> list[CellEvent]:
    """Returns the events of cells, less those that only repeat a doubt of their whole backend."""
    wholes = (each for each in release.events if each.event.kind == Kind.BACKEND)
    told = {(each.backend, each.event.doubt) for each in wholes if each.event.doubt}
    cells = (each for each in release.events if each.event.kind != Kind.BACKEND)
    return [each for each in cells if (each.backend, each.event.doubt) not in told]


def _update(since: dict[Kind, str], found: CellEvent, release: str) -> None:
    """Keeps when a cell last got or lost its op, and when it first had a pass."""
    move, kind = found.event.move, found.event.kind
    if move in (Move.ARRIVED, Move.FIRST_SEEN):
        if kind == Kind.OP:
            since[kind] = when(release, move)
        elif kind == Kind.PASSES:
            since.setdefault(kind, f"first pass in {when(release, move)}")
    elif move == Move.LOST and kind == Kind.OP and kind in since:
        since[kind] += f"; lost in {release}"


def _notes(history: History, previous: Release, release: Release) -> ReleaseNotes:
    wholes = (each for each in release.events if each.event.kind == Kind.BACKEND)
    sentences = [f"{each.backend}: {each.detail}." for each in wholes]
    grouped = {heading: list[CellEvent]() for heading in _SECTIONS}
    for each in _of_cells(release):
        move, kind = each.event.move, each.event.kind
        grouped[_ARRIVALS[kind] if move == Move.ARRIVED else move.value.capitalize()].append(each)
    sections = {
        heading: list(_lines(history, events, previous.name))
        for heading, events in grouped.items()
        if events
    }
    counts = [
        f"{plural(len({line.op for line in lines}), 'op')} {_SECTIONS[heading]}"
        for heading, lines in sections.items()
    ]
    counted = listing(counts) or "nothing is known to have arrived or been lost"
    summary = " ".join([f"Since {previous.name}: {counted}.", *sentences])
    return ReleaseNotes(release.name, summary, sections)


def _lines(history: History, events: Iterable[CellEvent], before: str) -> Iterator[Line]:
    """Joins events by cell and by move. `before` is the release before theirs."""
    cells: dict[tuple[str, str, Move, str], list[CellEvent]] = {}
    for each in events:
        key = _row_name(history, each), each.backend, each.event.move, each.previous
        cells.setdefault(key, []).append(each)
    for (op, backend, move, previous), own in cells.items():
        phrases = list(_phrases(own))
        if previous not in ("", before):
            phrases.append(f"compared with {previous}, the last report that says")
        types = " ".join(name for each in own for name in each.event.types).lower()
        words = {*re.findall(r"\b\w+\b(?![(=])", types), *["lost"] * (move == Move.LOST)}
        yield Line(op, backend, move, phrases, OpKey(own[0].op.domain, own[0].op.name), words)


def _row_name(history: History, found: CellEvent) -> str:
    op = spell_op(found.op, history.conventions)
    return f"{found.suite}: {op}" if found.suite else op


def _phrases(events: Iterable[CellEvent]) -> Iterator[str]:
    alike: dict[tuple[Kind, str], list[CellEvent]] = {}
    for each in events:
        alike.setdefault((each.event.kind, versions.spell(each.event.versions)), []).append(each)
    for (kind, opsets), group in alike.items():
        at = f" at {opsets}" if opsets else ""
        details = [each.detail for each in group if each.detail]
        types = [name for each in group for name in each.event.types]
        if kind == Kind.RECORD:
            yield _named(kind, details, ", ")
        elif details:
            yield from details
        elif group[0].event.move == Move.FELL_BEHIND:
            yield f"no kernel{at}"
        elif kind == Kind.OP:
            yield f"the op{at}, on {', '.join(types)}" if types else f"the op{at}"
        elif kind == Kind.VERSION:
            yield f"{'version' if opsets.isdigit() else 'versions'} {opsets}"
        else:
            yield _named(kind, types, ", " if kind == Kind.TYPE else "; ") + at


def _named(kind: Kind, names: list[str], separator: str) -> str:
    return f"{several(kind.value) if len(names) > 1 else kind.value} {separator.join(names)}"
