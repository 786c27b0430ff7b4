"""The op, versions, types and records that a cell has in only one of two reports."""

from collections.abc import Iterator, Mapping, Sequence

from opcov.compare.snapshot import CellInRow, CellKey, Snapshot
from opcov.compare.support import Support
from opcov.model import conditions, types, versions
from opcov.model.changes import Event, Kind, Move
from opcov.model.coverage import EVERY_OPSET, schema_starts_of
from opcov.model.types import Spelling
from opcov.model.versions import OPEN, Span
from opcov.proto.facts_pb2 import Schema, TypeCombination, TypeSet
from opcov.proto.report_pb2 import Cell


def events(key: CellKey, old: Snapshot, new: Snapshot) -> Iterator[Event]:
    """Yields the op or, if both reports have that, what only one has of it."""
    was, now, spelling = old.at(key), new.at(key), new.spelling
    if not (was.cell.registrations or now.cell.registrations):
        yield from _record_events(was.cell, now.cell)
        return
    chosen = new.opsets.get(key.op.domain)
    within = (chosen, chosen) if chosen else EVERY_OPSET
    before, after = _support(was, now, within), _support(now, was, within)
    for move, ours, theirs, own, other in (
        (Move.LOST, was, now, before, after),
        (Move.ARRIVED, now, was, after, before),
    ):
        if own.spans and not other.spans:
            spans = list(map(versions.to_span, ours.cell.versions))
            names = sorted(map(spelling.unwrap, own.opsets_by_type(spelling)))
            yield Event(move, Kind.OP, spans, names)
            continue
        if own.is_same(other) and not theirs.cell.conditions:
            continue
        seen = within if chosen else (0, _horizon(ours, theirs))
        if seen != within:
            own, other = _support(ours, theirs, seen), _support(theirs, ours, seen)
        found = [Event(move, Kind.VERSION, spans)] if (spans := own.versions_not_in(other)) else []
        for event in _type_events(move, own, other, theirs.row.schemas, spelling):
            found.append(event if ours.cell.versions else event._replace(versions=()))
        yield from found
        if theirs.cell.conditions and not any(event.move == move for event in found):
            yield from _condition_events(move, ours, theirs, seen, spelling)
    if not before.is_same(after):
        yield from (Event(Move.UNCLEAR, Kind.TYPE, doubt=each) for each in before.doubts(after))
    if was.cell.registered and now.cell.behind:
        old_schema, new_schema = (max(schema_starts_of(each.row), default=0) for each in (was, now))
        is_lost = new_schema <= _horizon(was, now) and versions.contains(before.spans, new_schema)
        if 0 < old_schema < new_schema and not is_lost:
            yield Event(Move.FELL_BEHIND, Kind.OP, [(new_schema, OPEN)])


def _record_events(was: Cell, now: Cell) -> Iterator[Event]:
    for move, ours, theirs in ((Move.LOST, was, now), (Move.ARRIVED, now, was)):
        names = sorted(set(ours.records) - set(theirs.records))
        if names and not theirs.records:
            yield Event(move, Kind.OP, detail=f"records {', '.join(names)}")
        else:
            yield from (Event(move, Kind.RECORD, detail=name) for name in names)


def _condition_events(
    move: Move, ours: CellInRow, theirs: CellInRow, within: Span, spelling: Spelling
) -> Iterator[Event]:
    """Yields an event if some build has a kernel of ours, and need not have theirs for it."""
    if _lacks_conditions(theirs.cell):
        return
    needed = {way for kernel in ours.cell.registrations for way in conditions.needs(kernel)}
    # Any of our kernels may be under any condition that is not placed, so take it that all hold.
    unplaced = ours.cell.conditions if _lacks_conditions(ours.cell) else []
    assumed = frozenset().union(*(way for text in unplaced for way in conditions.ways(text)))
    for way in needed:
        own = _support(ours, theirs, within, way)
        for build in conditions.builds(way | assumed, theirs.cell.registrations):
            other = _support(theirs, ours, within, build)
            if own.versions_not_in(other) or own.types_not_in(other, spelling):
                added = [
                    text for text in theirs.cell.conditions if text not in ours.cell.conditions
                ]
                named = " or ".join(added or theirs.cell.conditions)
                yield Event(move, Kind.CONDITION, detail=f"a kernel where {named} is false")
                return


