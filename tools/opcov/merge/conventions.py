"""Which conventions apply to a report."""

import fnmatch
import re
from collections.abc import Collection, Iterable

from opcov.model.conventions import joined
from opcov.proto.facts_pb2 import Conventions, TypeCombination


def applying(
    known: Iterable[Conventions],
    stated: Iterable[Conventions],
    domains: Collection[str],
    types: Iterable[bytes],
) -> Conventions:
    """Returns those that the facts state, and the known ones whose domains or types they use.

    The types are those of the kernels, each a serialized `TypeCombination`.
    """
    words = {
        word
        for whole in map(TypeCombination.FromString, types)
        for slot in whole.slots
        for name in slot.types
        for word in re.findall(r"[a-z0-9]+\(?", name.lower())
    }
    used = [
        each
        for each in known
        if any(fnmatch.fnmatchcase(name, glob) for name in domains for glob in each.domains)
        or not words.isdisjoint((f"{each.type_wrapper}(", *each.type_spellings))
    ]
    return joined((*used, *stated))
