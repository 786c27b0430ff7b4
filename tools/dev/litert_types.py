"""Runs a model of each signature in `usual_types` on the real interpreters, and names the failures.

It needs `pip install ai-edge-litert tflite-micro`. Run it as `python -m dev.litert_types`.
"""

import multiprocessing
import sys
from typing import Any, NamedTuple

import flatbuffers
import numpy as np
from ai_edge_litert import interpreter as litert
from ai_edge_litert import schema_py_generated as schema
from tflite_micro.python.tflite_micro import runtime as micro

from opcov.families.litert.models import unusual, usual_types


class Node(NamedTuple):
    """A valid node. A tuple is the shape of a value, and a list is a constant."""

    inputs: list[Any]
    outputs: list[tuple[int, ...]]
    options: str = ""
    fields: dict[str, Any] = {}  # noqa: RUF012


X, FLAT, ZEROS = (1, 2, 2, 4), (2, 4), [0, 0, 0, 0]
_STRIDES = {"strideW": 1, "strideH": 1}
_FILTER = np.ones((4, 1, 1, 4)).tolist()
_PADS = [[0, 0]] * 4
_MATRIX = np.ones((4, 4)).tolist()
_LSTM = [(1, 2, 4), *[_MATRIX] * 8, *[ZEROS] * 7, _MATRIX, ZEROS, (1, 4), (1, 4), *[ZEROS] * 4]
_NODES = {
    "ADD": Node([X, X], [X], "Add", {"potScaleInt16": False}),
    "SUB": Node([X, X], [X], "Sub", {"potScaleInt16": False}),
    "MUL": Node([X, X], [X], "Mul"),
    "DIV": Node([X, X], [X], "Div"),
    "ARG_MAX": Node([FLAT, [1]], [(2,)], "ArgMax"),
    "ARG_MIN": Node([FLAT, [1]], [(2,)], "ArgMin"),
    "AVERAGE_POOL_2D MAX_POOL_2D L2_POOL_2D": Node(
        [X], [X], "Pool2D", {**_STRIDES, "filterWidth": 1, "filterHeight": 1}
    ),
    "BATCH_MATMUL": Node([FLAT, (4, 4)], [FLAT], "BatchMatMul"),
    "BATCH_TO_SPACE_ND SPACE_TO_BATCH_ND": Node([X, [1, 1], _PADS[:2]], [X]),
    "BROADCAST_ARGS": Node([[1, 2], [1, 2]], [(2,)]),
    "BROADCAST_TO RESHAPE": Node([X, list(X)], [X]),
    "CONCATENATION": Node([X], [X], "Concatenation"),
    "ADD_N": Node([X, X], [X]),
    "CONV_2D": Node([X, _FILTER, ZEROS], [X], "Conv2D", _STRIDES),
    "CONV_3D": Node(
        [(1, *X), [[[_MATRIX]]], ZEROS], [(1, *X)], "Conv3D", {**_STRIDES, "strideD": 1}
    ),
    "CUMSUM": Node([X, [1]], [X], "Cumsum"),
    "DEPTHWISE_CONV_2D": Node(
        [X, [[[[1] * 4]]], ZEROS], [X], "DepthwiseConv2D", {**_STRIDES, "depthMultiplier": 1}
    ),
    "DEPTH_TO_SPACE": Node([X], [X], "DepthToSpace", {"blockSize": 1}),
    "SPACE_TO_DEPTH": Node([X], [X], "SpaceToDepth", {"blockSize": 1}),
    "DYNAMIC_UPDATE_SLICE": Node([X, X, ZEROS], [X]),
    "EMBEDDING_LOOKUP": Node([[0, 1], FLAT], [FLAT]),
    "EXPAND_DIMS": Node([FLAT, [0]], [(1, *FLAT)]),
    "FILL": Node([[2, 4], ()], [FLAT]),
    "FULLY_CONNECTED": Node([FLAT, _MATRIX, ZEROS], [FLAT], "FullyConnected"),
    "GATHER": Node([FLAT, [0, 1]], [FLAT], "Gather"),
    "GATHER_ND": Node([FLAT, [[0], [1]]], [FLAT]),
    "GELU": Node([X], [X], "Gelu"),
    "L2_NORMALIZATION": Node([X], [X], "L2Norm"),
    "LEAKY_RELU": Node([X], [X], "LeakyRelu", {"alpha": 0.5}),
    "LOCAL_RESPONSE_NORMALIZATION": Node([X], [X], "LocalResponseNormalization"),
    "LSTM": Node([(1, 4), *_LSTM[1:]], [(1, 4)], "LSTM", {"fusedActivationFunction": 4}),
    "UNIDIRECTIONAL_SEQUENCE_LSTM": Node(
        _LSTM, [(1, 2, 4)], "UnidirectionalSequenceLSTM", {"fusedActivationFunction": 4}
    ),
    "MEAN SUM REDUCE_MAX REDUCE_MIN REDUCE_PROD REDUCE_ALL REDUCE_ANY": Node(
        [FLAT, [1]], [(2,)], "Reducer"
    ),
    "MIRROR_PAD": Node([X, _PADS], [X], "MirrorPad"),
    "ONE_HOT": Node([[0, 1], [4], (), ()], [FLAT], "OneHot", {"axis": -1}),
    "PACK": Node([FLAT], [(1, *FLAT)], "Pack", {"valuesCount": 1}),
    "UNPACK": Node([(1, *FLAT)], [FLAT], "Unpack", {"num": 1}),
    "PAD PADV2": Node([X, _PADS, [0]], [X]),
    "RANGE": Node([0, 2, 1], [(2,)]),
    "RESIZE_BILINEAR": Node([X, [2, 2]], [X], "ResizeBilinear"),
    "RESIZE_NEAREST_NEIGHBOR": Node([X, [2, 2]], [X], "ResizeNearestNeighbor"),
    "REVERSE_V2": Node([X, [1]], [X]),
    "SCATTER_ND": Node([[[0], [1]], FLAT, [2, 4]], [FLAT]),
    "SEGMENT_SUM": Node([FLAT, [0, 1]], [FLAT]),
    "SLICE": Node([X, ZEROS, list(X)], [X]),
    "SOFTMAX": Node([X], [X], "Softmax", {"beta": 1.0}),
    "SPLIT": Node([0, X], [X], "Split", {"numSplits": 1}),
    "SPLIT_V": Node([X, [1], 0], [X], "SplitV", {"numSplits": 1}),
    "SQUEEZE": Node([X], [X[1:]], "Squeeze", {"squeezeDims": [0]}),
    "STRIDED_SLICE": Node([X, ZEROS, list(X), [1] * 4], [X], "StridedSlice"),
    "SVDF": Node(
        [(1, 4), _MATRIX, _MATRIX, ZEROS, (1, 16)],
        [(1, 4)],
        "SVDF",
        {"rank": 1, "fusedActivationFunction": 1},
    ),
    "TILE": Node([X, [1] * 4], [X]),
    "TOPK_V2": Node([FLAT, 4], [FLAT, FLAT]),
    "TRANSPOSE": Node([X, [0, 1, 2, 3]], [X]),
    "TRANSPOSE_CONV": Node([list(X), _FILTER, X, ZEROS], [X], "TransposeConv", _STRIDES),
}
_BY_OP = {op: node for ops, node in _NODES.items() for op in ops.split()}
# The places of the inputs that hold an op's state between runs.
_STATE = {"LSTM": (18, 19), "UNIDIRECTIONAL_SEQUENCE_LSTM": (18, 19), "SVDF": (4,)}
_USUAL = 2**-4, 0


