"""The passes that a cell has in only one of two reports.

A cell knows its cases by short hashes of their names, its ids. Where a report has none, as those
of the first release, the counts decide.
"""

from collections import Counter
from collections.abc import Iterator

from opcov.compare import first_release
from opcov.compare.snapshot import CellKey, Snapshot
from opcov.model import axes, cases
from opcov.model.changes import Event, Kind, Move
from opcov.model.coverage import is_only_claimed
from opcov.model.errors import some_of
from opcov.model.reports import less_probes
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Cell, Row

_NAMES_SHOWN = 3
_MAY_BE_RENAMED = "a pass: a case that passed is gone, and one that does not may be its new name"


def events(key: CellKey, old: Snapshot, new: Snapshot) -> Iterator[Event]:
    """Yields the passes that were lost, and those that were gained."""
    was, now = less_probes(old.at(key).cell), less_probes(new.at(key).cell)
    # Cases of several ops no longer vouch for an op once its own probes pass or fail.
    is_replaced = was.indirect and bool(now.probes.passed or now.probes.failed)
    if was.passed and was.state != report_pb2.WAIVED and not is_replaced:
        yield from _losses(key, old, new)
    if count := _gained(was, now):
        # A case that the old run did not reach may have passed all along.
        was_unrun = was.unavailable > now.unavailable or old.gaps(key) - new.gaps(key)
        move = Move.FIRST_SEEN if was_unrun else Move.ARRIVED
        yield Event(move, Kind.PASSES, detail=_some_passes(count))


def _losses(key: CellKey, old: Snapshot, new: Snapshot) -> Iterator[Event]:
    was, now, gaps = less_probes(old.at(key).cell), less_probes(new.at(key).cell), new.gaps(key)
    if not (was.passed_ids or now.HasField("probes")):
        now = first_release.on_all_devices(key, old, new)
    more_unplaced = new.backend(key).unplaced_failures - old.backend(key).unplaced_failures
    is_deleted_row = old.at(key).row.kind == Row.TEST and (key.suite, key.op) not in new.rows
    if is_deleted_row and not (gaps or new.doubt_of_tests(key)):
        if new.failing_rows[key.suite, key.backend] > old.failing_rows[key.suite, key.backend]:
            yield Event(Move.LOST, Kind.PASSES, detail=_MAY_BE_RENAMED)
    elif lost := _stopped_passing(was, now):
        if gaps and not (now.failed or now.flaky):
            yield Event(Move.UNCLEAR, Kind.PASSES, detail=lost, doubt=min(gaps))
        else:
            yield Event(Move.LOST, Kind.PASSES, detail=lost)
    elif now.passed < was.passed and more_unplaced > 0:
        yield Event(Move.LOST, Kind.PASSES, detail=_MAY_BE_RENAMED)
    elif _is_now_only_claimed(key, old, new):
        yield Event(Move.LOST, Kind.PASSES, detail="an observed pass, which is now only claimed")
    elif lost := _no_longer_observed(was, now):
        if now.unreported:
            yield Event(Move.LOST, Kind.PASSES, detail=f"{lost}, which the results now lack")
        else:
            doubt = "the report has no results for this backend"
            yield Event(Move.UNCLEAR, Kind.PASSES, detail=lost, doubt=doubt)
    elif gaps and was.indirect == now.indirect:
        # A case that is absent from a whole run was deleted. This run may not have reached it.
        is_fewer = now.passed + now.unavailable < was.passed + min(was.unavailable, now.unavailable)
        if is_fewer or (gaps - old.gaps(key) and _gone(was, now)):
            yield Event(Move.UNCLEAR, Kind.PASSES, detail="a pass", doubt=min(gaps))


def _stopped_passing(was: Cell, now: Cell) -> str:
    """Describes the passes that are now failures, skips or flaky, if there are any."""
    if ids := _turned(was, now):
        return _passes_of(now, ids, "pass") or "a pass"
    if was.indirect and now.failed:
        return ""  # The op has cases of its own now, which are new.
    if not (now.passed or now.unavailable):
        return "every pass" if was.passed > 1 else "its only pass"
    turned = min(was.passed - now.passed, _unpassed(now) - _unpassed(was))
    if not (was.passed_ids and (now.passed_ids or now.unavailable)):
        if turned > 0:
            return _some_passes(turned)
    elif _gone(was, now) and (turned > 0 or _has_new_failures(was, now)):
        return _MAY_BE_RENAMED
    return "a steady pass, which now needs a retry" if _is_flakier_by_counts(was, now) else ""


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


def _gone(was: Cell, now: Cell) -> bool:
    """Tells whether a case that passed is absent, other than those that this host cannot run."""
    if was.passed_ids == now.passed_ids:
        return False
    absent = _cases(was.passed_ids) - _cases(now.passed_ids)
    return absent.total() > max(0, now.unavailable - was.unavailable)


