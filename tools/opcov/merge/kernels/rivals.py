"""Which of one op's kernels compete for the same nodes."""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from opcov.merge.kernels.kernel import Kernel
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import TypeCombination

_NO_SLOT = frozenset({""})


class KernelTypes(NamedTuple):
    """The types of a kernel, in one spelling.

    Attributes:
        combinations: The types in each slot of each combination. A kernel that names no types has
            a single combination with no slots.
        columns: The types in their first slots, in their second ones, and so on. A combination
            that is too short for a column has an empty name there.
    """

    combinations: tuple[tuple[frozenset[str], ...], ...]
    columns: tuple[frozenset[str], ...]

    def column(self, position: int) -> frozenset[str]:
        """Returns one of the columns, or what one past their end would hold."""
        return self.columns[position] if position < len(self.columns) else _NO_SLOT

    def meet(self, other: "KernelTypes") -> bool:
        """Tells whether both take some combination."""
        return any(
            len(ours) == len(theirs) and all(a & b for a, b in zip(ours, theirs, strict=True))
            for ours, theirs in itertools.product(self.combinations, other.combinations)
        )


class Rivalry:
    """Compares kernels.

    Attributes:
        types_of: Reads the `types` of a kernel.
    """

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self.types_of = functools.cache(self._read_types)
        self._sharing = functools.lru_cache(maxsize=2**12)(self._find_sharing)

    def pairs(self, kernels: Sequence[Kernel]) -> list[tuple[Kernel, Kernel]]:
        """Returns each kernel with its first rival among the later ones that start before it ends.

        The kernels are in the order of their versions, and the pairs in the reverse of that.
        """
        found = []
        for index, lists in self._sharing(*[kernel.types for kernel in kernels]):
            kernel, nearest = kernels[index], len(kernels)
            for sharers, start in lists:
                for at in range(start, len(sharers)):
                    other = kernels[sharers[at]]
                    if sharers[at] >= nearest or other.terms.span[0] > kernel.terms.span[1]:
                        break
                    if kernel.terms.coexists(other.terms) and self._meet(kernel, other):
                        nearest = sharers[at]
            if nearest < len(kernels):
                found.append((kernel, kernels[nearest]))
        return found[::-1]

    def _meet(self, one: Kernel, other: Kernel) -> bool:
        return self.types_of(one.types).meet(self.types_of(other.types))

    def _find_sharing(
        self, *kernels: tuple[bytes, ...]
    ) -> list[tuple[int, list[tuple[list[int], int]]]]:
        """Rivals share a type in every slot, so only those that do in one slot are compared.

        Returns:
            The index of each kernel that does so with a later one and, for each such type, the
            indexes of all that have it, with the place in that list where the later ones start.
        """
        types = list(map(self.types_of, kernels))
        slots = range(max((len(each.columns) for each in types), default=0) or 1)
        position = max(slots, key=lambda at: len({each.column(at) for each in types}))
        by_type: dict[str, list[int]] = {}
        lists = []
        for index, each in enumerate(types):
            own = [by_type.setdefault(name, []) for name in each.column(position)]
            for sharers in own:
                sharers.append(index)
            lists.append([(sharers, len(sharers)) for sharers in own])
        later = ([pair for pair in own if pair[1] < len(pair[0])] for own in lists)
        return [(index, own) for index, own in enumerate(later) if own]

    def _read_types(self, serialized: tuple[bytes, ...]) -> KernelTypes:
        combinations = tuple(
            tuple(self._spelling.slot_types(sorted(whole.slots, key=lambda slot: slot.constraint)))
            for whole in map(TypeCombination.FromString, serialized)
        ) or ((),)
        columns = itertools.zip_longest(*combinations, fillvalue=_NO_SLOT)
        return KernelTypes(combinations, tuple(frozenset().union(*column) for column in columns))
