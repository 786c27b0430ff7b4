"""Which of one op's kernels compete for the same nodes."""

import collections
import itertools
from collections.abc import Iterator, Sequence

from opcov.merge.registrations import Registered, RegisteredTypes

# Up to this many kernels, comparing them all costs less than choosing a slot to index them by.
_FEW = 8


def next_rivals(kernels: Sequence[Registered]) -> Iterator[tuple[Registered, Registered | None]]:
    """Yields each kernel with the first rival that follows it and starts before it ends."""
    # Rivals share a type in each slot, so only those that do in one need to be compared.
    position = _most_varied_slot(kernels) if len(kernels) > _FEW else 0
    later: dict[str, list[int]] = collections.defaultdict(list)
    for index in reversed(range(len(kernels))):
        kernel, nearest = kernels[index], len(kernels)
        for name in kernel.types.column(position):
            for at in reversed(later[name]):
                if at >= nearest or kernels[at].span[0] > kernel.span[1]:
                    break
                if _are_rivals(kernel, kernels[at]):
                    nearest = at
            later[name].append(index)
        yield kernel, kernels[nearest] if nearest < len(kernels) else None


def _most_varied_slot(kernels: Sequence[Registered]) -> int:
    width = max(len(kernel.types.columns) for kernel in kernels)
    variety = [len({kernel.types.column(at) for kernel in kernels}) for at in range(width)]
    return variety.index(max(variety)) if variety else 0


def coexist(one: Registered, other: Registered) -> bool:
    """Tells whether two kernels are of one op, and can be compiled together."""
    if one.fact.op.name != other.fact.op.name:
        return False  # Aliases of one op, such as Conv1d and Conv2d.
    branches = {each.conditional: each.branch for each in one.fact.conditions[:]}
    return not (
        branches
        and one.fact.origin.file == other.fact.origin.file
        and any(branches.get(c.conditional, c.branch) != c.branch for c in other.fact.conditions)
    )


def _are_rivals(one: Registered, other: Registered) -> bool:
    return share_types(one.types, other.types) and coexist(one, other)


def share_types(one: RegisteredTypes, other: RegisteredTypes) -> bool:
    """Tells whether two kernels both take some combination."""
    return any(
        len(ours) == len(theirs) and all(a & b for a, b in zip(ours, theirs, strict=True))
        for ours, theirs in itertools.product(one.combinations, other.combinations)
    )
