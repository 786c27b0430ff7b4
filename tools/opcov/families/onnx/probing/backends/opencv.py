"""Runs a model on OpenCV's dnn module."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence

import cv2
import numpy as np
import onnx
from onnx import TensorProto, helper

from opcov.families.onnx.probing.backends import AT_LOAD, AT_RUN, refusal
from opcov.families.onnx.probing.values import Tensor, Value
from opcov.plugin.probes import UntestableError

# The types that cv2 takes and returns only as wider ones, which hold all their values.
_CARRIERS = {
    helper.tensor_dtype_to_np_dtype(narrow): np.dtype(wide)
    for narrow, wide in {
        TensorProto.BFLOAT16: "float32",
        TensorProto.FLOAT8E4M3FN: "float32",
        TensorProto.FLOAT8E4M3FNUZ: "float32",
        TensorProto.FLOAT8E5M2: "float16",
        TensorProto.FLOAT8E5M2FNUZ: "float16",
        TensorProto.FLOAT8E8M0: "float32",
        TensorProto.FLOAT4E2M1: "float16",
        TensorProto.INT4: "int8",
        TensorProto.UINT4: "uint8",
    }.items()
}
_NOT_CARRIED = "not run: cv2 carries no tensor of this type"
# The C++ function, and the condition that follows a check's message.
_NOISE = re.compile(r"in function '.*'(\n> )?| \(expected: .*")


def run(model: onnx.ModelProto, inputs: Mapping[str, Value]) -> Sequence[object]:
    """Returns the outputs."""
    graph = model.graph
    serialized = np.frombuffer(model.SerializeToString(), np.uint8)
    with _engine(AT_LOAD):
        net = cv2.dnn.readNetFromONNX(serialized)
    if net.empty():
        raise refusal(AT_LOAD, "the importer rejects the model")
    if not all(info.type.HasField("tensor_type") for info in [*graph.input, *graph.output]):
        raise UntestableError("not run: cv2 carries no sequence or optional")
    is_carried = any(np.asarray(value).dtype in _CARRIERS for value in inputs.values())
    if is_carried and any(node.op_type == "BitCast" for node in graph.node):
        raise UntestableError(_NOT_CARRIED)
    feeds = {name: _to_mat(np.asarray(value)) for name, value in inputs.items()}
    names = [info.name for info in graph.output]
    with _engine(AT_RUN):
        for name, mat in feeds.items():
            net.setInput(mat, name)
        outputs = net.forward(names)
    return [_from_mat(mat, info.type) for mat, info in zip(outputs, graph.output, strict=True)]


@contextlib.contextmanager
def _engine(when: str) -> Iterator[None]:
    try:
        yield
    except cv2.error as error:
        if "Overload resolution failed" in str(error):
            raise UntestableError(_NOT_CARRIED) from error
        message = str(error).partition(" error: ")[2].partition(") ")[2] or str(error)
        raise refusal(when, _NOISE.sub("", message)) from error


def _to_mat(tensor: Tensor) -> cv2.Mat:
    """Without `wrap_channels=False`, cv2 may read a third axis as an image's channels."""
    carried = tensor.astype(_CARRIERS.get(tensor.dtype, tensor.dtype))
    return cv2.Mat(carried, wrap_channels=False)


def _from_mat(mat: Tensor | None, declared: onnx.TypeProto) -> Tensor | None:
    """Gives a carried tensor its declared type, unless that would round any of its values."""
    dtype = helper.tensor_dtype_to_np_dtype(declared.tensor_type.elem_type)
    if mat is None or dtype not in _CARRIERS or mat.dtype != _CARRIERS[dtype]:
        return mat
    if declared.tensor_type.elem_type == TensorProto.FLOAT8E8M0:
        # The type has no zero. OpenCV, like Cast's specification, writes its least value as 0.
        mat = np.where(mat == 0, np.float32(2.0**-127), mat)
    narrow = mat.astype(dtype)
    return narrow if np.array_equal(narrow.astype(mat.dtype), mat, equal_nan=True) else mat
