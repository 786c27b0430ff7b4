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

# A key that ends in one of these words is an axis, whatever its values are.
_OF_A_CASE = frozenset(
    """
    layout mode format major shape shapes size sizes dim dims rank axis axes batch steps width
    height channels stride strides padding dilation groups alpha beta eps epsilon scale
    """.split()
)
# Any other key with one of these words says how or where a case ran, and not which case it is.
_OF_A_RUN = frozenset(
    """
    time times timestamp date datetime duration elapsed took runtime latency started finished wall
    s sec secs seconds ms millis milliseconds us ns cycles flops gflops tflops throughput speed
    speedup kb mb gb peak rss diff pcc ulp error errors err message msg note notes comment comments
    reason why details description exception traceback stdout stderr log url link commit sha
    revision build job run host hostname machine worker pid user attempt attempts retries tries
    """.split()
)
_NUMBERING = "id", "index", "idx", "no", "number", "row", "line", "#"
# Each column of numbers that is tried takes a pass over the cases.
_MOST_NUMBERS = 20
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
# It is slow to compile, and most runs never need it.
_UNSTEADY = rf"""(?ix)
    (?:PT)?(?:\d[\d.,]*\s*(?:[mnuµ]?s|secs?|seconds?|min|[hm](?=\s*\d))\s*)+  # A duration.
    | \d[\d.,]*\s*(?:[KMG]i?B|%)                                    # A size or a share.
    | \d{{4}}-\d\d-\d\d.* | \d{{1,4}}([./])\d\d?\1\d{{2,4}}\b.*         # A date.
    | \d\d?-\d\d?-20\d\d\b.* | 20\d\d[01]\d[0-3]\d(?:[-_T]?\d{{4}}.*)?
    | (?:[a-z]+,?\s)?(?:{_MONTH}\s+\d | \d\d?[-\s]{_MONTH}[-\s]\d).*
    | \d\d?:\d\d(?::\d\d)?\b.*                                      # A time.
    | 1\d{{9}}(?:\d{{3}})*                                    # Seconds since 1970, or parts.
    | [0-9a-f]{{32,}} | [0-9a-f]{{8}}(?:-[0-9a-f]{{4}}){{3}}-[0-9a-f]{{12}}  # A hash or a UUID.
    | pass(?:ed)? | fail(?:ed)? | ok | skip(?:ped)?                 # The outcome once more.
"""
_FRACTION = re.compile(r"[-+]?(?:\d*[.,]\d+|\d+(?:\.\d+)?[eE][-+]?\d+)")


def chosen_axes(result: Result, named: Collection[str]) -> list[str]:
    """Returns the cases' keys that are axes: those that the user named, or else all that fit."""
    values = collections.defaultdict(list)
    for case in result.cases:
        for key in (keys := case.keys):
            if key not in KEYS:
                values[key].append(keys[key])
    if named:
        return sorted(key for key in values if any(is_named(key, name) for name in named))
    axes, numbers = [], []
    for key, column in values.items():
        words, distinct = _words(key), set(column)
        is_unsteady = re.compile(_UNSTEADY).fullmatch
        if not _OF_A_CASE.isdisjoint(words[-1:]):
            axes.append(key)
        elif not _OF_A_RUN.isdisjoint(words) or any(map(is_unsteady, distinct)):
            continue
        elif any(map(_FRACTION.fullmatch, distinct)):
            if 2 * len(distinct) <= len(column):  # A parameter's values recur.
                numbers.append((len(distinct), key))
        elif not all(map(str.isdecimal, distinct)):
            axes.append(key)
        elif key not in _NUMBERING:
            numbers.append((len(distinct), key))
    return sorted(_with_numbers(result, axes, [key for _, key in sorted(numbers)]))


def is_named(key: str, name: str) -> bool:
    """Tells whether a user's name means a key, as `Memory Config` means `memory_config`."""
    return _words(key) == _words(name)


def _words(key: str) -> list[str]:
    return re.findall(r"[^\W_]+", key.lower()) or [key]


def _with_numbers(result: Result, axes: list[str], numbers: list[str]) -> list[str]:
    """A number can be a measurement, so it is an axis only if some cases differ in nothing else."""

    def count_cases(*more: str) -> int:
        keys = [*KEYS - {"reason"}, *axes, *more]
        return len({(case.group, case.name, *map(case.keys.get, keys)) for case in result.cases})

    count = count_cases() if numbers else 0
    for key in numbers[:_MOST_NUMBERS]:
        if count < len(result.cases) and (with_key := count_cases(key)) > count:
            axes, count = [*axes, key], with_key
    return axes


def spell(axes: Iterable[tuple[str, str]]) -> list[str]:
    """Spells each as in `layout=tile`."""
    return [f"{name}={value}" for name, value in axes]
