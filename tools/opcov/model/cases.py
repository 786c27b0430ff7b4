"""The keys and the identity of a test case."""

from collections.abc import Iterable

from opcov.proto.facts_pb2 import Result

BACKEND_KEYS = ("target_backends", "backend")

# Other properties, such as a duration, can differ from run to run.
_TELLING = ("op", "domain", "case", *BACKEND_KEYS)

CaseKey = tuple[str, ...]


def case_key(case: Result.Case) -> CaseKey:
    """Returns what a case has in common with its other runs: its group, name and subject."""
    subject = (case.keys.get(key, "") for key in _TELLING) if case.keys else ()
    return case.group, case.name, *filter(None, subject)


def keys_of(stated: Iterable[tuple[str, str | None]]) -> dict[str, str]:
    """Returns tags, properties or a pattern's groups as keys: in lower case, and none empty."""
    return {key.strip().lower(): value.strip() for key, value in stated if value}
