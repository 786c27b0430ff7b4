"""Which of one op's kernels compete for the same nodes."""

import collections
import functools
import itertools
from collections.abc import Sequence

from opcov.merge.kernels.kernel import Kernel
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import TypeCombination

# Pairs of kernels, by their indices.
Rivals = tuple[tuple[int, int], ...]

_NO_SLOT = frozenset({""})


class Rivalry:
    """Compares kernels.

    Attributes:
        types_of: Reads a kernel's `types`, as the types in each slot of each combination.
    """

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self.types_of, self._slots = functools.cache(self._read), functools.cache(self._by_slot)
        self._shared = functools.lru_cache(maxsize=2**12)(self._find_shared)

    def pairs(self, kernels: Sequence[Kernel]) -> Rivals:
        """Returns each kernel with its first rival among the later ones that start before it ends.

        The kernels are in the order of their versions, and the pairs in the reverse of that.
        """
        found, later = [], dict[str, list[int]]()
        for index, names in self._shared(*[kernel.types for kernel in kernels]):
            kernel, nearest = kernels[index], len(kernels)
            for name in names:
                for at in reversed(later.setdefault(name, [])):
                    if at >= nearest or kernels[at].terms.span[0] > kernel.terms.span[1]:
                        break
                    if self._compete(kernel, kernels[at]):
                        nearest = at
                later[name].append(index)
            if nearest < len(kernels):
                found.append((index, nearest))
        return tuple(found)

    def _compete(self, one: Kernel, other: Kernel) -> bool:
        both = itertools.product(self.types_of(one.types), self.types_of(other.types))
        return one.terms.coexists(other.terms) and any(
            len(ours) == len(theirs) and all(map(frozenset.intersection, ours, theirs))
            for ours, theirs in both
        )

    def _find_shared(self, *kernels: tuple[bytes, ...]) -> list[tuple[int, list[str]]]:
        """Rivals share a type in every slot, so it is enough to look at the most varied one.

        Returns the index of each kernel that shares types there, with those types, the last first.
        """
        slots = itertools.zip_longest(*map(self._slots, kernels), fillvalue=_NO_SLOT)
        slot = max(slots, key=lambda of_each: len(set(of_each)))
        counts = collections.Counter(name for names in slot for name in names)
        shared = ([name for name in names if counts[name] > 1] for names in slot)
        return [(index, names) for index, names in enumerate(shared) if names][::-1]

    def _by_slot(self, types: tuple[bytes, ...]) -> list[frozenset[str]]:
        slots = itertools.zip_longest(*self.types_of(types), fillvalue=_NO_SLOT)
        return [frozenset().union(*slot) for slot in slots] or [_NO_SLOT]

    def _read(self, types: tuple[bytes, ...]) -> tuple[tuple[frozenset[str], ...], ...]:
        return tuple(
            tuple(self._spelling.slot_types(sorted(whole.slots, key=lambda slot: slot.constraint)))
            for whole in map(TypeCombination.FromString, types)
        ) or ((),)
