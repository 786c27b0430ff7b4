"""Finds the cases that a listed name means, however much of their path it spells."""

import collections
import re
from collections.abc import Iterable, Iterator, Sequence

from opcov.merge.cases.case import Case
from opcov.merge.ops.record_names import RecordNames

_Path = tuple[str, ...]

# Runners put any of these between a suite and its case, or between folders.
_BETWEEN = re.compile(r"(?:\.py)?::|[./]")
_MAX_PARTS = 20


def path_of(case: Case) -> _Path:
    """Returns the parts of a whole name. The last has any parameters. A label has no parts."""
    if not case.name:
        return (case.label,)
    start, bracket, parameters = case.name.partition("[")
    *parts, last = _BETWEEN.split(f"{case.group}.{start}")
    return (*filter(None, parts), last + bracket + parameters)[-_MAX_PARTS:]


class NameIndex:
    """Cases by their names, also less any device or parameters, and by their records."""

    def __init__(self, cases: Iterable[Case], records: RecordNames, device: str = "") -> None:
        """A regex can spell out the device on which the records run, by default the first."""
        self._records, self._device = records, device or records.devices.first
        self._by_whole: dict[_Path, list[Case]] = collections.defaultdict(list)
        self._by_end: dict[_Path, list[Case]] = collections.defaultdict(list)
        self._spellings = {case: self._add(case) for case in cases}

    def find(self, listed: Case) -> Sequence[Case]:
        """Returns those that a name means. It can have more of their path than they do, or less."""
        if listed.is_regex:
            search = re.compile(listed.label).search
            return [case for case, names in self._spellings.items() if any(map(search, names))]
        path = path_of(listed)
        return next(
            filter(None, (self._by_end.get(path), *map(self._by_whole.get, _ends(path)))), ()
        )

    def of_record(self, record: str) -> Sequence[Case]:
        """Returns those that run a record."""
        return self._by_whole.get((record,), ())

    def _add(self, case: Case) -> set[str]:
        """Returns the spellings that a regex is tried on."""
        path = path_of(case)
        plain = self._records.devices.split(path[-1])[0]
        forms = {path[-1], plain, plain.partition("[")[0]}
        paths = {(*path[:-1], form) for form in forms}
        if record := self._records.find(case.name, case.subject.record):
            paths.add((record,))
            forms |= {record, f"{record}_{self._device}"}
        for own in paths:
            self._by_whole[own].append(case)
        for end in {end for own in paths for end in _ends(own)}:
            self._by_end[end].append(case)
        return {*forms, ".".join(path)}


def _ends(path: _Path) -> Iterator[_Path]:
    return (path[start:] for start in range(len(path)))
