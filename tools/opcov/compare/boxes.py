"""The combinations of types that some kernels take and others do not.

A kernel takes every mix of the types in its slots: a box. Boxes are subtracted whole, since a
kernel with several wide slots has too many mixes to list.
"""

import bisect
import collections
import functools
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from opcov.model import versions
from opcov.model.types import Spelling
from opcov.model.versions import Span
from opcov.proto.facts_pb2 import TypeCombination

_Key = TypeVar("_Key")
# The canonical types of each slot.
_Slots = tuple[frozenset[str], ...]


class Box(NamedTuple):
    """One combination: the canonical types of each slot, and its constraint, which may be empty."""

    slots: _Slots
    names: tuple[str, ...]


# Boxes, each with the opsets at which it is taken.
Boxes = Mapping[Box, list[Span]]


@functools.lru_cache(maxsize=2**12)
def read(serialized: bytes, spelling: Spelling) -> tuple[Box, TypeCombination]:
    """Returns a combination's box, and the combination with a slot for each of the box's."""
    slots = list(spelling.unfuse_slots(TypeCombination.FromString(serialized).slots))
    box = Box(tuple(spelling.slot_types(slots)), tuple(slot.constraint for slot in slots))
    return box, TypeCombination(slots=slots)


def gather(found: Iterable[tuple[_Key, Sequence[Span]]]) -> dict[_Key, list[Span]]:
    """Returns each key once, with all its opsets. One that has none is left out."""
    spans_of: dict[_Key, list[Span]] = collections.defaultdict(list)
    for key, spans in found:
        spans_of[key] += spans
    return {key: versions.join(spans) for key, spans in spans_of.items() if spans}


def subtract(ours: Boxes, theirs: Boxes) -> Iterator[tuple[Box, _Slots, list[Span]]]:
    """Yields the parts that only our boxes have: the box, the part, and its opsets."""
    index = _BoxIndex(gather(itertools.chain(theirs.items(), _reshaped(theirs, ours))))
    for box, taken in ours.items():
        spans = versions.without(taken, theirs.get(box, ()))
        near = index.near(box, spans)
        parts = []
        for span, (_, *numbers) in versions.overlay([spans, *(where for _, where in near)]):
            rest = [box.slots]
            for number in numbers:
                rest = [part for whole in rest for part in _subtract(whole, near[number - 1][0])]
            parts += [(part, [span]) for part in rest]
        yield from ((box, part, where) for part, where in gather(parts).items())


def as_written(written: TypeCombination, part: _Slots, spelling: Spelling) -> TypeCombination:
    """Returns a part of a combination's box, in the combination's own words."""
    found = TypeCombination()
    for slot, kept in zip(written.slots, part, strict=True):
        names = [name for name in slot.types if spelling.canonical(name) in kept]
        found.slots.add(constraint=slot.constraint, types=names)
    return found


class _BoxIndex:
    """Boxes, by their opsets and by the types in them."""

    def __init__(self, boxes: Boxes) -> None:
        self._boxes = list(boxes.items())
        self._having: dict[str, list[int]] = collections.defaultdict(list)
        for number, box in enumerate(boxes):
            for name in frozenset().union(*box.slots):
                self._having[name].append(number)
        ordered = sorted((span, n) for n, spans in enumerate(boxes.values()) for span in spans)
        self._numbers = [number for _, number in ordered]
        self._starts = [start for (start, _), _ in ordered]
        self._furthest = list(itertools.accumulate((end for (_, end), _ in ordered), max))

    def near(self, box: Box, spans: list[Span]) -> list[tuple[_Slots, list[Span]]]:
        """Returns a few boxes, among which are all that meet this one, and the opsets they share.

        Their slots are in its order. Slots of one name pair up, and the others by their names'
        order or as they are written.
        """
        found = []
        for number in sorted(self._fewest(box, spans)):
            (slots, names), where = self._boxes[number]
            if len(names) == len(box.names) and (shared := versions.common(spans, where)):
                pairs = zip(_by_name(box.names, names), _by_name(names, box.names), strict=True)
                found.append((tuple(slots[position] for _, position in sorted(pairs)), shared))
        return found

    def _fewest(self, box: Box, spans: list[Span]) -> set[int]:
        """Looks a box up by its opsets or by one of its slots, whichever finds the fewest."""
        by_opsets = [
            range(bisect.bisect_left(self._furthest, start), bisect.bisect(self._starts, end))
            for start, end in spans
        ]
        by_slot = ([self._having[name] for name in slot] for slot in box.slots)
        fewest: Sequence[Sequence[int]] = min(
            [by_opsets, *by_slot], key=lambda own: sum(map(len, own))
        )
        found = set().union(*fewest)
        return {self._numbers[at] for at in found} if fewest is by_opsets else found


