"""Axes: the further things by which cases differ, such as a layout, a shape or a kind of memory."""

import collections
import re
from collections.abc import Collection, Iterable, Sequence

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

# The axis whose value is the attributes that set a probe apart, as in `layout=1 mode=cubic`.
ATTRIBUTES = "attributes"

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


def sort_keys(result: Result, named: Collection[str]) -> None:
    """Notes which of the cases' keys are axes, and which may be. The user's names say it all."""
    keys = {key for case in result.cases for key in case.keys}.difference(KEYS, result.axes)
    if named:
        axes = {key for key in keys if any(is_named(key, name) for name in named)}
    else:
        axes = {key for key in keys if not _OF_A_CASE.isdisjoint(_words(key)[-1:])}
        others = {key for key in keys - axes if _OF_A_RUN.isdisjoint(_words(key))}
        for key, column in sorted(_columns([result], others).items()):
            is_of_run = any(map(re.compile(_UNSTEADY).fullmatch, set(column)))
            (result.run_keys if is_of_run else result.open_keys).append(key)
    result.axes[:] = sorted(axes.union(result.axes))


def settle_axes(results: Sequence[Result]) -> None:
    """Makes axes of the open keys that fit, however the cases are spread over the results."""
    keys = {key for result in results for key in result.open_keys}
    keys.difference_update(*(result.run_keys for result in results))
    results = [result for result in results if not keys.isdisjoint(result.open_keys)]
    axes, numbers = set(), []
    for key, column in _columns(results, keys).items():
        distinct = set(column)
        if any(map(_FRACTION.fullmatch, distinct)):
            if 2 * len(distinct) <= len(column):  # A parameter's values recur.
                numbers.append((len(distinct), key))
        elif not all(map(str.isdecimal, distinct)):
            axes.add(key)
        elif key not in _NUMBERING:
            numbers.append((len(distinct), key))
    if numbers:
        known = axes.union(*(result.axes for result in results))
        axes.update(_telling_numbers(results, known, [key for _, key in sorted(numbers)]))
    for result in results:
        result.axes[:] = sorted(axes.intersection(result.open_keys).union(result.axes))


def is_named(key: str, name: str) -> bool:
    """Tells whether a user's name means a key, as `Memory Config` means `memory_config`."""
    return _words(key) == _words(name)


def _words(key: str) -> list[str]:
    return re.findall(r"[^\W_]+", key.lower()) or [key]


def _columns(results: Sequence[Result], keys: Collection[str]) -> dict[str, list[str]]:
    """Returns the values of some keys."""
    columns = collections.defaultdict(list)
    for result in results if keys else ():
        for case in result.cases:
            for key in (own := case.keys):
                if key in keys:
                    columns[key].append(own[key])
    return columns


def _telling_numbers(results: Sequence[Result], axes: set[str], numbers: list[str]) -> list[str]:
    """A number can be a measurement, so it is an axis only if some cases differ in nothing else."""
    cases = [(result.backend.casefold(), case) for result in results for case in result.cases]

    def count_cases(*more: str) -> int:
        keys = [*KEYS - {"reason"}, *axes, *more]
        return len({(on, case.group, case.name, *map(case.keys.get, keys)) for on, case in cases})

    found, count = list[str](), count_cases()
    for key in numbers[:_MOST_NUMBERS]:
        if count < len(cases) and (with_key := count_cases(*found, key)) > count:
            found, count = [*found, key], with_key
    return found


def spell(axes: Iterable[tuple[str, str]]) -> list[str]:
    """Spells each as in `layout=tile`."""
    return [f"{name}={value}" for name, value in axes]
