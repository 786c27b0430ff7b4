"""Whether some kernels take a node's types."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from opcov.check.declared import Signature
from opcov.check.verdict import Answer, Use
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import TypeCombination

# The types that a kernel takes in each position that it restricts.
_Constraints = Mapping[str, frozenset[str]]
_Slots = list[frozenset[str]]

# Past this many ways to read a kernel's unnamed slots, none is tried.
_MAX_READINGS = 1000


class _Value(NamedTuple):
    """Values of one type: the positions that kernels know them by, and what the type may be."""

    positions: frozenset[str]
    candidates: frozenset[str]


def match(combinations: Sequence[TypeCombination], signature: Signature, use: Use) -> Answer:
    """Tells whether any of the combinations fits.

    The answer is definite only if it is the same for every type that an unknown value can have,
    and for every way to read the slots that have no name.
    """
    values = _values(signature, use)
    if values is None:
        return Answer.UNKNOWN
    # With no schema, each of the node's types stands in for a constraint.
    allowed = signature.allowed or {min(value.positions): frozenset() for value in values}
    names = {*allowed, *(p.name for p in (*signature.schema.inputs, *signature.schema.outputs))}
    spelling = signature.spelling
    named: list[_Constraints] = []
    unnamed: dict[int, list[_Slots]] = {}
    for whole in combinations:
        if all(slot.constraint in names for slot in whole.slots):
            constraints = (slot.constraint for slot in whole.slots)
            named.append(dict(zip(constraints, spelling.slot_types(whole.slots), strict=True)))
        else:
            slots = _slots(whole, spelling)
            unnamed.setdefault(len(slots), []).append(slots)
    # Combinations of one length are taken to order their slots alike.
    answers = [_match(named, values)]
    for alike in unnamed.values():
        found = {_match([*named, *kernels], values) for kernels in _readings(alike, allowed)}
        answers.append(found.pop() if len(found) == 1 else Answer.UNKNOWN)
    if min(answers) == Answer.BLOCKED and _may_be_misread(combinations, signature, values):
        return Answer.UNKNOWN
    return min(answers)


def _may_be_misread(
    combinations: Sequence[TypeCombination], signature: Signature, values: Sequence[_Value]
) -> bool:
    """Tells whether kernels that seem not to fit could do so all the same."""
    spelling = signature.spelling
    taken = frozenset().union(*(slot for whole in combinations for slot in _slots(whole, spelling)))
    if not all(map(spelling.is_known, taken.difference(*signature.allowed.values()))):
        return True
    # With no schema, a slot can be that of an optional value which the node leaves out.
    return not signature.allowed and any(value.candidates & taken for value in values)


def _values(signature: Signature, use: Use) -> list[_Value] | None:
    """Returns None if a value could be of any type at all."""
    if not signature.allowed:
        types = {type_ for type_ in (*use.inputs, *use.outputs) if type_ is not None}
        return None if "" in types else [_Value(frozenset({t}), frozenset({t})) for t in types]
    positions: dict[tuple[str, str], set[str]] = {}
    for parameter, type_ in signature.values(use.inputs, use.outputs):
        positions.setdefault((parameter.type, type_), {parameter.type}).add(parameter.name)
    return [
        _Value(frozenset(names), frozenset({type_}) if type_ else signature.allowed[constraint])
        for (constraint, type_), names in positions.items()
    ]


def _slots(whole: TypeCombination, spelling: Spelling) -> _Slots:
    return spelling.slot_types(spelling.unfuse_slots(whole.slots))


def _readings(
    combinations: Sequence[_Slots], allowed: Mapping[str, frozenset[str]]
) -> Iterator[list[_Constraints]]:
    """Yields the kernels under each way of giving their slots to the constraints.

    A slot can be a constraint's if that allows the most of the types which the slot is seen with.
    """
    options = []
    for column in zip(*combinations, strict=True):
        seen = frozenset().union(*column)
        fits = {name: len(seen & types) if types else 1 for name, types in allowed.items()}
        best = [name for name, count in fits.items() if count and count == max(fits.values())]
        # No kernel is typed by a constraint that leaves no choice, if another will do.
        options.append([name for name in best if len(allowed[name]) != 1] or best)
    ways = list(itertools.islice(itertools.product(*options), _MAX_READINGS + 1))
    if len(ways) > _MAX_READINGS:
        return
    for way in [way for way in ways if len(set(way)) == len(way)] or ways:
        kernels: list[_Constraints] = []
        for slots in combinations:
            kernel: dict[str, frozenset[str]] = {}
            for name, types in zip(way, slots, strict=True):
                kernel[name] = kernel.get(name, types) & types
            kernels.append(kernel)
        yield kernels


def _match(kernels: Sequence[_Constraints], values: Sequence[_Value]) -> Answer:
    """Narrows the kernels one value at a time, for each type that the value can have."""
    remainders = {frozenset(range(len(kernels)))}
    for positions, candidates in values:
        takers = {
            frozenset(
                index
                for index, kernel in enumerate(kernels)
                if all(type_ in kernel[name] for name in positions if name in kernel)
            )
            for type_ in candidates
        }
        remainders = {left & taking for left in remainders for taking in takers}
    if not any(remainders):
        return Answer.BLOCKED
    return Answer.RUNS if all(remainders) else Answer.UNKNOWN
