"""Runs a model on a backend of the user's, through `prepare(model).run(inputs)`."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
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
        # A lazy library does its work only when its tensors are read.
        return _outputs(outputs, model.graph.output)
    except MemoryError:
        raise
    except ImportError as error:
        raise InputError("--backend", f"it cannot be imported: {error}", "Install that.") from error
    except Exception as error:
        raise refusal(when, f"{type(error).__name__}: {error}") from error


def _outputs(given: Any, declared: Sequence[onnx.ValueInfoProto]) -> list[object]:
    if isinstance(given, Mapping):
        given = [given.get(each.name) for each in declared]
    outputs = list(map(_array, given if isinstance(given, list | tuple | Iterator) else [given]))
    for n, (value, info) in enumerate(zip(outputs, declared, strict=False)):
        if info.type.HasField("tensor_type") and isinstance(value, list | int | float | str):
            outputs[n] = _typed(value, info.type.tensor_type.elem_type)
    return outputs


def _typed(value: object, element_type: int) -> object:
    """Python's own numbers have no width, so they take the declared one if that holds them."""
    dtype = onnx.helper.tensor_dtype_to_np_dtype(element_type)
    first = value
    while isinstance(first, list) and first:
        first = first[0]
    if isinstance(first, np.ndarray):
        return value
    found = np.asarray(value)
    typed = found.astype(dtype) if found.dtype.kind in "biuf" and dtype.kind != "O" else found
    is_float = found.dtype.kind == "f" and "float" in dtype.name
    return typed if is_float or np.array_equal(typed, found) else found


def _array(value: object) -> object:
    """A backend may answer with tensors of its own library."""
    if isinstance(value, list | tuple):
        return [_array(each) for each in value]
    if not hasattr(value, "__array__"):
        return value
    found = np.asarray(value)
    if found.dtype.kind in "OS" and all(isinstance(each, bytes) for each in found.flat):
        # ONNX stores strings as UTF-8.
        decoded = [each.decode(errors="replace") for each in found.flat]
        return np.array(decoded, object).reshape(found.shape)
    return found
