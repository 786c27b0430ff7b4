"""Which conventions apply to a report."""

import fnmatch
import re
from collections.abc import Collection, Iterable

from opcov.model.conventions import joined
from opcov.proto.facts_pb2 import Conventions, Facts, TypeCombination


def applying(known: Iterable[Conventions], facts: Facts, domains: Collection[str]) -> Conventions:
    """Returns those that the facts state, and the known ones whose domains or types they use."""
    stated = sorted(facts.conventions, key=lambda each: each.SerializeToString(deterministic=True))
    used = (each for each in known if _has_domain(each, domains) or _has_type(each, facts))
    return joined((*used, *stated))


def _has_domain(conventions: Conventions, domains: Collection[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, glob) for name in domains for glob in conventions.domains)


def _has_type(conventions: Conventions, facts: Facts) -> bool:
    serialized = {whole.SerializeToString() for each in facts.registrations for whole in each.types}
    words = {
        word
        for whole in map(TypeCombination.FromString, serialized)
        for slot in whole.slots
        for name in slot.types
        for word in re.findall(r"[a-z0-9]+\(?", name.lower())
    }
    return not words.isdisjoint((f"{conventions.type_wrapper}(", *conventions.type_spellings))
