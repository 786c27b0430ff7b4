"""What a test's name and keys say: its suite, its backend, and its op or its row."""

import dataclasses

from opcov.merge.backends import BackendNames
from opcov.model.errors import InputError, place
from opcov.model.labels import target_name
from opcov.model.ops import parse_op
from opcov.proto.facts_pb2 import Op, Test

_BACKEND_KEYS = ("target_backends", "backend")


@dataclasses.dataclass(frozen=True)
class NamedTest:
    """A test, and what it is about.

    Attributes:
        test: The fact.
        suite: Its name up to the first `__`, less `_failing`.
        backends: The backends that it runs on, as it spells them.
        op: The op that it names, if any.
        row: The name of its row within its suite, should it have no op.
    """

    test: Test
    suite: str
    backends: list[str]
    op: Op | None
    row: str


def name_test(test: Test, known_backends: BackendNames) -> NamedTest:
    """Reads `suite[_failing]__[backend__][src__]key__value__...`. The test's own keys win.

    Args:
        test: The test.
        known_backends: The names that are taken for a backend when they come first, with no key.
    """
    suite, *parts = target_name(test.label).split("__")
    suite = suite.removesuffix("_failing")
    spelled = {}
    keyed = any(part.lower() in _BACKEND_KEYS for part in parts[:-1])
    if parts and not keyed and known_backends.knows(parts[0]):
        spelled["backend"] = parts.pop(0)
    if len(parts) % 2:
        spelled["src"] = parts.pop(0)
    spelled.update(zip(map(str.lower, parts[::2]), parts[1::2], strict=True))

    keys = {**spelled, **test.keys}
    named = (source.get(key) for source in (test.keys, spelled) for key in _BACKEND_KEYS)
    backends = next(filter(None, named), test.default_backend).replace(",", " ").split()
    if not backends:
        raise InputError(
            place(test.origin),
            f"the test {test.label} names no backend",
            "Name it ...__target_backends__NAME, tag it backend=NAME, or give its suite a backend "
            "(`backend` on op_tests, or BACKEND=FILE). If the backend comes first in the name, "
            "with no key, list it in the report's backends.",
        )

    op = parse_op(keys["op"]) if keys.get("op") else None
    if op and not op.domain:
        op.domain = keys.get("domain", "")
    others = ", ".join(value for key, value in spelled.items() if key not in _BACKEND_KEYS)
    return NamedTest(test, suite, backends, op, keys.get("src") or others or suite)
