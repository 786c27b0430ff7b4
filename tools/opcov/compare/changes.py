"""The cells that differ between two reports, for the diff and the ratchet."""

from collections.abc import Iterator

from opcov.compare import combinations, first_release
from opcov.compare.events import TOPICS, events
from opcov.compare.snapshot import ABSENT, CellInRow, CellKey, Snapshot, snapshots
from opcov.model.changes import Change
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Backend, Report


def changes(old_report: Report, new_report: Report) -> list[Change]:
    """Returns every cell that differs, in the order of its op and backend."""
    old, new = snapshots({"before": old_report, "after": new_report})
    found = []
    for key in sorted(old.cells.keys() | new.cells.keys()):
        was, now = old.at(key), new.at(key)
        if was.is_same(now):
            continue
        happened = [event for topic in TOPICS for event in events(topic, key, old, new)]
        remarks = list(_remarks(key, old, new))
        if happened or remarks or _summary(was) != _summary(now):
            before, after = (None if each is ABSENT else each.cell for each in (was, now))
            backend = now.cell.backend or was.cell.backend
            lowers = _lowers(was, now, old.backend(key))
            found.append(
                Change(key.op, key.suite, backend, before, after, happened, remarks, lowers)
            )
    return found


def _remarks(key: CellKey, old: Snapshot, new: Snapshot) -> Iterator[str]:
    was, now = old.at(key), new.at(key)
    if key.backend in new.unavailable or now.cell.unavailable > was.cell.unavailable:
        yield "this host cannot run some of its tests"
    if wrong := combinations.newly_wrong(was.cell, now.cell):
        yield wrong
    if heirs := first_release.heirs(key, new):
        yield f"it now counts for {', '.join(heirs)}"
    if was.counted and not (now.counted or now is ABSENT or was.has_op or was.cell.passed):
        yield "waived" if now.cell.state == report_pb2.WAIVED else "no longer declared"


def _lowers(was: CellInRow, now: CellInRow, totals: Backend) -> bool:
    """Tells whether a change makes any percentage of a backend smaller, given its old totals."""
    for part, before, after in (
        (totals.registered, was.cell.registered, now.cell.registered),
        (totals.claimed, *(each.cell.state == report_pb2.CLAIMED for each in (was, now))),
        (totals.passing, *(each.cell.state == report_pb2.PASSING for each in (was, now))),
    ):
        new_part = part - (before and was.counted) + (after and now.counted)
        new_whole = totals.counted - was.counted + now.counted
        if new_part * totals.counted < part * new_whole:
            return True
    return now.cell.verified.verified < was.cell.verified.verified


def _summary(found: CellInRow) -> tuple[int, ...]:
    cell = found.cell
    return cell.state, cell.passed, cell.failed, cell.skipped, cell.behind, found.counted
