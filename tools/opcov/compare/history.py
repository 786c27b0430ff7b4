"""Follows every cell along a series of reports.

A report that does not know of a cell says nothing of it: the cell is compared with the last report
that did. So a release with no test results loses no pass.
"""

import collections
from collections.abc import Callable, Collection, Iterator, Mapping

from opcov.compare.cell_history import Comparer, is_present
from opcov.compare.sides import ABSENT, Side, sides
from opcov.model import coverage, types
from opcov.model.conventions import joined
from opcov.model.errors import InputError, choose_among
from opcov.model.history import Event, History, Kind, Move, Release, What
from opcov.model.ops import OpKey
from opcov.model.reports import chosen_opsets
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Conventions
from opcov.proto.report_pb2 import Backend, Report, Row

# One backend's cells, by suite and op.
_RowKey = tuple[str, OpKey]
_Column = Mapping[_RowKey, Side]
_Compare = Callable[[str, Side | None, Side], Iterator[What]]


def history(reports: Mapping[str, Report], only: Collection[str] = ()) -> History:
    """Returns what happened in each release.

    Args:
        reports: Each release's report, the oldest first.
        only: The backends to follow, in order. By default, all.
    """
    conventions = joined(report.conventions for report in reports.values())
    comparer = Comparer(types.Spelling(conventions), _opsets(reports, conventions))
    names = _backends(reports, only)
    followers = {key: _Follower(name, comparer) for key, name in names.items()}
    releases: list[Release] = []
    before: dict[str, Backend] = {}
    for name, report in reports.items():
        columns: dict[str, dict[_RowKey, Side]] = collections.defaultdict(dict)
        for (suite, op, key), side in sides(report, conventions).items():
            columns[key][suite, op] = side
        here = {each.name.casefold(): each for each in report.backends}
        here = {key: backend for key, backend in here.items() if key in names}
        events = [event for key in before if key not in here for event in followers[key].leave()]
        for key, backend in here.items():
            complete = _is_complete(report, backend, columns[key])
            events += followers[key].step(name, backend, columns[key], complete=complete)
        events.sort(key=lambda event: (event.suite, event.op, event.backend))
        releases.append(Release(name, report, events))
        before = here
    return History(releases, names, conventions)


def _opsets(reports: Mapping[str, Report], conventions: Conventions) -> dict[str, int]:
    (first, opsets), *others = ((n, chosen_opsets(r, conventions)) for n, r in reports.items())
    for name, own in others:
        if own != opsets:
            raise InputError(
                "opcov history",
                f"the reports of {first} and {name} are for different opsets, so they cannot be "
                "compared",
                "Make them all with the same --opset, or with none.",
            )
    return opsets


def _backends(reports: Mapping[str, Report], only: Collection[str]) -> dict[str, str]:
    """The last report's spelling of a name stands."""
    names = {b.name.casefold(): b.name for report in reports.values() for b in report.backends}
    for name in only:
        if name.casefold() not in names:
            remedy = choose_among(name, names.values())
            raise InputError(f"backend {name}", "no report has such a backend", remedy)
    return {key: names[key] for key in map(str.casefold, only or names)}


def _is_complete(report: Report, backend: Backend, column: _Column) -> bool:
    """A baseline does not keep why a backend is incomplete, but its unknown cells show it."""
    return coverage.is_complete(backend) and not (
        report.baseline
        and any(
            cell.state == report_pb2.UNKNOWN and not cell.function and row.kind != Row.TEST
            for row, cell, *_ in column.values()
        )
    )


class _Memory:
    """One backend's kernels, or its tests, as the last report that knew of each had them."""

    def __init__(self, backend: str, compare: _Compare) -> None:
        self._backend, self._compare = backend, compare
        self._known: dict[_RowKey, tuple[str, Side]] = {}
        self._last_complete = ""

    def step(
        self, release: str, column: _Column, known: Collection[_RowKey], *, complete: bool
    ) -> Iterator[Event]:
        """Yields what happened in a release.

        Args:
            release: Its name.
            column: Its cells.
            known: Those that have anything to compare.
            complete: The others are known to have nothing.
        """
        nothing = self._last_complete, ABSENT if self._last_complete else None
        for suite, op in {*known, *(self._known if complete else ())}:
            previous, was = self._known.pop((suite, op), nothing)
            for what in self._compare(op.domain, was, column.get((suite, op), ABSENT)):
                yield Event(suite, op, self._backend, previous, what)
        self._known.update((key, (release, column[key])) for key in known)
        if complete:
            self._last_complete = release


class _Follower:
    """Follows one backend."""

    def __init__(self, name: str, comparer: Comparer) -> None:
        self._name = name
        self._kernels = _Memory(name, comparer.kernels)
        self._tests = _Memory(name, comparer.tests)
        # Of the last report that had the backend.
        self._release = ""
        self._present: set[_RowKey] = set()
        self._had_kernels = self._had_tests = False
        self._gaps: set[str] = set()

    def step(
        self, release: str, backend: Backend, column: _Column, *, complete: bool
    ) -> Iterator[Event]:
        """Yields what happened in a release that has the backend."""
        if not self._release:
            yield self._event(Move.FIRST_SEEN, "no earlier report has this backend")
        named = {k for k, side in column.items() if side.cell.registrations or side.cell.records}
        yield from self._kernels.step(release, column, named, complete=complete)
        if self._had_kernels and not backend.registrations_read:
            yield self._event(Move.UNCLEAR, "the report does not say what is registered")
        elif not complete:
            unseen = What(Move.UNCLEAR, Kind.OP, detail="no kernel was found, in a partial input")
            for key in self._present - named:
                yield Event(*key, self._name, self._release, unseen)

        tested = {key for key, side in column.items() if side.cell.evidence}
        for event in self._tests.step(release, column, tested, complete=bool(tested)):
            yield self._allowing_for_gaps(event, column, set(backend.gaps))
        if self._had_tests and not tested:
            yield self._event(Move.UNCLEAR, "the report has no tests for this backend")

        self._release = release
        self._present = {key for key in named if is_present(column[key].cell)}
        self._had_kernels, self._had_tests = backend.registrations_read, bool(tested)
        if tested:
            self._gaps = set(backend.gaps)

    def leave(self) -> Iterator[Event]:
        """Yields what there is to say of a release that no longer has the backend."""
        yield self._event(Move.UNCLEAR, "the report does not have this backend")

    def _allowing_for_gaps(self, event: Event, column: _Column, gaps: set[str]) -> Event:
        """A case that an interrupted run did not reach may have passed, had it run."""
        move, cell = event.what.move, column.get((event.suite, event.op), ABSENT).cell
        if move == Move.ARRIVED and self._gaps - gaps:
            move = Move.FIRST_SEEN
        elif move == Move.LOST and gaps and not (cell.failed or cell.flaky):
            move = Move.UNCLEAR
        return event._replace(what=event.what._replace(move=move))

    def _event(self, move: Move, detail: str) -> Event:
        what = What(move, Kind.BACKEND, detail=detail)
        return Event("", OpKey("", ""), self._name, self._release, what)
