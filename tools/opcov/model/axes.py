"""Axes: the further things by which cases differ, such as a layout, a shape or a kind of memory."""

import collections
import re
from collections.abc import Collection, Iterable

from opcov.model.cases import KEYS
from opcov.model.options import Option
from opcov.proto.facts_pb2 import Result

AXIS_KEYS = Option[tuple[str, ...]](
    "axis_keys",
    "The columns or properties that are axes, such as `layout`. By default, all that do not look "
    "like a time, a measurement or something else that differs from run to run.",
    (),
    flag="axis-key",
    metavar="KEY",
)

# The name and the value of each axis, in the order of their names.
Axes = tuple[tuple[str, str], ...]

# A key with one of these words says how or where a case ran, and not which case it is.
_OF_A_RUN = frozenset(
    """
    time times timestamp date datetime duration elapsed runtime latency started finished wall
    s sec secs seconds ms millis milliseconds us ns cycles flops gflops tflops throughput speed
    speedup kb mb gb peak rss diff pcc ulp error errors err message msg note notes comment comments
    log url link commit sha revision build job run host hostname machine worker pid user
    attempt attempts retries tries
    """.split()
)
_NUMBERING = "id", "index", "idx", "no", "number", "row", "line", "#"
_MEASURED = re.compile(
    r"""
    [-+]?(?:\d*[.,]\d+|\d+(?:\.\d+)?e[-+]?\d+)\s*%?   # A fraction.
    | \d[\d.,]*\s*(?:[mnuµ]?s|sec|min|[KMG]i?B)       # A duration or a size.
    | \d{4}-\d\d-\d\d.* | \d{1,4}[./]\d\d?[./]\d{2,4}\b.*  # A date.
    | \d\d?:\d\d(?::\d\d)?\b.*                        # A time.
    | 1\d{9}(?:\d{3})*                                # Seconds since 1970, or parts of them.
    | [0-9a-f]{32,} | [0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}  # A hash or a UUID.
    | pass(?:ed)? | fail(?:ed)? | ok | skip(?:ped)?   # The outcome once more.
    """,
    re.VERBOSE | re.IGNORECASE,
)


def chosen_axes(result: Result, named: Collection[str]) -> list[str]:
    """Returns the cases' keys that are axes: those that the user named, or else all that fit."""
    values = collections.defaultdict(set)
    for case in result.cases:
        for key in (keys := case.keys):
            if key not in KEYS:
                values[key].add(keys[key])
    if named:
        return sorted(key for key in values if _words(key) in map(_words, named))
    return sorted(key for key, own in values.items() if _is_axis(key, own))


def _words(key: str) -> list[str]:
    return re.findall(r"[^\W_]+", key.lower())


def _is_axis(key: str, values: Iterable[str]) -> bool:
    """Tells whether a key is part of a case's identity, or can differ from one run to the next."""
    if not _OF_A_RUN.isdisjoint(_words(key)):
        return False
    if key in _NUMBERING:
        return not all(value.isdecimal() for value in values)
    return not any(map(_MEASURED.fullmatch, values))


def spell(axes: Iterable[tuple[str, str]]) -> list[str]:
    """Spells each as in `layout=tile`."""
    return [f"{name}={value}" for name, value in axes]
