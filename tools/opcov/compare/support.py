"""The versions and types that one cell supports and another does not.

A kernel supports every mix of its versions and of the types in each slot: a box. Boxes are
subtracted whole, since a kernel with several wide slots has too many mixes to list.
"""

import collections
from collections.abc import Iterable, Iterator, Sequence

from opcov.model import types, versions
from opcov.model.reach import covered
from opcov.model.versions import OPEN, Span
from opcov.proto.facts_pb2 import Registration, TypeCombination, TypeSet
from opcov.proto.report_pb2 import Cell

# The starts of some version intervals, and then the canonical types of each slot.
_Box = tuple[frozenset[int] | frozenset[str], ...]
_Kernel = tuple[list[Span], Sequence[TypeCombination]]


class Support:
    """What a cell's registrations cover, within the opsets that a comparison is about."""

    def __init__(self, cell: Cell, sinces: Sequence[int], within: Span) -> None:
        self._kernels: list[_Kernel] = [
            (spans, registration.types)
            for registration in cell.registrations
            if (spans := _clip(_covered(registration, sinces), within))
        ]
        self.spans = versions.join(span for spans, _ in self._kernels for span in spans)

    def versions_not_in(self, other: "Support") -> list[Span]:
        """Returns the opsets that only this one covers."""
        return [part for gap in _complement(other.spans) for part in _clip(self.spans, gap)]

    def types_not_in(self, other: "Support") -> list[tuple[list[TypeCombination], list[Span]]]:
        """Returns the combinations that only this one takes, at opsets that both cover.

        A kernel that names no types might take any, so nothing is known to be absent from it.
        """
        if self._kernels == other._kernels:
            return []
        spans = [
            span for kernels in (self._kernels, other._kernels) for s, _ in kernels for span in s
        ]
        cuts = sorted({cut for start, end in spans for cut in (start, end + 1)})
        interval = {span[0]: span for span in versions.lifetimes(cuts)}
        untyped = [span for s, typed in other._kernels if not typed for span in s]
        comparable = {
            cut
            for cut in cuts
            if versions.contains(other.spans, cut) and not versions.contains(untyped, cut)
        }

        # Slots pair up by their names if all have one, and otherwise by their order.
        by_name = self._names_slots() and other._names_slots()
        theirs = _Boxes(box for box, _ in _boxes(other._kernels, comparable, by_name))
        lost: dict[tuple[Span, ...], list[TypeCombination]] = {}
        for box, written in _boxes(self._kernels, comparable, by_name):
            rest = [box]
            for their in theirs.near(box):
                rest = [part for whole in rest for part in _subtract(whole, their)]
            for starts, *slots in rest:
                where = tuple(versions.join(interval[int(start)] for start in starts))
                lost.setdefault(where, []).append(_as_written(written, slots))
        return [(types.distinct(found), list(where)) for where, found in sorted(lost.items())]

    def _names_slots(self) -> bool:
        wholes = (whole for _, combinations in self._kernels for whole in combinations)
        return all(s.constraint for whole in wholes if len(whole.slots) > 1 for s in whole.slots)


class _Boxes:
    """Boxes, by what each has in each position."""

    def __init__(self, boxes: Iterable[_Box]) -> None:
        self._boxes = list(dict.fromkeys(boxes))
        self._having: dict[tuple[int, int | str], list[int]] = collections.defaultdict(list)
        for number, box in enumerate(self._boxes):
            for position, members in enumerate(box):
                for member in members:
                    self._having[position, member].append(number)

    def near(self, box: _Box) -> list[_Box]:
        """Returns a few boxes, among which are all that meet this one."""
        options = ([self._having[at, each] for each in members] for at, members in enumerate(box))
        fewest = min(options, key=lambda lists: sum(map(len, lists)))
        return [self._boxes[number] for number in sorted(set().union(*fewest))]


def _covered(registration: Registration, sinces: Sequence[int]) -> list[Span]:
    if registration.HasField("versions"):
        return covered(registration, sinces)
    return [(sinces[0] if sinces else 1, OPEN)]


def _clip(spans: Sequence[Span], within: Span) -> list[Span]:
    clipped = ((max(start, within[0]), min(end, within[1])) for start, end in spans)
    return [(start, end) for start, end in clipped if start <= end]


def _complement(spans: Sequence[Span]) -> list[Span]:
    starts = [0, *(end + 1 for _, end in spans)]
    ends = [*(start - 1 for start, _ in spans), OPEN]
    return list(zip(starts, ends, strict=True))


def _boxes(
    kernels: Sequence[_Kernel], cuts: set[int], by_name: bool
) -> Iterator[tuple[_Box, TypeCombination]]:
    for spans, combinations in kernels:
        if starts := frozenset(cut for cut in cuts if versions.contains(spans, cut)):
            for written in combinations:
                whole = TypeCombination(slots=types.unfuse_slots(written.slots))
                if by_name:
                    whole.slots.sort(key=lambda slot: slot.constraint)
                yield (starts, *types.slot_types(whole.slots)), whole


def _subtract(box: _Box, other: _Box) -> Iterator[_Box]:
    if len(box) != len(other) or any(a.isdisjoint(b) for a, b in zip(box, other, strict=True)):
        yield box
        return
    inside: _Box = ()
    for index, (ours, theirs) in enumerate(zip(box, other, strict=True)):
        if rest := ours.difference(theirs):
            yield (*inside, rest, *box[index + 1 :])
        inside = (*inside, ours.intersection(theirs))


def _as_written(
    written: TypeCombination, slots: Sequence[frozenset[int] | frozenset[str]]
) -> TypeCombination:
    return TypeCombination(
        slots=[
            TypeSet(
                constraint=slot.constraint,
                types=[name for name in slot.types if types.canonical(name) in kept],
            )
            for slot, kept in zip(written.slots, slots, strict=True)
        ]
    )
