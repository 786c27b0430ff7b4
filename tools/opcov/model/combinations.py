"""Combinations of opset and types, one by one and in the groups that a cell stores them in."""

import collections
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from opcov.model import cases
from opcov.proto.report_pb2 import Cell, CombinationGroup

# Each type after its constraint, which is empty if that is not known.
Types = tuple[tuple[str, str], ...]

OBSERVED = (
    CombinationGroup.PASSED,
    CombinationGroup.WRONG,
    CombinationGroup.REFUSED,
    CombinationGroup.UNJUDGED,
    CombinationGroup.NOT_RUN,
    CombinationGroup.FAILED,
)


class Combination(NamedTuple):
    """What one case tries of its op.

    Attributes:
        opset: Zero if it is not known.
        types: Each is spelled as in `float` or `seq(tensor(float))`.
        axes: What sets it apart from the plain case of these, as in `layout=1 mode=cubic`.
    """

    opset: int
    types: Types
    axes: str = ""


def members(group: CombinationGroup) -> Iterator[Combination]:
    """Yields what each case of a group tries."""
    slots = [
        [(constraint, name) for name in names.split("|")]
        for slot in group.types
        for constraint, names in cases.constrained((slot,))
    ]
    for opset in group.opsets or [0]:
        for types in itertools.product(*slots):
            for axes in group.axes or [""]:
                yield Combination(opset, types, axes)


def size(group: CombinationGroup) -> int:
    """Returns how many members a group has."""
    count = max(len(group.opsets), 1) * max(len(group.axes), 1)
    for slot in group.types:
        count *= slot.count("|") + 1
    return count


def ending(cell: Cell, *outcomes: "CombinationGroup.Outcome") -> set[Combination]:
    """Returns what a cell's cases try, of those that end in certain ways."""
    own = (group for group in cell.combinations if group.outcome in outcomes)
    return set(itertools.chain.from_iterable(map(members, own)))


def grouped(found: Iterable[Combination]) -> list[CombinationGroup]:
    """Returns a few groups, with no outcome as yet, whose members are just these, each once."""
    alike: dict[tuple[bool, bool, tuple[str, ...]], set[tuple[str | int, ...]]] = {}
    for opset, types, axes in found:
        shape = bool(axes), bool(opset), tuple(constraint for constraint, _ in types)
        alike.setdefault(shape, set()).add((opset, axes, *(name for _, name in types)))
    groups = []
    for (_, _, constraints), points in sorted(alike.items()):
        for opsets, settings, *slots in _boxes(points):
            group = CombinationGroup(opsets=filter(None, opsets), axes=filter(None, settings))
            for constraint, names in zip(constraints, slots, strict=True):
                choice = "|".join(names)
                group.types.append(f"{constraint}={choice}" if constraint else choice)
            groups.append(group)
    return groups


def spell(group: CombinationGroup, word: str = "opset") -> str:
    """Spells a group as in `T=float|double at opsets 11, 13 with axis=1 or axis=2`."""
    parts = [", ".join(group.types) or "any type"]
    if opsets := group.opsets:
        parts.append(f"at {word}{'s' if len(opsets) > 1 else ''} {', '.join(map(str, opsets))}")
    if group.axes:
        parts.append(f"with {' or '.join(group.axes)}")
    return " ".join(parts)


def spell_some(groups: Sequence[CombinationGroup], most: int = 3) -> str:
    """Spells the first few of some groups, and counts the members of the rest."""
    more = sum(map(size, groups[most:]))
    return "; ".join([*map(spell, groups[:most]), *([f"and {more} more"] if more else [])])


def _boxes(points: set[tuple[Any, ...]]) -> list[tuple[tuple[Any, ...], ...]]:
    """Joins points that differ in just one place, for each place in turn from the last."""
    boxes = [tuple((value,) for value in point) for point in points]
    for at in reversed(range(len(boxes[0]))):
        joined = collections.defaultdict(list)
        for box in boxes:
            joined[box[:at], box[at + 1 :]].append(box[at][0])
        boxes = [(*before, tuple(sorted(own)), *after) for (before, after), own in joined.items()]
    return sorted(boxes)
