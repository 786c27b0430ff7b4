"""What a test's name and keys say: its suite, its backend, and its op or its row."""

import dataclasses
import re
from collections.abc import Mapping

from opcov.merge.backends import BackendNames
from opcov.model.labels import label_path, target_name
from opcov.model.ops import parse_op
from opcov.proto.facts_pb2 import Op, Test
from opcov.proto.report_pb2 import Settings

_BACKEND_KEYS = ("target_backends", "backend")


@dataclasses.dataclass(frozen=True)
class NamedTest:
    """A test, and what it is about.

    Attributes:
        test: The fact.
        suite: Its name up to the first `__`, less `_failing`.
        backends: The backends that it names, as it spells them.
        op: The op that it names, if any.
        row: The name of its row within its suite, should it have no op.
        source: The file, or failing that the folder, that holds its code.
        excluded: The report's settings leave its row out.
    """

    test: Test
    suite: str
    backends: list[str]
    op: Op | None
    row: str
    source: str
    excluded: bool


def keyed_op(keys: Mapping[str, str]) -> Op | None:
    """Returns the op that the keys `op` and `domain` name, if they do."""
    if not keys.get("op"):
        return None
    op = parse_op(keys["op"])
    op.domain = op.domain or keys.get("domain", "")
    return op


class TestNamer:
    """Reads `suite[_failing]__[backend__][src__]key__value__...`. A test's own keys win."""

    def __init__(self, settings: Settings, backends: BackendNames) -> None:
        """The backends are the names that are taken for one when they come first, with no key."""
        self._suites = {suite.name: suite for suite in settings.suites}
        self._backends = backends

    def name(self, test: Test) -> NamedTest:
        """Returns what a test is about."""
        is_target = test.label.startswith(("//", "@"))
        first, *parts = (target_name(test.label) if is_target else test.keys["name"]).split("__")
        spelled = self._spelled(parts)
        keys = {**spelled, **test.keys}
        named = (source.get(key) for source in (test.keys, spelled) for key in _BACKEND_KEYS)

        suite = keys.get("suite") or first.removesuffix("_failing")
        settings = self._suites.get(suite) or Settings.Suite()
        others = ", ".join(value for key, value in spelled.items() if key not in _BACKEND_KEYS)
        row = keys.get(settings.row_key.lower()) or keys.get("src") or others
        row = row or (suite if is_target else first)
        folder = label_path(f"{test.label.partition(':')[0]}:.")[:-2] if is_target else ""
        return NamedTest(
            test=test,
            suite=suite,
            backends=next(filter(None, named), "").replace(",", " ").split(),
            op=keyed_op(keys),
            row=row,
            source=settings.source.replace("{row}", row) or keys.get("source") or folder,
            excluded=any(re.match(pattern, row) for pattern in settings.exclude),
        )

    def _spelled(self, parts: list[str]) -> dict[str, str]:
        spelled = {}
        keyed = any(part.lower() in _BACKEND_KEYS for part in parts[:-1])
        if parts and not keyed and self._backends.knows(parts[0]):
            spelled["backend"], *parts = parts
        if len(parts) % 2:
            spelled["src"], *parts = parts
        return spelled | dict(zip(map(str.lower, parts[::2]), parts[1::2], strict=True))
