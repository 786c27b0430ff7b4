"""The versions and types that one cell supports and another does not.

A kernel supports every mix of its versions and of the types in each slot: a box. Boxes are
subtracted whole, since a kernel with several wide slots has too many mixes to list.
"""

import collections
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from opcov.model import types, versions
from opcov.model.coverage import reach
from opcov.model.versions import OPEN, Span
from opcov.proto.facts_pb2 import Registration, TypeCombination, TypeSet
from opcov.proto.report_pb2 import Cell

# The starts of some version intervals, and then the canonical types of each slot.
_Box = tuple[frozenset[int] | frozenset[str], ...]
_Typed = tuple[_Box, TypeCombination]
# The opsets that a registration covers, and its types.
_Extent = tuple[list[Span], Sequence[TypeCombination]]


class Support:
    """What a cell's registrations cover, within the opsets that a comparison is about."""

    def __init__(
        self, cell: Cell, schema_starts: Sequence[int], within: Span, foreseen: Sequence[int] = ()
    ) -> None:
        """Reads a cell.

        Args:
            cell: The cell.
            schema_starts: The opset at which each of its op's schemas starts.
            within: The opsets to look at.
            foreseen: The other report's starts. A schema can join an opset that is still in the
                making, and a kernel that it leaves behind has lost nothing.
        """
        later = [since for since in foreseen if schema_starts and since > schema_starts[-1]]
        reached = [
            (spans, registration)
            for registration in cell.registrations
            if (spans := _clip(_covered(registration, schema_starts, later), within))
        ]
        self._extents: list[_Extent] = [(spans, each.types) for spans, each in reached]
        self._unread = [span for spans, each in reached if each.types_unknown for span in spans]
        # A baseline does not say which of its types are only the tags in kernels' names.
        self._may_be_tags = all(each.matching == each.BY_SCHEMA for _, each in reached)
        self.spans = versions.join(span for spans, _ in self._extents for span in spans)

    def versions_not_in(self, other: "Support") -> list[Span]:
        """Returns the opsets that only this one covers."""
        return [part for gap in _complement(other.spans) for part in _clip(self.spans, gap)]

    def doubts(self, later: "Support") -> Iterator[str]:
        """Describes the changes to types that may be a loss, and may be only a change of words."""
        before, after = self._untyped(), later._untyped()
        typed_now = [part for gap in _complement(after) for part in _clip(later.spans, gap)]
        if narrowed := [part for span in before for part in _clip(typed_now, span)]:
            taken = (
                whole
                for spans, combinations in later._extents
                if any(_clip(spans, span) for span in narrowed)
                for whole in combinations
            )
            named = "; ".join(dict.fromkeys(types.spell([whole]) for whole in taken))
            yield f"types may be lost: it named none, and now takes only {named}"
        elif any(
            _clip(self.spans, part) for gap in _complement(before) for part in _clip(after, gap)
        ):
            yield "its types are no longer named"
        elif later._unread and not self._unread and self._constraints():
            yield "its types are no longer known"
        ours, theirs = self._constraints(), later._constraints()
        gone, new = (", ".join(sorted(only)) for only in (ours - theirs, theirs - ours))
        if gone and new:
            yield f"the constraint {gone} is now {new}"

    def _untyped(self) -> list[Span]:
        return versions.join(span for spans, typed in self._extents if not typed for span in spans)

    def _constraints(self) -> set[str]:
        wholes = (whole for _, combinations in self._extents for whole in combinations)
        return {slot.constraint for whole in wholes for slot in whole.slots} - {""}

    def types_not_in(
        self, other: "Support", spelling: types.Spelling
    ) -> list[tuple[list[TypeCombination], list[Span]]]:
        """Returns the combinations that only this one takes, at opsets that both cover.

        A kernel that names no types might take any, so nothing is known to be absent from it.
        """
        if self._extents == other._extents:
            return []
        spans = [
            span for extents in (self._extents, other._extents) for s, _ in extents for span in s
        ]
        cuts = sorted({cut for start, end in spans for cut in (start, end + 1)})
        interval = {span[0]: span for span in versions.lifetimes(cuts)}
        untyped = other._untyped()
        comparable = {
            cut
            for cut in cuts
            if versions.contains(other.spans, cut) and not versions.contains(untyped, cut)
        }

        ours = list(_boxes(self._extents, comparable, spelling))
        stated = list(_boxes(other._extents, comparable, spelling))
        theirs = _Boxes(_reshaped(stated, ours))
        unread = frozenset(cut for cut in comparable if versions.contains(other._unread, cut))
        defined = [(box[0], _words(box)) for box, written in stated if any(_names(written))]
        lost: dict[tuple[Span, ...], list[TypeCombination]] = {}
        for box, written in ours:
            rest = [box]
            for their in theirs.near(box, _names(written)):
                rest = [part for whole in rest for part in _subtract(whole, their)]
            for part in rest:
                starts, *slots = part
                if any(_names(written)):
                    starts = starts.difference(unread)
                elif self._may_be_tags:
                    # A tag does not say which constraint each of its types is for.
                    tag = _words(part)
                    starts = starts.difference(*(at for at, words in defined if tag <= words))
                if where := tuple(versions.join(interval[int(start)] for start in starts)):
                    lost.setdefault(where, []).append(_as_written(written, slots, spelling))
        return [(spelling.distinct(found), list(where)) for where, found in sorted(lost.items())]


