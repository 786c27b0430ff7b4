"""One aten call on a device, and the verdict on its answer."""

import contextlib
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import torch

from opcov.families.pytorch.probing.calls import AtenCall
from opcov.plugin import probes
from opcov.plugin.probes import ProbeEnding, ProbeHeading, RefusedError

# How the CPU says that it lacks a kernel. Any other error says that the sample is not valid.
_LACKS = re.compile(r"not implemented for|Could not run|[Uu]nsupported (dtype|data type)")
# These return whatever memory holds.
_UNINITIALIZED = re.compile(r"empty|resize")
# These have several right answers: a factor's sign, or the order of equal elements.
_AMBIGUOUS = re.compile(r"svd|eig|qr|lu(_|$)|ldl|lstsq|unique|max_unpool|index_(put|copy)|put$")
_REAL = torch.float64, torch.float32
# A few units in the last place.
_ROUNDING = {torch.bfloat16: 2.4e-2, torch.float16: 5e-3, torch.complex32: 5e-3}
# An error of up to this many times the tolerance may still be rounding.
_DOUBTFUL = 3


def made(device: Any, call: AtenCall, heading: ProbeHeading, dtype: Any) -> "Probe | None":
    """Returns a probe, unless the CPU rejects its arguments."""
    try:
        expected = _on_cpu(call)
    except Exception as error:
        if not (isinstance(error, NotImplementedError) or _LACKS.search(str(error))):
            return None
        expected = None
    return Probe(device, call, heading, dtype, expected)


class Probe:
    """A call, with the CPU's answer if it has one."""

    def __init__(
        self,
        device: Any,
        call: AtenCall,
        heading: ProbeHeading,
        dtype: Any,
        expected: list[Any] | None,
    ) -> None:
        self._device, self._call, self._dtype, self._expected = device, call, dtype, expected
        self.heading = heading

    def run(self) -> object:
        """Returns the device's outputs."""
        torch.manual_seed(0)
        try:
            return self._call.on(self._device)
        except (MemoryError, torch.OutOfMemoryError) as error:
            raise MemoryError from error
        except Exception as error:
            # A device that has faulted fails every later call too, so its worker has to go.
            _exit_unless_alive(self._device)
            message = str(error).partition(" This could be because")[0]
            raise RefusedError(f"at run: {probes.one_line(message)}") from error

    def judge(self, answer: object) -> ProbeEnding:
        """The CPU's answer counts against a device only if the CPU gives it in another dtype."""
        assert isinstance(answer, list)
        name, expected = self._call.name.partition(".")[0], self._expected
        if expected is None:
            return ProbeEnding(probes.UNJUDGED, "the CPU has no answer")
        if torch.Tag.nondeterministic_seeded in self._call.op.tags or _UNINITIALIZED.search(name):
            return ProbeEnding(probes.UNJUDGED, "its values are not fixed")
        if problem := _wrong_form(answer, expected):
            return ProbeEnding(probes.FAILED, f"wrong answer: {problem}")
        errors = _errors(answer, expected, self._dtype)
        worst = max(errors, default=0)
        if worst <= 1 and self._device.type != "cpu":
            return ProbeEnding(probes.PASSED)
        if not any(self._witnesses(expected)):
            return ProbeEnding(probes.UNJUDGED, "the CPU's answer has no second witness")
        if worst <= 1:
            return ProbeEnding(probes.PASSED)
        # Where the values are right, other indices can only be those of equal elements.
        is_tie = errors[0] <= 1 or name.startswith("arg")
        is_tie &= all(
            e <= 1 or _dense(want).dtype == torch.int64
            for e, want in zip(errors, expected, strict=True)
        )
        if worst <= _DOUBTFUL or is_tie or _AMBIGUOUS.search(name):
            return ProbeEnding(probes.UNJUDGED, "the answer differs, and may be right too")
        return ProbeEnding(probes.FAILED, "wrong answer: wrong values")

    def _witnesses(self, expected: Sequence[Any]) -> Iterator[bool]:
        own = self._dtype
        others: Sequence[Any] = (torch.complex128, torch.complex64) if own.is_complex else _REAL
        if not (own.is_complex or own.is_floating_point):
            others = (torch.int64, torch.int32, *others)
        for other in (each for each in others if each != own):
            with contextlib.suppress(Exception):
                answer = _on_cpu(_retyped(self._call, own, other))
                yield max(_errors(answer, expected, own), default=0) <= 1


def _retyped(call: AtenCall, own: Any, other: Any) -> AtenCall:
    call = call.changed(torch.Tensor, lambda each: each.to(other) if each.dtype == own else each)
    return call.changed(torch.dtype, lambda each: other if each == own else each)


def _on_cpu(call: AtenCall) -> list[Any]:
    torch.manual_seed(0)
    return call.on(torch.device("cpu"))


def _exit_unless_alive(device: Any) -> None:
    try:
        torch.ones(1).to(device).cpu()
    except Exception:
        raise SystemExit(1) from None


def _dense(value: Any) -> Any:
    value = torch.as_tensor(0 if value is None else value)
    return value if value.layout == torch.strided else value.to_dense()


def _wrong_form(got: Sequence[Any], expected: Sequence[Any]) -> str:
    if len(got) != len(expected):
        return f"{len(got)} outputs for {len(expected)}"
    # A later output can be scratch space, whose form is the device's own affair.
    for own, want in zip(got[:1], expected, strict=False):
        if torch.is_tensor(own) and torch.is_tensor(want):
            if own.dtype != want.dtype:
                return f"wrong dtype, {own.dtype} for {want.dtype}"
            if own.shape != want.shape:
                return f"wrong shape, {tuple(own.shape)} for {tuple(want.shape)}"
    return ""


def _errors(got: Sequence[Any], expected: Sequence[Any], dtype: Any) -> list[float]:
    """Returns each output's largest error, as a multiple of the tolerance."""
    rounding = _ROUNDING.get(dtype, 1e-3)
    errors: list[float] = []
    for own, want in zip(map(_dense, got), map(_dense, expected), strict=True):
        if own.shape != want.shape:
            errors.append(math.inf if not errors else _DOUBTFUL)
        elif not (want.is_floating_point() or want.is_complex()):
            errors.append(0 if torch.equal(own.to(want.dtype), want) else math.inf)
        elif want.numel():
            own, want = own.to(torch.complex128), want.to(torch.complex128)
            size = want.abs().nan_to_num(0, 0, 0)
            off = (own - want).abs() / (1e-6 + rounding * (size + size.max()))
            same = (own == want) | (own.isnan() & want.isnan())
            errors.append(torch.where(same, 0, off.nan_to_num(math.inf)).max().item())
        else:
            errors.append(0)
    return errors
