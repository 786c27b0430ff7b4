"""The backends that run a model. Each is imported only if it is asked for."""

import functools
import importlib
from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import onnx

from opcov.families.onnx.probing.values import Value
from opcov.plugin import library
from opcov.plugin.probes import RefusedError, Target, one_line

# Takes a model and its inputs by name, and returns its outputs in the graph's order.
Backend: TypeAlias = Callable[[onnx.ModelProto, Mapping[str, Value]], Sequence[object]]

AT_LOAD, AT_RUN = "at load", "at run"

# The module and the package that each needs.
_LIBRARIES = {
    "onnxruntime": ("onnxruntime", "onnxruntime"),
    "opencv": ("cv2", "opencv-python-headless"),
    "reference": ("onnx.reference", "onnx"),
}


def load(target: Target) -> Backend:
    """Returns one of ours by its name, or else a module with ONNX's backend interface."""
    name, _, provider = target.text.partition(":")
    if (name := name.lower()) not in _LIBRARIES or (provider and name != "onnxruntime"):
        interface = importlib.import_module(f"{__name__}.interface")
        return functools.partial(interface.run, interface.find(target))
    library(*_LIBRARIES[name], f"backend {name}")
    module = importlib.import_module(f"{__name__}.{name}")
    run: Backend = module.run
    return functools.partial(module.run, provider=module.find(provider)) if provider else run


def refusal(when: str, message: str) -> RefusedError:
    """Returns the error for a model that a backend would not load, or would not run."""
    return RefusedError(f"{when}: {one_line(message)}")
