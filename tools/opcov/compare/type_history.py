"""The types that a cell takes in only one of two releases.

A kernel for `T1=a|b|c, T2=a|b|c` has five combinations more than one without `c`. A reader wants to
hear only that `c` arrived, so combinations are told of only where no single type explains them.
"""

from collections.abc import Iterator, Mapping, Sequence

from opcov.compare.support import Support
from opcov.model import types, versions
from opcov.model.history import Kind, Move, What
from opcov.model.versions import Span
from opcov.proto.facts_pb2 import Schema, TypeCombination, TypeSet

# What a type did if the other release may have taken it too.
_UNSURE = {Move.ARRIVED: Move.FIRST_SEEN, Move.LOST: Move.UNCLEAR}


def only_in(
    move: Move,
    own: Support,
    other: Support,
    other_schemas: Sequence[Schema],
    spelling: types.Spelling,
) -> Iterator[What]:
    """Yields the types, and then the combinations, that `own` takes and `other` does not."""
    combinations = own.types_not_in(other, spelling)
    slots = (slot for wholes, _ in combinations for whole in wholes for slot in whole.slots)
    differing = frozenset().union(*spelling.slot_types(slots))
    alone, allowed = _alone(own, other, spelling), _allowed(other_schemas, spelling)
    for name, where in sorted(alone.items()):
        # A type that is in no combination that differs is in a slot that the other side omits.
        is_unstated = name not in differing and versions.common(where, other.spans)
        is_unsure = is_unstated and (name in allowed or not allowed)
        yield What(_UNSURE[move] if is_unsure else move, Kind.TYPE, where, [spelling.unwrap(name)])
    for wholes, where in combinations:
        for whole in wholes:
            if rest := _unexplained(whole, where, alone, spelling):
                yield What(move, Kind.COMBINATION, where, [rest])


def _alone(own: Support, other: Support, spelling: types.Spelling) -> dict[str, list[Span]]:
    """Returns the types that the other side names in no slot, with the opsets of each.

    At an opset that the other side lacks, only a type that is new to the op is worth naming.
    """
    theirs, untyped, found = other.opsets_by_type(spelling), other.untyped(), {}
    for name, spans in own.opsets_by_type(spelling).items():
        only = versions.without(versions.without(spans, theirs.get(name, ())), untyped)
        if versions.common(only, other.spans) or not (name in theirs or untyped):
            found[name] = only
    return found


def _allowed(schemas: Sequence[Schema], spelling: types.Spelling) -> set[str]:
    """Returns every type that an op's schemas allow, or none if one of them does not say."""
    if not all(schema.type_constraints for schema in schemas):
        return set()
    named = [name for schema in schemas for slot in schema.type_constraints for name in slot.types]
    named += [each.type for schema in schemas for each in (*schema.inputs, *schema.outputs)]
    return set(map(spelling.canonical, named))


def _unexplained(
    whole: TypeCombination,
    where: list[Span],
    alone: Mapping[str, list[Span]],
    spelling: types.Spelling,
) -> str:
    """Spells what is left of a combination without the types that are told of on their own."""
    slots = []
    for slot, names in zip(whole.slots, spelling.slot_types(whole.slots), strict=True):
        left = [name for name in names if versions.without(where, alone.get(name, ()))]
        if not left:
            return ""
        slots.append(TypeSet(constraint=slot.constraint, types=sorted(map(spelling.unwrap, left))))
    return types.spell([TypeCombination(slots=slots)])