def _has_new_failures(was: Cell, now: Cell) -> bool:
    """Tells whether more cases fail under new names than the old failures can account for."""
    if was.evidence != now.evidence:
        return False  # A list names targets, and results name the cases in them.
    is_any_new = bool(now.failed and _ids(now.unpassed_ids) - _ids(was.unpassed_ids))
    return is_any_new and now.failed > was.failed - _mended(was, now)


def _is_flakier_by_counts(was: Cell, now: Cell) -> bool:
    """Ids do not tell if one report has a target's verdict, and the other its cases."""
    if was.passed_ids and was.evidence == now.evidence:
        return False
    return now.flaky > was.flaky and (_steady(now) < _steady(was) or not (was.failed or was.flaky))


def _no_longer_observed(was: Cell, now: Cell) -> str:
    """Describes the passes that results showed, and that now only a list expects."""
    knows_which = was.evidence == report_pb2.OBSERVED or was.HasField("unreported_ids")
    if now.unreported_ids and knows_which:
        observed = _cases(was.passed_ids) - _cases(was.unreported_ids)
        unreported = _cases(now.unreported_ids) - _cases(was.unreported_ids)
        if was.evidence != report_pb2.EXPECTED and (ids := set(observed & unreported)):
            return _passes_of(now, ids, "observed pass") or "an observed pass"
    (_, expected_before), (expected_now, _) = _only_expected(was), _only_expected(now)
    fewer_observed = (was.passed - expected_before) - (now.passed - expected_now)
    is_any_new = expected_now > expected_before or now.evidence == report_pb2.EXPECTED
    return "an observed pass" if fewer_observed > 0 and is_any_new and now.passed else ""


def _is_now_only_claimed(key: CellKey, old: Snapshot, new: Snapshot) -> bool:
    was, now = less_probes(old.at(key).cell), less_probes(new.at(key).cell)
    if not (was.passed_ids and now.passed) or was.evidence == report_pb2.EXPECTED:
        return False
    before, after = old.backend(key), new.backend(key)
    return is_only_claimed(now, after) and not is_only_claimed(was, before)


def _only_expected(cell: Cell) -> tuple[int, int]:
    """Returns the fewest and the most of a cell's passes that no result may show."""
    if cell.evidence == report_pb2.EXPECTED:
        return cell.passed, cell.passed
    if cell.evidence != report_pb2.MIXED:
        return 0, 0
    if cell.HasField("unreported_ids") and not cell.unreported_ids:
        return 0, 0
    if cell.unreported:
        fewest = max(cell.unreported - cell.failed, 1 if cell.unreported_ids else 0)
        return fewest, min(cell.unreported, cell.passed)
    # Older baselines lack the count. Some case was observed, and may be one that did not pass.
    return 0, cell.passed if cell.failed or cell.skipped else cell.passed - 1


def _gained(was: Cell, now: Cell) -> int:
    """Returns how many more cases pass. To delete or to skip a failing one gains nothing."""
    if was.indirect != now.indirect and was.passed:
        return 0
    return max(now.passed - was.passed, _steady(now) - _steady(was), min(_mended(was, now), 1))


def _mended(was: Cell, now: Cell) -> int:
    if was.unpassed_ids == now.unpassed_ids:
        return 0
    no_longer_unpassed = _ids(was.unpassed_ids) - _ids(now.unpassed_ids)
    return (no_longer_unpassed & (_ids(now.passed_ids) - _ids(was.passed_ids))).total()


def _passes_of(cell: Cell, ids: set[int], noun: str) -> str:
    names = _names(cell, ids)
    return f"the {noun} of {some_of(names[:_NAMES_SHOWN], len(names))}" if names else ""


def _names(cell: Cell, ids: set[int]) -> list[str]:
    """Returns the cases that have these ids, as far as the cell names them."""
    found: list[str] = []
    for run in cell.tests:
        for case in run.cases:
            # Claims, and the cases of older reports, do not state their ids.
            hashed = map(cases.case_id, (case.name, cases.whole_name(case.group, case.name)))
            if not ids.isdisjoint([case.id] if case.HasField("id") else hashed):
                name = " ".join(filter(None, [case.name, *axes.spell(sorted(case.axes.items()))]))
                found += filter(None, [name])
        if cases.case_id(run.label) in ids:
            found.append(run.label)
    return list(dict.fromkeys(found))


def _some_passes(count: int) -> str:
    return f"{count} passes" if count > 1 else "a pass"


def _ids(data: bytes) -> Counter[int]:
    return Counter(cases.unpack_ids(data))


def _cases(data: bytes) -> Counter[int]:
    """Returns ids that are the same whether or not a case needed a retry."""
    return Counter(each & ~cases.FLAKY_BIT for each in cases.unpack_ids(data))


def _steady(cell: Cell) -> int:
    return cell.passed - cell.flaky


def _unpassed(cell: Cell) -> int:
    return cell.failed + cell.skipped - cell.unavailable
