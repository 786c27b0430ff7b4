"""What a test's name and keys say: its backend, and its op or else its row."""

import functools
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from opcov.merge.backends import BackendNames
from opcov.merge.cases.case import Subject
from opcov.model import cases
from opcov.model.axes import Axes
from opcov.model.names import backends_in
from opcov.model.ops import OpKey
from opcov.proto.report_pb2 import Settings

_parse_op = functools.lru_cache(maxsize=2**14)(OpKey.parse)


class SuiteRow(NamedTuple):
    """Where a test with no op is shown.

    Attributes:
        suite: Its name up to the first `__`, less `_failing`.
        name: The name of its row within that suite.
        source: The file, or failing that the folder, that holds its code.
    """

    suite: str
    name: str
    source: str


class Subjects:
    """Reads `suite[_failing]__[backend__][src__]key__value__...`. A test's own keys win."""

    def __init__(self, settings: Settings, backends: BackendNames) -> None:
        """The backends are the names that are taken for one when they come first, with no key."""
        self._suites = {suite.name: suite for suite in settings.suites}
        self._backends = backends
        self._subject = functools.cache(_subject)

    def read(
        self, name: str, keys: Mapping[str, str], axes: Iterable[str] = ()
    ) -> tuple[Subject, Sequence[str]]:
        """Returns what a test is about, and the backends that it names.

        The name has no parameters. The keys are what its tags, its properties or a pattern say,
        and `axes` are those of them that are axes, in order.
        """
        backends = _backends(keys) if keys else ""
        if "__" in name:
            spelled = self._spelled(name)
            backends = backends or _backends(spelled)
            keys = {**spelled, **keys} if keys else spelled
        get = keys.get
        subject = self._subject(
            get("op"),
            get("domain", ""),
            get("case", ""),
            get("opset", ""),
            get("types") or get("type") or get("dtype", ""),
            tuple([(axis, keys[axis]) for axis in axes if axis in keys]) if axes else (),
        )
        return subject, backends_in(backends)

    def row(self, name: str, keys: Mapping[str, str], folder: str, alone: str) -> SuiteRow | None:
        """Returns the row of a test that has no op, or None if the report's settings leave it out.

        `alone` names the row if no key does. By default the suite's name does.
        """
        spelled = self._spelled(name)
        keys = {**spelled, **keys}
        suite = keys.get("suite") or name.partition("__")[0].removesuffix("_failing")
        settings = self._suites.get(suite) or Settings.Suite()
        others = ", ".join(value for key, value in spelled.items() if key not in cases.BACKEND_KEYS)
        row = keys.get(settings.row_key.lower()) or keys.get("src") or others or alone or suite
        if any(re.match(pattern, row) for pattern in settings.exclude):
            return None
        source = settings.source.replace("{row}", row) or keys.get("source") or folder
        return SuiteRow(suite, row, source)

    def _spelled(self, name: str) -> dict[str, str]:
        parts, keys, at = name.split("__"), {}, 1
        is_first = parts[1:] and self._backends.knows(parts[1])
        if is_first and not any(part.lower() in cases.BACKEND_KEYS for part in parts[1:-1]):
            keys["backend"], at = parts[1], 2
        if (len(parts) - at) % 2:
            keys["src"], at = parts[at], at + 1
        for key in range(at, len(parts), 2):
            keys[parts[key].lower()] = parts[key + 1]
        return keys


def _backends(keys: Mapping[str, str]) -> str:
    return keys.get("target_backends") or keys.get("backend", "")


def _subject(
    op: str | None, domain: str, record: str, opset: str, types: str, axes: Axes
) -> Subject:
    key = _parse_op(op, domain) if op else None
    return Subject(key, record, cases.opset_in(opset), cases.types_in(types), axes)
