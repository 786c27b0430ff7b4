"""The builds in which a kernel is compiled, given the `#if` conditions that nothing settles."""

import functools
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence

from opcov.proto.facts_pb2 import Registration

# What is known of a build: some tests, such as `defined(A)` or `V>3`, each with whether it holds.
Build = frozenset[tuple[str, bool]]

# Past these, two conditions that are related are taken for unrelated ones.
_MOST_CHOICES = 8
_MOST_WAYS = 64
_LONGEST = 400

_NEGATED = re.compile(r"!(defined\(\w+\)|\w+|\(.*\))")


@functools.lru_cache(maxsize=2**12)
def ways(*conditions: str) -> list[Build]:
    """Returns the ways for all of some conditions to hold. `A || B` has two, and `A && B` one."""
    texts = [re.sub(r"\s", "", re.sub(r"\bdefined\s+(\w+)", r"defined(\1)", c)) for c in conditions]
    return _all([_ways(text, holds=True) for text in texts], "&&".join(texts), holds=True)


def needs(kernel: Registration) -> list[Build]:
    """Returns the ways for a kernel to be compiled."""
    return ways(*(each.text for each in kernel.conditions))


def is_in(build: Build, kernel: Registration) -> bool:
    """Tells whether a build surely has a kernel."""
    return any(way <= build for way in needs(kernel))


def builds(given: Build, kernels: Iterable[Registration]) -> Iterator[Build]:
    """Yields a build for each choice between the branches that some kernels are in.

    A kernel in both `#ifdef A` and its `#else` is in every one of them. A kernel in only the first
    is in none, unless `given` says that `A` is defined.
    """
    stated = {test for kernel in kernels for way in needs(kernel) for test in way}
    both_ways = {text for text, holds in stated if (text, not holds) in stated}
    choices = sorted(both_ways - {text for text, _ in given})[:_MOST_CHOICES]
    for values in itertools.product((True, False), repeat=len(choices)):
        yield given.union(zip(choices, values, strict=True))


def is_always_compiled(kernels: Sequence[Registration]) -> bool:
    """Tells whether every build has one of some kernels."""
    if not all(kernel.conditions for kernel in kernels):
        return True
    return all(any(is_in(build, k) for k in kernels) for build in builds(frozenset(), kernels))


def _ways(text: str, *, holds: bool) -> list[Build]:
    """Returns the ways for an expression with no spaces to hold, or to fail."""
    if len(text) <= _LONGEST and len(_split(text, "?")) == 1:
        for operator, one_suffices in (("||", holds), ("&&", not holds)):
            if len(parts := _split(text, operator)) > 1:
                found = [_ways(part, holds=holds) for part in parts]
                return (
                    [*itertools.chain(*found)] if one_suffices else _all(found, text, holds=holds)
                )
        if _is_bracketed(text):
            return _ways(text[1:-1], holds=holds)
        if (rest := _NEGATED.fullmatch(text)) and (text[1] != "(" or _is_bracketed(rest[1])):
            return _ways(rest[1], holds=not holds)
    return [frozenset({(text, holds)})]


def _all(parts: Sequence[list[Build]], text: str, *, holds: bool) -> list[Build]:
    if math.prod(map(len, parts)) > _MOST_WAYS:
        return [frozenset({(text, holds)})]
    return [frozenset().union(*chosen) for chosen in itertools.product(*parts)]


def _depths(text: str) -> list[int]:
    """Returns how many brackets are open after each character."""
    return list(itertools.accumulate((sign == "(") - (sign == ")") for sign in text))


def _is_bracketed(text: str) -> bool:
    return text.startswith("(") and text.endswith(")") and 0 not in _depths(text)[:-1]


def _split(text: str, operator: str) -> list[str]:
    """Splits at an operator, outside brackets."""
    depths, parts, start = _depths(text), [], 0
    for found in re.finditer(re.escape(operator), text):
        if not depths[found.start()]:
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]
