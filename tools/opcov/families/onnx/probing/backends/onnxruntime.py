"""Runs a model on one of ONNX Runtime's providers."""

import contextlib
import ctypes
import functools
import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import onnx
import onnxruntime as ort
from onnx import helper, numpy_helper
from onnxruntime.capi import onnxruntime_pybind11_state as binding

from opcov.families.onnx.probing import values
from opcov.families.onnx.probing.backends import AT_LOAD, AT_RUN, refusal
from opcov.families.onnx.probing.values import Tensor, Value
from opcov.plugin import InputError, choose_among
from opcov.plugin.probes import UntestableError

_CPU = "CPUExecutionProvider"
_NOT_CARRIED = "not run: its Python API cannot carry these values"
_ANY_MODEL = '<ir_version: 7, opset_import: ["": 13]> g (float[1] x) => (float[1] y) {y = Abs(x)}'

# The engine's own statuses. The binding reports a value it cannot convert with other exceptions.
_ENGINE_ERRORS = (
    binding.EPFail,
    binding.Fail,
    binding.InvalidArgument,
    binding.InvalidGraph,
    binding.NotImplemented,
    binding.RuntimeException,
)
# The status, the node's empty name, and the place in C++ with its function's signature.
_NOISE = re.compile(
    r"\[ONNXRuntimeError\] : \d+ : \w+ : "
    r"|Non-zero status code .*? Status Message: |Exception during initialization: "
    r"| with name ''| \(node:''.*"
    r"|\S+\.(cc|h):\d+ .*?\)( const)?( \[.*?\])? "
)


def find(name: str) -> str:
    """Returns the provider of a name such as `cuda`, if it starts on this machine."""
    known = {each.removesuffix("ExecutionProvider"): each for each in ort.get_available_providers()}
    place = f"backend onnxruntime:{name}"
    for short, provider in known.items():
        if name.lower() in (short.lower(), provider.lower()):
            # One that cannot start gives way to the CPU, with only a warning.
            model = onnx.parser.parse_model(_ANY_MODEL).SerializeToString()
            if provider in ort.InferenceSession(model, providers=[provider]).get_providers():
                return str(provider)
            raise InputError(
                place, "the provider does not start", "Check its driver and libraries."
            )
    raise InputError(place, "this build has no such provider", choose_among(name, known))


def run(
    model: onnx.ModelProto, inputs: Mapping[str, Value], provider: str = _CPU
) -> Sequence[object]:
    """Returns the outputs. No other provider may run any part of the model."""
    with _engine(AT_LOAD):
        session = ort.InferenceSession(
            model.SerializeToString(), _options(provider), [provider], enable_fallback=False
        )
    declared = [info.type for info in (*model.graph.input, *model.graph.output)]
    if any(
        _is_narrow(values.spell(each)) and not each.HasField("tensor_type") for each in declared
    ):
        raise UntestableError(_NOT_CARRIED)
    # The binding turns the values of every dict into float32.
    if any(isinstance(each, dict) and not _has_floats(each) for each in inputs.values()):
        raise UntestableError(_NOT_CARRIED)
    # Only `run` carries sequences, optionals and strings; only OrtValues carry the narrow types.
    is_raw = any(_is_narrow(values.spell(each.type)) for each in model.graph.output)
    feeds = {
        info.name: _to_ort(value) if is_raw or _is_narrow(values.spell(info.type)) else value
        for info, value in zip(model.graph.input, inputs.values(), strict=True)
    }
    with _engine(AT_RUN):
        if is_raw:
            return [_from_ort(output) for output in session.run_with_ort_values(None, feeds)]
        return list(session.run(None, feeds))


@functools.cache
def _options(provider: str) -> ort.SessionOptions:
    options = ort.SessionOptions()
    if provider != _CPU:
        options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    # The next level picks memory layouts by the CPU's vector width.
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    # An arena would hide uninitialised memory from MALLOC_PERTURB_.
    options.enable_cpu_mem_arena = False
    return options


@contextlib.contextmanager
def _engine(when: str) -> Iterator[None]:
    try:
        yield
    except _ENGINE_ERRORS as error:
        raise refusal(when, _NOISE.sub("", str(error))) from error
    except UnicodeDecodeError as error:
        raise refusal(when, "a string in its answer is not UTF-8") from error
    except (RuntimeError, TypeError, ValueError) as error:
        if when == AT_LOAD:
            raise refusal(when, _NOISE.sub("", str(error))) from error
        raise UntestableError(_NOT_CARRIED) from error


def _has_floats(mapping: Mapping[object, object]) -> bool:
    return all(isinstance(each, np.float32) for each in mapping.values())


def _is_narrow(type_: str) -> bool:
    """Whether its elements are bfloat16 or of a later type, none of which NumPy has."""
    return values.number(values.element(type_)) >= int(onnx.TensorProto.BFLOAT16)


def _to_ort(tensor: Tensor) -> ort.OrtValue:
    """Copies through ONNX's raw layout, which packs sub-byte types as ONNX Runtime does."""
    if not isinstance(tensor, np.ndarray) or tensor.dtype == object:
        raise UntestableError(_NOT_CARRIED)
    proto = numpy_helper.from_array(tensor)
    value = ort.OrtValue.ortvalue_from_shape_and_type(list(tensor.shape), proto.data_type)
    if value.tensor_size_in_bytes() != len(proto.raw_data):
        raise UntestableError(_NOT_CARRIED)
    ctypes.memmove(value.data_ptr(), proto.raw_data, len(proto.raw_data))
    return value


def _from_ort(value: ort.OrtValue) -> Tensor:
    raw = ctypes.string_at(value.data_ptr(), value.tensor_size_in_bytes())
    proto = helper.make_tensor("", value.element_type(), value.shape(), raw, raw=True)
    return numpy_helper.to_array(proto)
