"""How far a registration reaches."""

import functools
from collections.abc import Sequence

from opcov.model import versions
from opcov.model.errors import InputError, place
from opcov.model.versions import OPEN, Span
from opcov.proto.facts_pb2 import Registration


def covered(registration: Registration, schema_starts: Sequence[int]) -> list[Span]:
    """Returns the opsets that a registration with versions covers.

    Args:
        registration: The registration.
        schema_starts: The opset at which each of the op's schemas starts, in order.
            If there are none, the registration is taken as written.
    """
    start, end = versions.to_span(registration.versions)
    if not schema_starts:
        return [(start, end)]
    if registration.matching == Registration.BY_SCHEMA:
        return list(_schemas_between(start, start if end == OPEN else end, *schema_starts))
    if registration.matching == Registration.UNSTATED and end == OPEN and start < schema_starts[-1]:
        raise InputError(
            place(registration.origin),
            f"{registration.op.name} is registered from {start} with no end, and the input does "
            f"not say whether that covers its later schema {schema_starts[-1]}",
            "Say what an open end means, with --open-end or `open_end`: this-schema (as in ONNX "
            "Runtime) or all-later.",
        )
    return [(max(start, schema_starts[0]), end)] if end >= schema_starts[0] else []


@functools.lru_cache(maxsize=2**14)
def _schemas_between(first: int, last: int, *schema_starts: int) -> tuple[Span, ...]:
    return tuple(span for span in versions.lifetimes(schema_starts) if first <= span[0] <= last)
