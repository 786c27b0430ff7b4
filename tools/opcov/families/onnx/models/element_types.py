"""The element types that a model gives by number."""

import functools
import re

from opcov.families.onnx import ELEMENT_TYPES

# How one that has no name yet is spelled.
UNKNOWN_ELEMENT = re.compile(r"\btype(\d+)")


@functools.lru_cache
def tensor_of(number: int) -> str:
    """Spells the tensor whose element type has this number in a model. Zero gives nothing."""
    return f"tensor({element_name(number)})" if number > 0 else ""


def element_name(number: int) -> str:
    """Spells the element type that has this number in a model. Zero gives nothing."""
    if number <= 0:
        return ""
    return ELEMENT_TYPES[number] if number < len(ELEMENT_TYPES) else f"type{number}"
