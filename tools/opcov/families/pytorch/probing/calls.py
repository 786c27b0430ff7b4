"""The aten call that an OpInfo's sample comes to, which can then be made on any device."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch.utils import _pytree
from torch.utils._python_dispatch import TorchDispatchMode

# The first samples are often scalars, or empty.
_SAMPLES_TRIED = 12


class AtenCall(NamedTuple):
    """An aten overload, and its arguments on the CPU."""

    op: Any
    args: Sequence[Any]
    kwargs: Mapping[str, Any]

    @property
    def name(self) -> str:
        """As `native_functions.yaml` has it, such as `add.Tensor`."""
        return str(self.op).removeprefix("aten.").removesuffix(".default")

    def tensors(self) -> list[Any]:
        """Returns the tensors among its arguments."""
        return [each for each in leaves((self.args, self.kwargs)) if torch.is_tensor(each)]

    def has(self, dtype: Any) -> bool:
        """Tells whether an argument is a dtype, or is of it. Some samples have their own."""
        given = leaves((self.args, self.kwargs))
        return any(each is dtype or getattr(each, "dtype", None) == dtype for each in given)

    def changed(self, kind: type, change: Callable[[Any], Any]) -> "AtenCall":
        """Returns it with other arguments in place of those of one kind."""
        return AtenCall(self.op, *_pytree.tree_map_only(kind, change, (self.args, self.kwargs)))

    def on(self, device: Any) -> list[Any]:
        """Makes the call with copies of the arguments, and returns the outputs on the CPU."""
        moved = self.changed(torch.Tensor, lambda each: each.to(device, copy=True))
        _, args, kwargs = moved.changed(torch.device, lambda _: device)
        outputs = leaves(self.op(*args, **kwargs))
        return [each.cpu() if torch.is_tensor(each) else each for each in outputs]


class _Recorder(TorchDispatchMode):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.calls: list[AtenCall] = []

    def __torch_dispatch__(self, op: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        call = AtenCall(op, args, kwargs or {})
        if op.namespace == "aten":
            self.calls.append(call.changed(torch.Tensor, torch.clone))
        return op(*call.args, **call.kwargs)


def leaves(nested: Any) -> list[Any]:
    """Returns what some lists, tuples and dicts hold."""
    return list(_pytree.tree_leaves(nested))


def names_of(info: Any) -> list[str]:
    """Returns the names that an OpInfo's aten op may have."""
    own = info.name, info.aten_name or "", info.name.replace(".", "_"), info.name.split(".")[-1]
    return list(filter(None, dict.fromkeys(own)))


def reached(info: Any, dtype: Any, layout: Any) -> AtenCall | None:
    """Returns the call that is named as the OpInfo is, or else its one call that is no view."""
    recorder = _Recorder()
    # Under inference mode a composite op is seen whole, before it calls others.
    with torch.inference_mode():
        try:
            sample = _sample(info, dtype)
            first = (
                sample.input if layout == torch.strided else sample.input.to_sparse(layout=layout)
            )
            with recorder:
                info.op(first, *sample.args, **sample.kwargs)
        except Exception:
            # A call that the CPU refuses is recorded too, and may be the one that we look for.
            working = []
        else:
            working = [each for each in recorder.calls if not each.op.is_view]
    named = [each for each in recorder.calls if each.name.partition(".")[0] in names_of(info)]
    return named[0] if named else working[0] if len(working) == 1 else None


def _sample(info: Any, dtype: Any) -> Any:
    torch.manual_seed(0)
    samples = list(itertools.islice(info.sample_inputs("cpu", dtype), _SAMPLES_TRIED))
    telling = (
        sample
        for sample in samples
        if any(torch.is_tensor(each) and each.numel() > 3 for each in leaves(sample.input))
    )
    return next(telling, samples[0])
