"""Compares a backend's outputs with the expected ones."""

import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from tests.onnx_backends.cases import Tensor, Tolerance, Value


@dataclasses.dataclass(frozen=True)
class Difference:
    """One way in which an output differs.

    Attributes:
        error: The largest error as a multiple of the tolerance: up to 1 passes. It is infinite
            for a difference that is no matter of degree.
    """

    reason: str
    detail: str
    error: float = math.inf


def differences(
    actual: Sequence[object],
    expected: Mapping[str, Value],
    tolerance: Tolerance,
    unspecified: Mapping[str, Tensor],
) -> Iterator[Difference]:
    """Yields every difference. `unspecified` masks, by output, the elements left out."""
    if len(actual) != len(expected):
        yield _unequal("wrong number of outputs", len(actual), len(expected))
        return
    for got, (name, want) in zip(actual, expected.items(), strict=True):
        for found in _compare(got, want, tolerance, unspecified.get(name, np.array(False))):
            yield dataclasses.replace(found, detail=f"output {name}: {found.detail}")


def _compare(
    got: object, want: Value, tolerance: Tolerance, ignored: Tensor
) -> Iterator[Difference]:
    if isinstance(want, np.ndarray) and isinstance(got, np.ndarray | np.generic):
        yield from _compare_tensors(np.asarray(got), want, tolerance, ignored)
    elif isinstance(want, list) and isinstance(got, list):
        if len(got) != len(want):
            yield _unequal("wrong sequence length", len(got), len(want))
            return
        for got_item, want_item in zip(got, want, strict=True):
            yield from _compare(got_item, want_item, tolerance, ignored)
    elif not (want is None and got is None):
        yield _unequal("wrong kind of value", type(got).__name__, type(want).__name__)


def _compare_tensors(
    got: Tensor, want: Tensor, tolerance: Tolerance, ignored: Tensor
) -> Iterator[Difference]:
    if _element_type(got) != _element_type(want):
        yield _unequal("wrong element type", _element_type(got), _element_type(want))
    elif got.shape != want.shape:
        yield _unequal("wrong shape", got.shape, want.shape)
    elif want.size:
        errors = np.where(ignored, 0.0, _errors(got, want, tolerance)).ravel()
        worst = int(errors.argmax())
        if errors[worst]:
            detail = (
                f"element {worst} is {got.flat[worst]}, expected {want.flat[worst]} "
                f"({errors[worst]:.3g} times the tolerance)"
            )
            yield Difference("wrong values", detail, float(errors[worst]))


def _element_type(tensor: Tensor) -> str:
    """NumPy has two spellings of a string tensor."""
    return "string" if tensor.dtype.kind in "OU" else str(tensor.dtype.name)


def _errors(got: Tensor, want: Tensor, tolerance: Tolerance) -> Tensor:
    """Each element's error as a multiple of its tolerance. Only floating point has any."""
    if not any(word in want.dtype.name for word in ("float", "complex")):
        return np.where(got == want, 0.0, math.inf)
    with np.errstate(all="ignore"):
        got, want = got.astype(np.complex128), want.astype(np.complex128)
        errors = np.abs(got - want) / (tolerance.atol + tolerance.rtol * np.abs(want))
    same = (got == want) | (np.isnan(got) & np.isnan(want))
    return np.where(same, 0.0, np.where(np.isnan(errors), math.inf, errors))


def _unequal(reason: str, got: object, want: object) -> Difference:
    return Difference(reason, f"got {got}, expected {want}")
