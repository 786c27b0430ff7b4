"""What was gained and lost between two reports. One gain never hides one loss."""

from collections.abc import Iterator

from opcov.compare import passes
from opcov.compare.first_release import Moves
from opcov.compare.sides import ABSENT, Key, Side, horizon, sides, support
from opcov.model import types, versions
from opcov.model.changes import Change
from opcov.model.conventions import joined
from opcov.model.errors import InputError
from opcov.model.reports import chosen_opsets
from opcov.model.versions import OPEN, Span
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Conventions
from opcov.proto.report_pb2 import Backend, Report, Row


def changes(old: Report, new: Report) -> list[Change]:
    """Returns every cell that differs, in the order of its op and backend."""
    conventions = joined((old.conventions, new.conventions))
    if chosen_opsets(old, conventions) != chosen_opsets(new, conventions):
        raise InputError(
            "opcov",
            "the two reports are for different opsets, so they cannot be compared",
            "Make both with the same --opset, or update the baseline.",
        )
    comparison = _Comparison(old, new, conventions)
    return [change for key in comparison.cells if (change := comparison.of(key))]


class _Comparison:
    def __init__(self, old: Report, new: Report, conventions: Conventions) -> None:
        self._spelling, self._opsets = types.Spelling(conventions), chosen_opsets(old, conventions)
        self._before, self._after = sides(old, conventions), sides(new, conventions)
        self._totals = {backend.name.casefold(): backend for backend in old.backends}
        self._rows_after = {key[:2] for key in self._after}
        columns = {backend.name.casefold() for backend in new.backends}
        self._unavailable = {name.casefold() for name in new.unavailable_backends} - columns
        self._gaps = {
            name: min(set(each.gaps) - set(self._totals.get(name, each).gaps), default="")
            for each in new.backends
            for name in [each.name.casefold()]
        }
        self._moves = Moves(old, new, self._after)
        self.cells = sorted(self._before.keys() | self._after.keys())

    def of(self, key: Key) -> Change | None:
        suite, op, backend = key
        was, now = self._before.get(key, ABSENT), self._after.get(key, ABSENT)
        if (
            was.cell == now.cell
            and was.counted == now.counted
            and was.row.schemas == now.row.schemas
        ):
            return None
        change = Change(
            op=op,
            suite=suite,
            backend=now.cell.backend or was.cell.backend,
            before=was.cell if was is not ABSENT else None,
            after=now.cell if now is not ABSENT else None,
            lost=[],
            gained=[],
            remarks=[],
            lowers=_lowers(was, now, self._totals.get(backend, Backend())),
        )
        if backend in self._unavailable or now.cell.unavailable > was.cell.unavailable:
            change.remarks.append("this host cannot run some of its tests")
        # A row of tests that is gone was deleted.
        is_deleted = was.row.kind == Row.TEST and key[:2] not in self._rows_after
        if heirs := self._moves.heirs(key):
            change.remarks.append(f"it now counts for {', '.join(heirs)}")
        elif not (is_deleted or backend in self._unavailable or self._moves.was_misread(key)):
            self._compare(key, was, now, change)
        said = change.lost or change.gained or change.remarks
        return change if said or _summary(was) != _summary(now) else None

    def _compare(self, key: Key, was: Side, now: Side, change: Change) -> None:
        chosen = self._opsets.get(key[1].domain)
        change.lost.extend(self._only_in(was, now, chosen))
        change.gained.extend(self._only_in(now, was, chosen))
        if was.cell.registrations and now.cell.registrations:
            before, after = (support(side, (0, OPEN)) for side in (was, now))
            change.remarks.extend(before.doubts(after))
        if was.cell.state != report_pb2.WAIVED:
            tested = now.cell if was.cell.passed_ids else self._moves.on_all_devices(key, now.cell)
            change.lost.extend(passes.lost(was.cell, tested, self._gaps.get(key[2], "")))
        is_aside = was is ABSENT and now.row.kind == Row.TEST and not now.counted
        if not is_aside and (more := passes.gained(was.cell, now.cell)):
            change.gained.append(f"{more} passes" if more > 1 else "a pass")
        if was.counted and not now.counted and now is not ABSENT:
            is_waived = now.cell.state == report_pb2.WAIVED
            if not (was.cell.registered or was.cell.behind or was.cell.passed):
                change.remarks.append("waived" if is_waived else "no longer declared")
            elif is_waived or was.row.kind != Row.TEST:
                change.lost.append("its count, by a waiver" if is_waived else "its declaration")
        if not now.counted and now.row.kind != Row.TEST and was.counted:
            change.gained.clear()

    def _only_in(self, ours: Side, theirs: Side, chosen: int | None) -> Iterator[str]:
        """Describes the versions, types and records that one side has and the other lacks."""
        if records := sorted(set(ours.cell.records) - set(theirs.cell.records)):
            yield f"records {', '.join(records)}"
        if not ours.cell.registrations:
            return
        within = (chosen, chosen) if chosen else (0, horizon(ours, theirs))
        own, other = support(ours, within, theirs), support(theirs, within)
        if spans := own.versions_not_in(other):
            named = ours.cell.versions or other.spans
            yield f"versions {_spell(spans, within)}" if named else "its registration"
        for combinations, spans in own.types_not_in(other, self._spelling):
            where = "" if spans == own.spans else f" at {_spell(spans, within)}"
            yield f"types {types.spell(combinations)}{where}"


def _lowers(was: Side, now: Side, totals: Backend) -> bool:
    """Tells whether a change makes either percentage of a backend smaller, given its old totals."""
    for part, before, after in (
        (totals.registered, was.cell.registered, now.cell.registered),
        (totals.passing, *(side.cell.state == report_pb2.PASSING for side in (was, now))),
    ):
        new_part = part - (before and was.counted) + (after and now.counted)
        new_whole = totals.counted - was.counted + now.counted
        if new_part * totals.counted < part * new_whole:
            return True
    return False


def _summary(side: Side) -> tuple[int, ...]:
    cell = side.cell
    return cell.state, cell.passed, cell.failed, cell.skipped, cell.behind, side.counted


def _spell(spans: list[Span], within: Span) -> str:
    """A range that reaches the newest opset reads as open, as it does in a report."""
    newest = within[1] if within[0] != within[1] else None
    return versions.spell((start, OPEN if end == newest else end) for start, end in spans)