def _by_name(names: Sequence[str], others: Sequence[str]) -> list[int]:
    """Returns the positions of the slots, first those whose names both sides have."""
    shared, all_named = set(names) & set(others) - {""}, all((*names, *others))

    def order(at: int) -> tuple[bool, str]:
        return names[at] not in shared, names[at] if all_named or names[at] in shared else ""

    return sorted(range(len(names)), key=order)


def _reshaped(theirs: Boxes, ours: Boxes) -> Iterator[tuple[Box, list[Span]]]:
    """Yields their boxes in our shape, at the opsets where each side has its own number of slots.

    `float` and `T=float, I=int64` can be the same kernel. A slot that only one side states is not
    known to have lost anything.
    """
    our_widths = gather((len(box.slots), spans) for box, spans in ours.items())
    their_widths = gather((len(box.slots), spans) for box, spans in theirs.items())
    for width, their_width in itertools.product(sorted(our_widths), sorted(their_widths)):
        opsets = versions.common(
            versions.without(our_widths[width], their_widths.get(width, ())),
            versions.without(their_widths[their_width], our_widths.get(their_width, ())),
        )
        if not opsets:
            continue
        alike = _of_width(theirs, their_width, opsets)
        our_slots = _slot_unions(_of_width(ours, width, opsets), width)
        pairs = _paired(our_slots, _slot_unions(alike, their_width))
        for box, spans in alike.items():
            slots = (
                box.slots[pairs[at]] if at in pairs else union.types
                for at, union in enumerate(our_slots)
            )
            yield Box(tuple(slots), ("",) * width), spans


def _of_width(boxes: Boxes, width: int, opsets: list[Span]) -> Boxes:
    alike = ((box, spans) for box, spans in boxes.items() if len(box.slots) == width)
    return gather((box, versions.common(spans, opsets)) for box, spans in alike)


class _SlotUnion(NamedTuple):
    """One slot, in all the combinations of one length."""

    names: frozenset[str]
    types: frozenset[str]


def _slot_unions(alike: Boxes, width: int) -> list[_SlotUnion]:
    return [
        _SlotUnion(
            frozenset(box.names[at] for box in alike) - {""},
            frozenset().union(*(box.slots[at] for box in alike)),
        )
        for at in range(width)
    ]


def _paired(ours: list[_SlotUnion], theirs: list[_SlotUnion]) -> dict[int, int]:
    """Pairs as many slots as the shorter side has: by name, else by shared types, else in order."""
    pairs: dict[int, int] = {}
    for *_, our, their in sorted(
        (not a.names & b.names, -len(a.types & b.types), our, their)
        for (our, a), (their, b) in itertools.product(enumerate(ours), enumerate(theirs))
    ):
        if our not in pairs and their not in pairs.values():
            pairs[our] = their
    return pairs


def _subtract(box: _Slots, other: _Slots) -> Iterator[_Slots]:
    if any(a.isdisjoint(b) for a, b in zip(box, other, strict=True)):
        yield box
        return
    inside: _Slots = ()
    for index, (ours, theirs) in enumerate(zip(box, other, strict=True)):
        if rest := ours.difference(theirs):
            yield (*inside, rest, *box[index + 1 :])
        inside = (*inside, ours.intersection(theirs))
