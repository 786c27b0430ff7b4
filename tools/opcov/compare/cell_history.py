"""What arrived in one cell between two releases, and what was lost."""

from collections.abc import Iterator, Mapping

from opcov.compare import passes, type_history
from opcov.compare.sides import Side, horizon, support
from opcov.compare.support import Support
from opcov.model import types, versions
from opcov.model.coverage import EVERY_OPSET, schema_starts_of
from opcov.model.history import Kind, Move, What
from opcov.model.reports import state_name
from opcov.model.versions import Span
from opcov.proto.report_pb2 import Cell


def is_present(cell: Cell) -> bool:
    """Tells whether a backend has an op, at any opset that the report is about."""
    return cell.registered or cell.behind


class Comparer:
    """Compares cells. The earlier one is None if no earlier report knew of it."""

    def __init__(self, spelling: types.Spelling, opsets: Mapping[str, int]) -> None:
        """Takes the opsets that the reports are for, by domain."""
        self._spelling, self._opsets = spelling, opsets

    def kernels(self, domain: str, was: Side | None, now: Side) -> Iterator[What]:
        """Yields the op, or else the versions, types and records that only one side has."""
        chosen = self._opsets.get(domain)
        within = (chosen, chosen) if chosen else EVERY_OPSET
        if not (was and is_present(was.cell)):
            if is_present(now.cell):
                yield self._op(Move.ARRIVED if was else Move.FIRST_SEEN, now, within)
            return
        if not is_present(now.cell):
            yield self._op(Move.LOST, was, within)
            return
        before, after = support(was, within, now), support(now, within, was)
        differs = not before.is_same(after)
        for move, ours, theirs in ((Move.LOST, was, now), (Move.ARRIVED, now, was)):
            for name in sorted(set(ours.cell.records) - set(theirs.cell.records)):
                yield What(move, Kind.RECORD, detail=name)
            if differs:
                seen = within if chosen else (0, horizon(ours, theirs))
                yield from self._only_in(move, ours, theirs, seen)
        if differs:
            yield from (What(Move.UNCLEAR, Kind.TYPE, detail=each) for each in before.doubts(after))
        yield from _fell_behind(was, now, before)

    def tests(self, domain: str, was: Side | None, now: Side) -> Iterator[What]:
        """Yields the passes that only one side has."""
        if not was:
            if now.cell.passed:
                yield What(Move.FIRST_SEEN, Kind.PASSES, detail=_score(now.cell))
            return
        for lost in passes.lost(was.cell, now.cell):
            if now.cell.evidence:
                yield What(Move.LOST, Kind.PASSES, detail=f"{lost}; now {_score(now.cell)}")
            else:
                yield What(Move.UNCLEAR, Kind.PASSES, detail="its tests are not in the report")
        if count := passes.gained(was.cell, now.cell):
            more = f"{count} passes" if count > 1 else "a pass"
            # The earlier host could not run some cases, which may have passed all along.
            move = Move.FIRST_SEEN if was.cell.unavailable > now.cell.unavailable else Move.ARRIVED
            yield What(move, Kind.PASSES, detail=f"{more}; now {_score(now.cell)}")

    def _op(self, move: Move, side: Side, within: Span) -> What:
        taken = support(side, within).opsets_by_type(self._spelling)
        spans = list(map(versions.to_span, side.cell.versions))
        return What(move, Kind.OP, spans, sorted(map(self._spelling.unwrap, taken)))

    def _only_in(self, move: Move, ours: Side, theirs: Side, within: Span) -> Iterator[What]:
        # Each side is read with the other's schemas, so a kernel for a new schema is a new version.
        own, other = support(ours, within, theirs), support(theirs, within, ours)
        if spans := own.versions_not_in(other):
            yield What(move, Kind.VERSION, spans)
        for what in type_history.only_in(move, own, other, theirs.row.schemas, self._spelling):
            yield what if ours.cell.versions else what._replace(versions=())


def _fell_behind(was: Side, now: Side, before: Support) -> Iterator[What]:
    if now.cell.behind and not was.cell.behind:
        old, new = (max(schema_starts_of(side.row), default=0) for side in (was, now))
        is_lost = new <= horizon(was, now) and versions.contains(before.spans, new)
        if 0 < old < new and not is_lost:
            yield What(Move.FELL_BEHIND, Kind.OP, [(new, versions.OPEN)])


def _score(cell: Cell) -> str:
    return f"{state_name(cell.state)}, {cell.passed} of {cell.passed + cell.failed}"
