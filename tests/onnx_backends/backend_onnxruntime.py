"""Runs a model on ONNX Runtime's CPU provider."""

import contextlib
import ctypes
import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import onnx
import onnxruntime as ort
from onnx import helper, numpy_helper
from onnxruntime.capi import onnxruntime_pybind11_state as binding

from tests.onnx_backends.cases import Tensor, Value
from tests.onnx_backends.locales import english_locale
from tests.onnx_backends.verdict import BackendError

# The engine's own statuses. The binding reports a value it cannot convert with other exceptions.
_ENGINE_ERRORS = (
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


def run(model: onnx.ModelProto, inputs: Mapping[str, Value]) -> Sequence[object]:
    serialized, options = model.SerializeToString(), _options()
    with english_locale(model), _engine():
        session = ort.InferenceSession(serialized, options, ["CPUExecutionProvider"])
    # Only `run` carries sequences, optionals and strings; only OrtValues carry the narrow types.
    if not any(_is_narrow(info.type) for info in [*model.graph.input, *model.graph.output]):
        with _engine():
            return list(session.run(None, dict(inputs)))
    feeds = {name: _to_ort(np.asarray(value)) for name, value in inputs.items()}
    with _engine():
        outputs = session.run_with_ort_values(None, feeds)
    return [_from_ort(output) for output in outputs]


def _options() -> ort.SessionOptions:
    options = ort.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    # The next level picks memory layouts by the CPU's vector width.
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    # An arena would hide uninitialised memory from MALLOC_PERTURB_.
    options.enable_cpu_mem_arena = False
    return options


@contextlib.contextmanager
def _engine() -> Iterator[None]:
    try:
        yield
    except _ENGINE_ERRORS as error:
        raise BackendError(_NOISE.sub("", str(error))) from error


def _is_narrow(declared: onnx.TypeProto) -> bool:
    """Whether this is a tensor of bfloat16 or a later type, none of which NumPy has."""
    return declared.tensor_type.elem_type >= onnx.TensorProto.BFLOAT16


def _to_ort(tensor: Tensor) -> ort.OrtValue:
    """Copies through ONNX's raw layout, which packs sub-byte types as ONNX Runtime does."""
    proto = numpy_helper.from_array(tensor)
    value = ort.OrtValue.ortvalue_from_shape_and_type(list(tensor.shape), proto.data_type)
    if value.tensor_size_in_bytes() != len(proto.raw_data):
        raise ValueError(f"ONNX Runtime lays out {tensor.dtype} in another way than ONNX")
    ctypes.memmove(value.data_ptr(), proto.raw_data, len(proto.raw_data))
    return value


def _from_ort(value: ort.OrtValue) -> Tensor:
    raw = ctypes.string_at(value.data_ptr(), value.tensor_size_in_bytes())
    proto = helper.make_tensor("", value.element_type(), value.shape(), raw, raw=True)
    return numpy_helper.to_array(proto)
