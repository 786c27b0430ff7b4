"""The element types that a kernel's class name holds, and which of its op's values they are."""

import re
from collections.abc import Sequence

from opcov.families.onnx import ONNX
from opcov.model.types import Spelling

# An input or output by its number, such as ("inputs", 0).
Position = tuple[str, int]

_IN_0, _IN_1, _OUT_0 = ("inputs", 0), ("inputs", 1), ("outputs", 0)

# The ops whose kernels are named for more, or for other, than the type of their first input.
_POSITIONS = {
    "DequantizeLinear": (_IN_0, _OUT_0),
    "Dropout": (_IN_0, _IN_1),
    "DynamicQuantizeLinear": (_OUT_0,),
    "DynamicSlice": (_IN_1,),
    "GatherND": (_IN_1,),
    "LabelEncoder": (_IN_0, _OUT_0),
    "OneHot": (_IN_0, _OUT_0, _IN_1),
    "QuantizeLinear": (_OUT_0, _IN_0),
    "Slice": (_IN_1,),
    "Where": (_IN_1,),
}

# Models compute shapes and indices with these ops, whatever the types of their data.
_INDEX_OPS = "Add Concat Div DynamicSlice Equal GatherND Greater Less Mul Neg Slice Sub".split()
_ALWAYS_ALLOWED = {
    **dict.fromkeys(_INDEX_OPS, ("int32", "int64")),
    "DequantizeLinear": ("int8", "uint8", "int32"),
}

_SPELLING = Spelling(ONNX)
_PART = re.compile(r"[^_]+(?:_t(?![^_]))?")


def element(written: str) -> str | None:
    """Returns ONNX's name for an element type, such as `float16`, if it is one."""
    return _SPELLING.element(written.strip().removesuffix("_t"))


def elements(written: Sequence[str]) -> tuple[str, ...]:
    """Returns the types in a kernel's type arguments: `float_int8_t` has two.

    If any part is not a type, the name says nothing sure, and none is returned.
    """
    found = [element(part) or "" for argument in written for part in _PART.findall(argument)]
    return tuple(found) if all(found) else ()


def positions(op: str, count: int) -> tuple[Position, ...]:
    """Returns what each of a kernel's `count` types is the type of, or nothing if not known."""
    known = _POSITIONS.get(op, (_IN_0,))
    return known[:count] if count <= len(known) else ()


def always_allowed(op: str) -> tuple[str, ...]:
    """Returns the types that an op keeps, whatever the globally allowed ones are."""
    return _ALWAYS_ALLOWED.get(op, ())
