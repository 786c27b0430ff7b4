"""What arrived in one cell between two releases, and what was lost."""

from collections.abc import Iterator, Mapping

from opcov.compare import passes
from opcov.compare.sides import Side, horizon, support
from opcov.compare.support import Support
from opcov.model import types, versions
from opcov.model.coverage import EVERY_OPSET
from opcov.model.history import Kind, Move, What
from opcov.model.reports import state_name
from opcov.model.versions import Span
from opcov.proto.facts_pb2 import TypeCombination, TypeSet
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
        for move, ours, theirs in ((Move.LOST, was, now), (Move.ARRIVED, now, was)):
            for name in sorted(set(ours.cell.records) - set(theirs.cell.records)):
                yield What(move, Kind.RECORD, detail=name)
            yield from self._only_in(
                move, ours, theirs, within if chosen else (0, horizon(ours, theirs))
            )
        before, after = support(was, within, now), support(now, within, was)
        yield from (What(Move.UNCLEAR, Kind.TYPE, detail=each) for each in before.doubts(after))
        if now.cell.behind and was.row.schemas and not was.cell.behind:
            since = now.row.schemas[-1].since
            had = versions.common(before.spans, [(since, horizon(was, now))])
            if since > was.row.schemas[-1].since and not had:
                yield What(Move.FELL_BEHIND, Kind.OP, [(since, versions.OPEN)])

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
            yield What(Move.ARRIVED, Kind.PASSES, detail=f"{more}; now {_score(now.cell)}")

    def _op(self, move: Move, side: Side, within: Span) -> What:
        taken = support(side, within).opsets_by_type(self._spelling)
        spans = list(map(versions.to_span, side.cell.versions))
        return What(move, Kind.OP, spans, sorted(map(self._spelling.unwrap, taken)))

    def _only_in(self, move: Move, ours: Side, theirs: Side, within: Span) -> Iterator[What]:
        # Each side is read with the other's schemas, so a kernel for a new schema is a new version.
        own, other = support(ours, within, theirs), support(theirs, within, ours)
        if spans := own.versions_not_in(other):
            yield What(move, Kind.VERSION, spans)
        combinations = own.types_not_in(other, self._spelling)
        if not (spans or combinations):
            return
        alone = self._types_only_in(own, other, combinations)
        named = bool(ours.cell.versions)
        for name, where in sorted(alone.items()):
            yield What(move, Kind.TYPE, where if named else (), [self._spelling.unwrap(name)])
        for wholes, where in combinations:
            for whole in wholes:
                if rest := self._unexplained(whole, where, alone):
                    yield What(move, Kind.COMBINATION, where if named else (), [rest])

    def _types_only_in(
        self,
        own: Support,
        other: Support,
        combinations: list[tuple[list[TypeCombination], list[Span]]],
    ) -> dict[str, list[Span]]:
        """Returns the types that the other side takes in no slot, with the opsets of each.

        At an opset that the other side lacks, only a type that is new to the op is worth naming.
        """
        ours, theirs = own.opsets_by_type(self._spelling), other.opsets_by_type(self._spelling)
        slots = (slot for wholes, _ in combinations for whole in wholes for slot in whole.slots)
        differing = frozenset().union(*self._spelling.slot_types(slots))
        untyped, found = other.untyped(), {}
        for name, spans in ours.items():
            only = versions.without(versions.without(spans, theirs.get(name, ())), untyped)
            if versions.common(only, other.spans):
                # It is in no combination that differs if the other side just omits its slot.
                is_new = name in differing
            else:
                is_new = name not in theirs and not untyped
            if is_new:
                found[name] = only
        return found

    def _unexplained(
        self, whole: TypeCombination, where: list[Span], alone: Mapping[str, list[Span]]
    ) -> str:
        """Spells what is left of a combination without the types that are told of on their own."""
        slots = [
            TypeSet(
                constraint=slot.constraint,
                types=sorted(
                    self._spelling.unwrap(name)
                    for name in names
                    if versions.without(where, alone.get(name, ()))
                ),
            )
            for slot, names in zip(whole.slots, self._spelling.slot_types(whole.slots), strict=True)
        ]
        is_left = all(slot.types for slot in slots)
        return types.spell([TypeCombination(slots=slots)]) if is_left else ""


def _score(cell: Cell) -> str:
    return f"{state_name(cell.state)}, {cell.passed} of {cell.passed + cell.failed}"
