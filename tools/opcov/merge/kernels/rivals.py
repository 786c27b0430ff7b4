"""Which of one op's kernels compete for the same nodes."""

import collections
import functools
import itertools
from collections.abc import Iterator, Sequence

from opcov.merge.kernels.kernel import Kernel, KernelTypes
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import TypeCombination


class Rivalry:
    """Compares kernels.

    Attributes:
        types_of: Reads the `types` of a kernel.
    """

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self.types_of = functools.cache(self._read_types)

    def pairs(self, kernels: Sequence[Kernel]) -> Iterator[tuple[Kernel, Kernel]]:
        """Yields each kernel with its first rival among the later ones that start before it ends.

        The kernels are in the order of their versions.
        """
        types = [self.types_of(kernel.types) for kernel in kernels]
        # Rivals share a type in every slot, so only those that share one in this slot are compared.
        position = _most_varied_slot(types)
        later: dict[str, list[int]] = collections.defaultdict(list)
        for index in reversed(range(len(kernels))):
            kernel, nearest = kernels[index], len(kernels)
            for name in types[index].column(position):
                for at in reversed(later[name]):
                    if at >= nearest or kernels[at].terms.span[0] > kernel.terms.span[1]:
                        break
                    if _share_types(types[index], types[at]) and coexist(kernel, kernels[at]):
                        nearest = at
                later[name].append(index)
            if nearest < len(kernels):
                yield kernel, kernels[nearest]

    def _read_types(self, serialized: tuple[bytes, ...]) -> KernelTypes:
        return KernelTypes.of(
            self._spelling.slot_types(sorted(whole.slots, key=lambda slot: slot.constraint))
            for whole in map(TypeCombination.FromString, serialized)
        )


def coexist(one: Kernel, other: Kernel) -> bool:
    """Tells whether two kernels are of one op, and can be compiled together."""
    if one.op.name != other.op.name:
        return False  # Aliases of one op, such as Conv1d and Conv2d.
    ours, theirs = one.terms.branches, other.terms.branches
    if not ours or one.file != other.file:
        return True
    return all(theirs.get(conditional, branch) == branch for conditional, branch in ours.items())


def _most_varied_slot(types: Sequence[KernelTypes]) -> int:
    width = max([len(each.columns) for each in types], default=0)
    if width < 2:
        return 0
    return max(range(width), key=lambda at: len({each.column(at) for each in types}))


def _share_types(one: KernelTypes, other: KernelTypes) -> bool:
    return any(
        len(ours) == len(theirs) and all(a & b for a, b in zip(ours, theirs, strict=True))
        for ours, theirs in itertools.product(one.combinations, other.combinations)
    )
