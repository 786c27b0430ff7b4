"""Runs a model on a backend of the user's, through `prepare(model).run(inputs)`."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import onnx

from opcov.families.onnx.probing.backends import AT_LOAD, AT_RUN, refusal
from opcov.families.onnx.probing.values import Value
from opcov.plugin import InputError
from opcov.plugin.probes import Target


def find(target: Target) -> Callable[..., Any]:
    """Returns a module's `prepare`, or that of the one class in it that has its own."""
    module = target.module(target.text)
    classes = [
        each
        for each in vars(module).values()
        if inspect.isclass(each) and each.__module__ == module.__name__ and hasattr(each, "prepare")
    ]
    if not hasattr(module, "prepare") and len(classes) != 1:
        problem = "it has no `prepare`, as a function or in just one class"
        remedy = "Add `prepare(model)`, whose result has `run(inputs)`."
        raise InputError(f"backend {target.text}", problem, remedy)
    prepare: Callable[..., Any] = getattr(module, "prepare", None) or classes[0].prepare
    return prepare


def run(
    prepare: Callable[..., Any], model: onnx.ModelProto, inputs: Mapping[str, Value]
) -> Sequence[object]:
    """Returns the outputs. Any exception is a refusal, unless an import fails."""
    when, own = AT_LOAD, onnx.ModelProto()
    own.CopyFrom(model)
    try:
        prepared = prepare(own)
        when = AT_RUN
        outputs = prepared.run(list(inputs.values()))
    except MemoryError:
        raise
    except ImportError as error:
        raise InputError("--backend", f"it cannot be imported: {error}", "Install that.") from error
    except Exception as error:
        raise refusal(when, f"{type(error).__name__}: {error}") from error
    if isinstance(outputs, Mapping):
        outputs = [outputs.get(each.name) for each in model.graph.output]
    return [_array(each) for each in (outputs if isinstance(outputs, list | tuple) else [outputs])]


def _array(value: object) -> object:
    """A backend may answer with tensors of its own library."""
    if isinstance(value, list | tuple):
        return [_array(each) for each in value]
    return np.asarray(value) if hasattr(value, "__array__") else value
