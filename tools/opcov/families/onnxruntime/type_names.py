"""Element types, as C++ and the names of kernel classes spell them."""

import re
from collections.abc import Sequence

from opcov.families.onnx import ONNX
from opcov.plugin import Spelling

_SPELLING = Spelling(ONNX)
_CPP_NAMES = {
    "bfloat16": "BFloat16",
    "float16": "MLFloat16",
    "float4e2m1": "Float4E2M1x2",
    "int2": "Int2x4",
    "int4": "Int4x2",
    "string": "std::string",
    "uint2": "UInt2x4",
    "uint4": "UInt4x2",
}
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


def cpp_name(element: str) -> str:
    """Returns ONNX Runtime's C++ type for an element type."""
    if element.startswith(("float6", "float8")):
        return "Float" + element.removeprefix("float").upper()
    return _CPP_NAMES.get(element) or (f"{element}_t" if "int" in element else element)