class _Boxes:
    """Boxes, by the intervals and the types in them."""

    def __init__(self, boxes: Iterable[_Typed]) -> None:
        self._boxes = list(dict.fromkeys((box, _names(written)) for box, written in boxes))
        self._having: dict[object, list[int]] = collections.defaultdict(list)
        for number, (box, _) in enumerate(self._boxes):
            for member in itertools.chain(*box):
                self._having[member].append(number)

    def near(self, box: _Box, names: Sequence[str]) -> Iterator[_Box]:
        """Yields a few boxes, among which are all that meet this one, with their slots like its.

        Slots of one name pair up, and the others by their names' order or as they are written.
        """
        options = ([self._having[member] for member in members] for members in box)
        fewest = min(options, key=lambda lists: sum(map(len, lists)))
        for number in sorted(set().union(*fewest)):
            (starts, *slots), their_names = self._boxes[number]
            if len(names) == len(their_names):
                pairs = zip(_by_name(names, their_names), _by_name(their_names, names), strict=True)
                slots = [slots[position] for _, position in sorted(pairs)]
            yield starts, *slots


def _names(whole: TypeCombination) -> tuple[str, ...]:
    return tuple(slot.constraint for slot in whole.slots)


def _words(box: _Box) -> set[str]:
    """Returns the element types in a box, also those within maps and sequences."""
    return set(re.findall(r"\b\w+\b(?!\()", " ".join(map(str, itertools.chain(*box[1:])))))


def _by_name(names: Sequence[str], others: Sequence[str]) -> list[int]:
    """Returns the positions of the slots, first those whose names both sides have."""
    shared, all_named = set(names) & set(others) - {""}, all((*names, *others))

    def order(at: int) -> tuple[bool, str]:
        return names[at] not in shared, names[at] * (all_named or names[at] in shared)

    return sorted(range(len(names)), key=order)


def _covered(
    registration: Registration, schema_starts: Sequence[int], later: list[int]
) -> list[Span]:
    by_schema = registration.matching == Registration.BY_SCHEMA
    spans = reach(registration, [*schema_starts, *later] if by_schema else schema_starts)
    exists = schema_starts[0] if schema_starts else 1, OPEN
    return list(spans) if registration.HasField("versions") else _clip(spans, exists)


def _clip(spans: Sequence[Span], within: Span) -> list[Span]:
    clipped = ((max(start, within[0]), min(end, within[1])) for start, end in spans)
    return [(start, end) for start, end in clipped if start <= end]


def _complement(spans: Sequence[Span]) -> list[Span]:
    starts = [0, *(end + 1 for _, end in spans)]
    ends = [*(start - 1 for start, _ in spans), OPEN]
    return list(zip(starts, ends, strict=True))


def _boxes(
    extents: Sequence[_Extent], cuts: set[int], spelling: types.Spelling
) -> Iterator[_Typed]:
    for spans, combinations in extents:
        if starts := frozenset(cut for cut in cuts if versions.contains(spans, cut)):
            for written in combinations:
                whole = TypeCombination(slots=spelling.unfuse_slots(written.slots))
                yield (starts, *spelling.slot_types(whole.slots)), whole


def _reshaped(theirs: list[_Typed], ours: list[_Typed]) -> Iterator[_Typed]:
    """Yields their boxes and, where each side has a number of slots of its own, those in our shape.

    `float` and `T=float, I=int64` can be the same kernel. A slot that only one side states is not
    known to have lost anything.
    """
    yield from theirs
    our_widths, their_widths = ({len(box) - 1 for box, _ in side} for side in (ours, theirs))
    for width in sorted(our_widths - their_widths):
        our_columns = _columns(ours, width)
        for their_width in sorted(their_widths - our_widths):
            pairs = _paired(our_columns, _columns(theirs, their_width))
            for box, _ in theirs:
                if len(box) - 1 == their_width:
                    slots = (
                        box[1 + pairs[at]] if at in pairs else column.types
                        for at, column in enumerate(our_columns)
                    )
                    yield (box[0], *slots), types.combination(*[""] * width)


class _Column(NamedTuple):
    """One slot, in all the combinations of one length."""

    names: frozenset[str]
    types: frozenset[Any]


def _columns(boxes: list[_Typed], width: int) -> list[_Column]:
    alike = [(box, written) for box, written in boxes if len(box) - 1 == width]
    return [
        _Column(
            frozenset(written.slots[at].constraint for _, written in alike) - {""},
            frozenset().union(*(box[1 + at] for box, _ in alike)),
        )
        for at in range(width)
    ]


def _paired(ours: list[_Column], theirs: list[_Column]) -> dict[int, int]:
    """Pairs as many slots as the shorter side has: by name, else by shared types, else in order."""
    pairs: dict[int, int] = {}
    for *_, our, their in sorted(
        (not a.names & b.names, -len(a.types & b.types), our, their)
        for (our, a), (their, b) in itertools.product(enumerate(ours), enumerate(theirs))
    ):
        if our not in pairs and their not in pairs.values():
            pairs[our] = their
    return pairs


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
    written: TypeCombination,
    slots: Sequence[frozenset[int] | frozenset[str]],
    spelling: types.Spelling,
) -> TypeCombination:
    return TypeCombination(
        slots=[
            TypeSet(
                constraint=slot.constraint,
                types=[name for name in slot.types if spelling.canonical(name) in kept],
            )
            for slot, kept in zip(written.slots, slots, strict=True)
        ]
    )
