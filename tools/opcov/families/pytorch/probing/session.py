"""What `opcov probe` calls: every OpInfo's probes, on one device."""

import functools
import warnings
from collections.abc import Callable
from typing import Any

import torch

from opcov.families.pytorch.probing import calls, probe
from opcov.plugin import InputError
from opcov.plugin.probes import Batch, ProbeHeading, Target, one_line

_DTYPES = (
    "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex32 complex64 "
    "complex128"
).split()
_SPARSE = "sparse_coo", "sparse_csr"


class Session:
    """A device that is open. Each batch is one OpInfo."""

    def __init__(self, target: Target) -> None:
        warnings.simplefilter("ignore")
        # Importing these asks the drivers about their devices, which a parent must not do.
        from torch.testing._internal.common_methods_invocations import op_db

        self._infos = {
            ".".join(filter(None, (info.name, info.variant_test_name))): info for info in op_db
        }
        self._device = _open(target)

    def batches(self) -> list[Batch]:
        """Returns the OpInfos, which `--op` knows by their own names and by aten's."""
        return [Batch(calls.names_of(info), name) for name, info in sorted(self._infos.items())]

    def probes(self, batch: Batch) -> list[Callable[[], probe.Probe | None]]:
        """Returns what makes the probe of each dtype and layout."""
        name = str(batch.key)
        has = self._infos[name].supports_sparse_layout
        layouts = ["strided", *(each for each in _SPARSE if has(getattr(torch, each)))]
        return [
            functools.partial(self._made, name, dtype, layout)
            for layout in layouts
            for dtype in _DTYPES
        ]

    def _made(self, name: str, dtype: str, layout: str) -> probe.Probe | None:
        call = calls.reached(self._infos[name], getattr(torch, dtype), getattr(torch, layout))
        if not (call and call.has(getattr(torch, dtype))):
            return None
        layouts = (str(each.layout).removeprefix("torch.") for each in call.tensors())
        own = next((each for each in layouts if each != "strided"), "strided")
        heading = ProbeHeading(f"{name} {dtype} {layout}", "", call.name, "", dtype, [own])
        return probe.made(self._device, call, heading, getattr(torch, dtype))


def _open(target: Target) -> Any:
    """Takes a device's name, or a module that registers a device of its own."""
    try:
        device = torch.device(target.text)
    except RuntimeError:
        target.module(target.text)
        device = torch.device(torch._C._get_privateuse1_backend_name())
    try:
        torch.ones(1).to(device).cpu()
    except Exception as error:
        problem = f"a tensor cannot be moved there and back: {one_line(str(error))}"
        remedy = "Name a device that this PyTorch has, or the module that registers yours."
        raise InputError(f"device {target.text}", problem, remedy) from error
    return device
