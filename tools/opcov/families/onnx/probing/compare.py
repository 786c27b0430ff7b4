"""Compares a backend's outputs with the right ones."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from opcov.families.onnx.probing import values
from opcov.families.onnx.probing.example import Example, Port
from opcov.families.onnx.probing.values import Tensor, Value

# A few units in the last place, since the steps of an op may each round.
_ROUNDING = {"bfloat16": 2.4e-2, "float16": 5e-3}


class Tolerance(NamedTuple):
    """How far off a float may be. The defaults are those of ONNX's own test loader.

    Attributes:
        rtol: As a part of the right value.
        of_largest: As a part of the output's largest value, since a sum's terms may cancel.
    """

    rtol: float = 1e-3
    atol: float = 1e-7
    of_largest: float = 0


class Difference(NamedTuple):
    """One way in which an output differs.

    Attributes:
        reason: It is the same on every machine.
        error: The largest error as a multiple of the tolerance: up to 1 passes. It is infinite
            for a difference that is no matter of degree.
    """

    reason: str
    detail: str = ""
    error: float = math.inf


def worst(actual: Sequence[object], example: Example) -> Difference:
    """Returns the largest difference from an example's outputs, in its least precise type."""
    names = {values.element(each.type) for each in (*example.inputs, *example.outputs) if each}
    rounding = max(_ROUNDING.get(name, 0) for name in names)
    tolerance = Tolerance(rounding, 1e-6, rounding) if rounding else Tolerance(1e-3, 1e-6, 1e-4)
    found = differences(actual, example.results(), tolerance)
    return max(found, key=lambda each: each.error, default=Difference("", error=0))


def differences(
    actual: Sequence[object], expected: Mapping[str, Port], tolerance: Tolerance
) -> Iterator[Difference]:
    """Yields every difference."""
    if len(actual) != len(expected):
        yield _unequal("number of outputs", len(actual), len(expected))
        return
    for got, (name, want) in zip(actual, expected.items(), strict=True):
        for found in _compare(got, want.value, tolerance, want.slack):
            yield found._replace(detail=f"output {name}: {found.detail}")


def _compare(got: object, want: Value, tolerance: Tolerance, slack: Tensor) -> Iterator[Difference]:
    if isinstance(want, np.ndarray) and isinstance(got, np.ndarray | np.generic):
        yield from _compare_tensors(np.asarray(got), want, tolerance, slack)
    elif isinstance(want, list) and isinstance(got, list):
        if len(got) != len(want):
            yield _unequal("sequence length", len(got), len(want))
            return
        for got_item, want_item in zip(got, want, strict=True):
            yield from _compare(got_item, want_item, tolerance, slack)
    elif isinstance(want, dict) and isinstance(got, dict):
        if got.keys() != want.keys():
            yield _unequal("keys", list(got), list(want))
            return
        numbers = (np.array([each[key] for key in want], np.float32) for each in (got, want))
        yield from _compare_tensors(next(numbers), next(numbers), tolerance, slack)
    elif not (want is None and got is None):
        yield _unequal("kind of value", type(got).__name__, type(want).__name__)


def _compare_tensors(
    got: Tensor, want: Tensor, tolerance: Tolerance, slack: Tensor
) -> Iterator[Difference]:
    if _element_type(got) != _element_type(want):
        yield _unequal("element type", _element_type(got), _element_type(want))
    elif got.shape != want.shape:
        yield _unequal("shape", got.shape, want.shape)
    elif want.size and (want.dtype == object or got.tobytes() != want.tobytes()):
        errors = np.where(np.isinf(slack), 0.0, _errors(got, want, tolerance, slack)).ravel()
        at = int(errors.argmax())
        if errors[at]:
            pair = f"{got.item(at)!r} for {want.item(at)!r}"
            # A wrong number can depend on the CPU, or on what was in memory.
            reason = f"wrong strings, such as {pair}" if want.dtype == object else "wrong values"
            detail = f"element {at} is {pair} ({errors[at]:.3g} times the tolerance)"
            yield Difference(reason, detail, float(errors[at]))


def _element_type(tensor: Tensor) -> str:
    """NumPy has several spellings of a string tensor."""
    return "string" if tensor.dtype.kind in "OUT" else str(tensor.dtype.name)


def _errors(got: Tensor, want: Tensor, tolerance: Tolerance, slack: Tensor) -> Tensor:
    """Returns each element's error as a multiple of its tolerance."""
    is_exact = not any(word in want.dtype.name for word in ("float", "complex"))
    if is_exact and not np.any(slack):
        return np.where(got == want, 0.0, math.inf)
    with np.errstate(all="ignore"):
        try:
            # Strings that have slack are numbers, which may be spelled in any way.
            got, want = got.astype(np.complex128), want.astype(np.complex128)
        except ValueError:
            return np.full(want.shape, math.inf)
        off = np.abs(got - want)
        if is_exact:
            return np.where(off <= slack, 0.0, math.inf)
        size = np.abs(want)
        largest = size.max(initial=0, where=np.isfinite(size))
        errors = off / (tolerance.atol + tolerance.rtol * size + tolerance.of_largest * largest)
    same = (got == want) | (np.isnan(got) & np.isnan(want))
    return np.where(same, 0.0, np.where(np.isnan(errors), math.inf, errors))


def _unequal(what: str, got: object, want: object) -> Difference:
    return Difference(f"wrong {what}, {got} for {want}", f"got {got}, expected {want}")
