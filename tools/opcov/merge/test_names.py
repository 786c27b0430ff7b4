"""What a test's name and keys say: its suite, its backend, and its op or its row."""

import functools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from opcov.merge.backends import BackendNames
from opcov.model.backends import backends_in
from opcov.model.cases import BACKEND_KEYS, keyed_opset, keyed_types, spelled_keys, split_parameters
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Result, Test
from opcov.proto.report_pb2 import Settings

_parsed = functools.lru_cache(maxsize=2**16)(OpKey.parse)


class TestRow(NamedTuple):
    """Where a test with no op is shown.

    Attributes:
        suite: Its name up to the first `__`, less `_failing`.
        name: The name of its row within that suite.
        source: The file, or failing that the folder, that holds its code.
    """

    suite: str
    name: str
    source: str


class NamedTest(NamedTuple):
    """A test, and what it is about.

    Attributes:
        test: The fact.
        backends: The backends that it names, as it spells them.
        op: The op that it names, if any, as it spells it.
        row: Its row, if it names no op and the report's settings do not leave it out.
        opset: The opset that it names, or zero.
        types: The types that it names.
    """

    test: Test
    backends: list[str]
    op: OpKey | None
    row: TestRow | None
    opset: int
    types: tuple[str, ...]


def keyed_op(keys: Mapping[str, str]) -> OpKey | None:
    """Returns the op that the keys `op` and `domain` name, if they do."""
    text = keys.get("op")
    return _parsed(text, keys.get("domain", "")) if text else None


def keyed_backends(keys: Mapping[str, str]) -> list[str]:
    """Returns the backends that the key `backend` or `target_backends` names."""
    for key in BACKEND_KEYS:
        if text := keys.get(key):
            return text.replace(",", " ").split()
    return []


class TestNamer:
    """Reads `suite[_failing]__[backend__][src__]key__value__...`. A test's own keys win."""

    def __init__(self, settings: Settings, backends: BackendNames) -> None:
        """The backends are the names that are taken for one when they come first, with no key."""
        self._suites = {suite.name: suite for suite in settings.suites}
        self._backends = backends

    def name(self, test: Test) -> NamedTest:
        """Returns what a test is about."""
        own = dict(test.keys) if test.keys else {}
        name = test.name or test.label
        first, *parts = (split_parameters(name)[0] if test.is_case else name).split("__")
        first = first if parts else name
        spelled = self._spelled(parts)
        keys = spelled | own if own else spelled
        op = keyed_op(keys)
        row = None if op else self._row(test, first, spelled, keys)
        backends = (own and keyed_backends(own)) or keyed_backends(spelled)
        return NamedTest(test, backends, op, row, keyed_opset(keys), keyed_types(keys))

    def backends_of(self, result: Result) -> Sequence[str]:
        """Returns the backends that a result's target names, or else those given for its file."""
        target = Test(label=result.label, name=result.name, keys=result.keys)
        return self.name(target).backends or backends_in(result.backend)

    def _spelled(self, parts: list[str]) -> dict[str, str]:
        if parts and self._backends.knows(parts[0]) and not _has_backend_key(parts):
            return {"backend": parts[0]} | spelled_keys(parts[1:])
        return spelled_keys(parts)

    def _row(
        self, test: Test, first: str, spelled: Mapping[str, str], keys: Mapping[str, str]
    ) -> TestRow | None:
        suite = keys.get("suite") or first.removesuffix("_failing")
        settings = self._suites.get(suite) or Settings.Suite()
        others = ", ".join(value for key, value in spelled.items() if key not in BACKEND_KEYS)
        name = keys.get(settings.row_key.lower()) or keys.get("src") or others
        name = name or (first if test.is_case else suite)
        if any(re.match(pattern, name) for pattern in settings.exclude):
            return None
        source = settings.source.replace("{row}", name) or keys.get("source") or test.folder
        return TestRow(suite, name, source)


def _has_backend_key(parts: list[str]) -> bool:
    return any(part.lower() in BACKEND_KEYS for part in parts[:-1])