def model(op: str, signature: str) -> bytes:
    """Returns a model of one node."""
    inputs, outputs = (side.split() for side in signature.split(" > "))
    node = _BY_OP.get(op, Node([X] * len(inputs), [X]))
    if op in ("ADD_N", *_STATE):
        inputs += [inputs[0] if op == "ADD_N" else "-"] * (len(node.inputs) - len(inputs))
    graph = schema.SubGraphT()
    graph.tensors, graph.inputs, buffers = [], [], [schema.BufferT()]

    def tensor(type_: str, value: Any, scale: float, zero: int) -> int:
        if type_ == "-":
            return -1
        name = {"float": "float32", "double": "float64"}.get(type_, type_.removeprefix("q"))
        made = schema.TensorT()
        made.type = getattr(schema.TensorType, name.upper())
        made.shape = list(value if isinstance(value, tuple) else np.shape(value))
        if not isinstance(value, tuple):
            made.buffer = len(buffers)
            buffers.append(schema.BufferT())
            buffers[-1].data = np.frombuffer(np.array(value, name).tobytes(), np.uint8)
        is_bias = name in ("int32", "int64") and "q" in signature
        if type_.startswith("q") or is_bias:
            made.quantization = schema.QuantizationParametersT()
            made.quantization.scale = [scale**2 if is_bias else scale]
            made.quantization.zeroPoint = [zero]
        graph.tensors.append(made)
        return len(graph.tensors) - 1

    operator = schema.OperatorT()
    operator.inputs = [tensor(*each, *_USUAL) for each in zip(inputs, node.inputs, strict=False)]
    for place, index in enumerate(operator.inputs):
        if place in _STATE.get(op, ()):
            graph.tensors[index].isVariable = True
        elif index >= 0 and isinstance(node.inputs[place], tuple):
            graph.inputs.append(index)
    fixed = unusual.OUTPUT_SCALES.get(op, {})
    if (op, signature) == ("SOFTMAX", "qint8 > qint16"):
        fixed = {"qint16": unusual.WIDENED_SOFTMAX}
    graph.outputs = operator.outputs = [
        tensor(type_, shape, *fixed.get(type_, _USUAL))
        for type_, shape in zip(outputs, node.outputs, strict=True)
    ]
    if "LSTM" in op and inputs[0] != "float":
        operator.intermediates = [tensor("qint16", (0,), *_USUAL) for _ in range(5)]
    if node.options:
        operator.builtinOptionsType = getattr(schema.BuiltinOptions, f"{node.options}Options")
        operator.builtinOptions = getattr(schema, f"{node.options}OptionsT")()
        vars(operator.builtinOptions).update(node.fields)
        if op.startswith("ARG_"):
            operator.builtinOptions.outputType = graph.tensors[-1].type
    graph.operators = [operator]
    code, whole, builder = schema.OperatorCodeT(), schema.ModelT(), flatbuffers.Builder()
    code.builtinCode = getattr(schema.BuiltinOperator, op)
    code.version = 2 if op == "BROADCAST_TO" else 1  # LiteRT has no version 1 of it.
    code.deprecatedBuiltinCode = min(code.builtinCode, 127)
    vars(whole).update(version=3, operatorCodes=[code], subgraphs=[graph], buffers=buffers)
    builder.Finish(whole.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def _run(content: bytes, on_micro: bool) -> None:
    if on_micro:
        interpreter = micro.Interpreter.from_bytes(content, arena_size=2**20)
        for index in range(schema.Model.GetRootAs(content).Subgraphs(0).InputsLength()):
            details = interpreter.get_input_details(index)
            interpreter.set_input(np.ones(details["shape"], details["dtype"]), index)
    else:
        plain = litert.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
        interpreter = litert.Interpreter(model_content=content, experimental_op_resolver_type=plain)
        interpreter.allocate_tensors()
        for details in interpreter.get_input_details():
            interpreter.set_tensor(details["index"], np.ones(details["shape"], details["dtype"]))
    interpreter.invoke()


def runs(op: str, signature: str, *, on_micro: bool) -> bool:
    """Tries a signature in a process of its own, since a kernel can abort."""
    process = multiprocessing.get_context("fork").Process(
        target=_run, args=(model(op, signature), on_micro)
    )
    process.start()
    process.join()
    return process.exitcode == 0


def main() -> int:
    """Prints each signature that an interpreter refuses, and returns the exit code."""
    refused = 0
    for name, on_micro in (("litert", False), ("tflite-micro", True)):
        known = sorted(usual_types.signatures(micro=on_micro))
        failed = [each for each in known if not runs(*each, on_micro=on_micro)]
        print(*(f"{name} refuses {op}: {signature}\n" for op, signature in failed), sep="", end="")
        print(f"{name} runs {len(known) - len(failed)} of {len(known)} signatures")
        refused += len(failed)
    return 1 if refused else 0


if __name__ == "__main__":
    sys.exit(main())
