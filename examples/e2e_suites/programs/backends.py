"""Three toy backends. Each is the rounding that its arithmetic applies to every value."""

import math
import struct
import sys

_ROUNDING = {
    "float64": float,
    "float16": lambda value: struct.unpack("e", struct.pack("e", value))[0],
    "integer": int,
}

rounded = _ROUNDING[sys.argv[1]]


def total(values):
    result = 0
    for value in values:
        result = rounded(result + rounded(value))
    return result


def expect(actual, exact):
    assert math.isclose(actual, exact, rel_tol=1e-3), f"{actual} is not {exact}"
