"""The identity of a case in a test's XML."""

from opcov.proto.facts_pb2 import Result

BACKEND_KEYS = ("target_backends", "backend")

# Other properties, such as a duration, can differ from run to run.
_TELLING = ("op", "domain", "case", *BACKEND_KEYS)

CaseKey = tuple[str, ...]


def case_key(case: Result.Case) -> CaseKey:
    """Returns what a case has in common with its other runs: its group, name and subject."""
    subject = (case.keys.get(key, "") for key in _TELLING) if case.keys else ()
    return case.group, case.name, *filter(None, subject)
