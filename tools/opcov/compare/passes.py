"""The passes that one cell has and another lacks."""

import collections
from collections.abc import Iterator, Sequence
from typing import Any

from opcov.model import cases
from opcov.model.errors import some_of
from opcov.proto.report_pb2 import Cell

_NAMES_SHOWN = 3


def lost(was: Cell, now: Cell, gap: str = "") -> Iterator[str]:
    """Describes the passes that are now failures, skips or flaky.

    One that was deleted is not lost, unless the new results have a gap that it may be in.
    """
    if not was.passed:
        return
    if ids := _turned(was, now):
        names = _names(now, ids)
        yield f"the pass of {some_of(names[:_NAMES_SHOWN], len(names))}" if names else "a pass"
    elif was.indirect and now.failed:
        return  # The op has cases of its own now, which are new.
    elif not (now.passed or now.unavailable):
        yield "every pass" if was.passed > 1 else "its only pass"
    elif count := _turned_by_counts(was, now):
        yield f"{count} passes" if count > 1 else "a pass"
    elif _turned_flaky_by_counts(was, now):
        yield "a steady pass, which now needs a retry"
    elif gap and (now.passed < was.passed or _ids(was.passed_ids) - _ids(now.passed_ids)):
        yield f"a pass, as {gap}"


def together(cells: Sequence[Cell]) -> Cell:
    """Returns a cell with the counts of several."""
    fields = "passed", "failed", "flaky", "skipped", "unavailable"
    counts: dict[str, Any] = {name: sum(getattr(each, name) for each in cells) for name in fields}
    return Cell(**counts)


def gained(was: Cell, now: Cell) -> int:
    """Returns how many more cases pass. To delete or to skip a failing one gains nothing."""
    if was.indirect != now.indirect and was.passed:
        return 0
    mended = _ids(was.unpassed_ids) - _ids(now.unpassed_ids)
    mended &= _ids(now.passed_ids) - _ids(was.passed_ids)
    return max(now.passed - was.passed, _steady(now) - _steady(was), bool(mended))


def _turned(was: Cell, now: Cell) -> set[int]:
    """Returns the ids that pass less often, and fail, are skipped or are retried more often."""
    if was.passed_ids == now.passed_ids:
        return set()
    before, after = _ids(was.passed_ids), _ids(now.passed_ids)
    unpassed, passed = _ids(now.unpassed_ids) - _ids(was.unpassed_ids), after - before
    return {
        each & ~cases.FLAKY_BIT
        for each in before - after
        if each & ~cases.FLAKY_BIT in unpassed or each | cases.FLAKY_BIT in passed
    }


def _turned_by_counts(was: Cell, now: Cell) -> int:
    """A report of the first release has no ids."""
    if was.passed_ids and (now.passed_ids or now.unavailable):
        return 0
    return max(0, min(was.passed - now.passed, _unpassed(now) - _unpassed(was)))


def _turned_flaky_by_counts(was: Cell, now: Cell) -> bool:
    """Ids do not tell if one report has a target's verdict, and the other its cases."""
    if was.passed_ids and was.evidence == now.evidence:
        return False
    return now.flaky > was.flaky and (_steady(now) < _steady(was) or not (was.failed or was.flaky))


def _names(cell: Cell, ids: set[int]) -> list[str]:
    """Returns the cases that have these ids, as far as the cell names them."""
    found = []
    for run in cell.tests:
        for case in run.cases:
            names = case.name, cases.whole_name(case.group, case.name)
            if case.name and not ids.isdisjoint(map(cases.case_id, names)):
                found.append(case.name)
        if cases.case_id(run.label) in ids:
            found.append(run.label)
    return list(dict.fromkeys(found))


def _ids(data: bytes) -> collections.Counter[int]:
    return collections.Counter(cases.unpack_ids(data))


def _steady(cell: Cell) -> int:
    return cell.passed - cell.flaky


def _unpassed(cell: Cell) -> int:
    return cell.failed + cell.skipped - cell.unavailable
