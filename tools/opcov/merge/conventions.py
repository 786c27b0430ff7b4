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
    used = (each for each in known if _has_domain(each, domains) or _has_type(each, words))
    return joined((*used, *stated))


def _has_domain(conventions: Conventions, domains: Collection[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, glob) for name in domains for glob in conventions.domains)


def _has_type(conventions: Conventions, words: set[str]) -> bool:
    return not words.isdisjoint((f"{conventions.type_wrapper}(", *conventions.type_spellings))