def _lacks_conditions(cell: Cell) -> bool:
    """An older baseline has a cell's conditions, and does not say which kernel each is for."""
    return bool(cell.conditions) and not any(each.conditions for each in cell.registrations)


def _support(
    ours: CellInRow, theirs: CellInRow, within: Span, build: conditions.Build | None = None
) -> Support:
    """Reads a cell's kernels, or those that a build surely has.

    The schemas of both reports apply, so that a kernel for a new schema is a new version.
    """
    cell = ours.cell
    if build is not None:
        cell = Cell(registrations=[k for k in cell.registrations if conditions.is_in(build, k)])
    return Support(cell, schema_starts_of(ours.row), within, schema_starts_of(theirs.row))


def _horizon(ours: CellInRow, theirs: CellInRow) -> int:
    """Returns the last opset of which our report can speak.

    Say it stops at opset 13 with a kernel for `13+`, and theirs declares a schema 14. Our kernel
    never ran that schema, so there is nothing at 14 to lose.
    """
    later = (each.since - 1 for each in theirs.row.schemas if each.since > ours.newest)
    return min(later, default=OPEN) if ours.row.schemas else OPEN


def _type_events(
    move: Move, own: Support, other: Support, their_schemas: Sequence[Schema], spelling: Spelling
) -> Iterator[Event]:
    """Yields the types, and then the combinations, that only `own` takes.

    A kernel for `T1=a|b|c, T2=a|b|c` has five combinations more than one without `c`. A reader
    wants to hear only of `c`, so a combination is told of only where no single type explains it.
    """
    combinations = own.types_not_in(other, spelling)
    slots = (slot for wholes, _ in combinations for whole in wholes for slot in whole.slots)
    differing = frozenset().union(*spelling.slot_types(slots))
    alone, allowed = _types_in_no_slot(own, other, spelling), _allowed(their_schemas, spelling)
    for name, where in sorted(alone.items()):
        event = Event(move, Kind.TYPE, where, [spelling.unwrap(name)])
        # Between `T=float` and `T=float, I=int64`, the first may take int64 and not say so.
        if name not in differing and versions.common(where, other.spans):
            if move == Move.LOST:
                event = event._replace(move=Move.UNCLEAR)
            elif name in allowed or not allowed:
                event = event._replace(move=Move.FIRST_SEEN)
        yield event
    for wholes, where in combinations:
        for whole in wholes:
            if rest := _unexplained(whole, where, alone, spelling):
                yield Event(move, Kind.COMBINATION, where, [rest])


def _types_in_no_slot(own: Support, other: Support, spelling: Spelling) -> dict[str, list[Span]]:
    """Returns the types that the other report names in no slot, with the opsets of each.

    At an opset that the other report lacks, only a type that is new to the op is worth naming.
    """
    theirs, untyped, found = other.opsets_by_type(spelling), other.untyped(), {}
    for name, spans in own.opsets_by_type(spelling).items():
        only = versions.without(versions.without(spans, theirs.get(name, ())), untyped)
        if versions.common(only, other.spans) or not (name in theirs or untyped):
            found[name] = only
    return found


def _allowed(schemas: Sequence[Schema], spelling: Spelling) -> set[str]:
    """Returns every type that an op's schemas allow, or none if one of them does not say."""
    if not all(schema.type_constraints for schema in schemas):
        return set()
    named = [name for schema in schemas for slot in schema.type_constraints for name in slot.types]
    named += [each.type for schema in schemas for each in (*schema.inputs, *schema.outputs)]
    return set(map(spelling.canonical, named))


def _unexplained(
    whole: TypeCombination, where: list[Span], alone: Mapping[str, list[Span]], spelling: Spelling
) -> str:
    """Spells what is left of a combination without the types that are told of on their own."""
    slots = []
    for slot, names in zip(whole.slots, spelling.slot_types(whole.slots), strict=True):
        left = [name for name in names if versions.without(where, alone.get(name, ()))]
        if not left:
            return ""
        slots.append(TypeSet(constraint=slot.constraint, types=sorted(map(spelling.unwrap, left))))
    return types.spell([TypeCombination(slots=slots)])
