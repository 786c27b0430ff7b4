"""Finds the tests or cases that a listed name means, however much of their path it spells."""

import collections
import re
from collections.abc import Iterator
from typing import Generic, TypeVar

from opcov.model import cases
from opcov.proto.facts_pb2 import Test

_Item = TypeVar("_Item")
_Path = tuple[str, ...]

# Runners put any of these between a suite and its case, or between folders.
_BETWEEN = re.compile(r"[./]")
_MAX_PARTS = 20


def path_of(group: str, name: str) -> _Path:
    """Returns the parts of a whole name. The last has any parameters."""
    start, bracket, parameters = name.partition("[")
    *parts, last = _BETWEEN.split(f"{group}.{start}")
    return (*filter(None, parts), last + bracket + parameters)[-_MAX_PARTS:]


def path_of_test(test: Test) -> _Path:
    """A target is known only by its whole label."""
    if not test.is_case:
        return (test.label,)
    return path_of(test.keys.get("suite", ""), test.name or test.label)


class NameIndex(Generic[_Item]):
    """Things by their names."""

    def __init__(self, device: str = "") -> None:
        """A regex can spell out the device on which the records run, by default the CPU."""
        self._device = device or cases.DEVICES[0]
        self._items: list[tuple[_Item, set[str]]] = []
        self._by_whole: dict[_Path, set[int]] = collections.defaultdict(set)
        self._by_end: dict[_Path, set[int]] = collections.defaultdict(set)

    def add(self, item: _Item, path: _Path, record: str = "") -> None:
        """Adds a thing. It is also known without its device or parameters, and by its record."""
        number, (*groups, last) = len(self._items), path
        plain = cases.split_device(last)[0]
        forms = {last, plain, plain.partition("[")[0]}
        spelled = {*forms, ".".join(path), record, record and f"{record}_{self._device}"}
        self._items.append((item, spelled - {""}))
        for own in (*((*groups, form) for form in forms), *[(record,)] * bool(record)):
            self._by_whole[own].add(number)
            for end in _ends(own):
                self._by_end[end].add(number)

    def find(self, listed: Test) -> list[_Item]:
        """Returns those that a name means. It can have more of their path than they do, or less."""
        if listed.is_regex:
            search = re.compile(listed.label).search
            return [item for item, names in self._items if any(map(search, names))]
        path = path_of_test(listed)
        options = self._by_end.get(path), *map(self._by_whole.get, _ends(path))
        return [self._items[number][0] for number in sorted(next(filter(None, options), ()))]

    def of_record(self, record: str) -> list[_Item]:
        """Returns those that run a record."""
        return [self._items[number][0] for number in sorted(self._by_whole.get((record,), ()))]


def _ends(path: _Path) -> Iterator[_Path]:
    return (path[start:] for start in range(len(path)))
