"""The shapes, options and scales for which some builtin kernel fails, though it takes the types."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from opcov.plugin.flatbuffer import FlatTable

_T = TypeVar("_T")
_Shape = tuple[int, ...]


class Tensor(NamedTuple):
    """What matters of one. `form` is its type as in a signature, and `scale` its first and zero."""

    form: str
    shape: _Shape
    scale: tuple[float, int]
    is_constant: bool


def _by_op(rows: dict[str, _T]) -> dict[str, _T]:
    return {op: value for ops, value in rows.items() for op in ops.split()}


_POOLS = "AVERAGE_POOL_2D MAX_POOL_2D L2_POOL_2D"
_BROADCASTING = (
    "ADD SUB MUL DIV FLOOR_DIV FLOOR_MOD POW MAXIMUM MINIMUM SQUARED_DIFFERENCE SELECT_V2 "
    "EQUAL NOT_EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL LOGICAL_AND LOGICAL_OR"
)
_WEIGHTED = "CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED"
# The ranks of the first input. For other ops they are 0 to 4.
_RANKS = _by_op(
    {
        f"{_BROADCASTING} RESHAPE SQUEEZE CAST QUANTIZE DEQUANTIZE LOGISTIC TANH RELU": range(7),
        "CONCATENATION SOFTMAX LOG_SOFTMAX TRANSPOSE SLICE PAD MIRROR_PAD TILE": range(1, 6),
        "MEAN SUM GATHER SPLIT PACK UNPACK EXPAND_DIMS": range(6),
        "L2_NORMALIZATION STRIDED_SLICE": range(1, 5),
        "BATCH_MATMUL": range(2, 6),
        "BATCH_TO_SPACE_ND SPACE_TO_BATCH_ND": range(3, 5),
        f"{_POOLS} CONV_2D DEPTHWISE_CONV_2D LOCAL_RESPONSE_NORMALIZATION": range(4, 5),
        "RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR DEPTH_TO_SPACE SPACE_TO_DEPTH": range(4, 5),
        "CONV_3D": range(5, 6),
    }
)
# Ops, an option, its place and its type in their table of schema.fbs, and its usual values.
_FUSED, _CLAMPS = "fused_activation_function", range(4)
_OPTIONS = (
    ("ADD SUB MUL DIV FULLY_CONNECTED", _FUSED, 0, "Int8", _CLAMPS),
    ("CONV_2D TRANSPOSE_CONV", _FUSED, 3, "Int8", _CLAMPS),
    ("CONV_3D DEPTHWISE_CONV_2D", _FUSED, 4, "Int8", _CLAMPS),
    (_POOLS, _FUSED, 5, "Int8", _CLAMPS),
    ("CONCATENATION", _FUSED, 1, "Int8", [0]),
    ("L2_NORMALIZATION", _FUSED, 0, "Int8", [0]),
    ("SVDF", _FUSED, 1, "Int8", [1]),
    ("LSTM UNIDIRECTIONAL_SEQUENCE_LSTM", _FUSED, 0, "Int8", [4]),
    ("FULLY_CONNECTED", "weights_format", 1, "Int8", [0]),
    ("LSTM", "kernel_type", 3, "Int8", [0]),
    ("GATHER", "batch_dims", 1, "Int32", [0]),
    ("STRIDED_SLICE", "ellipsis_mask", 2, "Int32", [0]),
    ("STRIDED_SLICE", "new_axis_mask", 3, "Int32", [0]),
)
# These do not convert between scales.
_ONE_SCALE = (
    f"{_POOLS} BATCH_TO_SPACE_ND SPACE_TO_BATCH_ND CONCATENATION EXPAND_DIMS FILL MIRROR_PAD PACK "
    "PADV2 REDUCE_MAX REDUCE_MIN UNPACK"
).split()
# These take only one scale and zero point for their output.
OUTPUT_SCALES = _by_op(
    {
        "LOGISTIC SOFTMAX": {"qint8": (2**-8, -128), "quint8": (2**-8, 0), "qint16": (2**-15, 0)},
        "TANH L2_NORMALIZATION": {
            "qint8": (2**-7, 0),
            "quint8": (2**-7, 128),
            "qint16": (2**-15, 0),
        },
        "LOG_SOFTMAX": {"qint8": (2**-4, 127), "quint8": (2**-4, 255)},
    }
)
WIDENED_SOFTMAX = 2**-16, -(2**15)
# The inputs that tflite-micro reads before it runs.
_CONSTANT_ON_MICRO = _by_op(
    {
        "FILL SPLIT": [0],
        "BROADCAST_TO EXPAND_DIMS PAD PADV2 RESIZE_BILINEAR RESIZE_NEAREST_NEIGHBOR TRANSPOSE": [1],
        "SPLIT_V": [2],
        "STRIDED_SLICE": [1, 2, 3],
    }
)


def on_both(
    op: str, inputs: Sequence[Tensor], outputs: Sequence[Tensor], options: FlatTable | None
) -> Iterator[str]:
    """Yields what is unusual in a node, as it follows "it has"."""
    if inputs and outputs:
        yield from _shapes(op, [each.shape for each in inputs], options)
        yield from _scales(op, inputs, outputs)
        sizes = [math.prod(each[0].shape) for each in (inputs, outputs)]
        if op == "RESHAPE" and outputs[0].shape and sizes[0] != sizes[1]:
            yield f"{sizes[0]} elements in and {sizes[1]} out"
    for ops, name, place, kind, usual in _OPTIONS:
        if options and op in ops.split() and (value := options.number(place, kind)) not in usual:
            yield f"{name}={value}"
    if op == "RESIZE_BILINEAR" and options and all(options.number(n, "Int8") for n in (2, 3)):
        yield "both align_corners and half_pixel_centers"


def on_micro(op: str, inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> Iterator[str]:
    """Yields what is unusual only for tflite-micro."""
    for place in _CONSTANT_ON_MICRO.get(op, ()):
        if place < len(inputs) and not inputs[place].is_constant:
            yield f"no constant for input {place}"
    if op == "RELU6" and len({each.scale for each in (*inputs, *outputs)}) > 1:
        yield "tensors of different scales"
    if op == "SVDF" and len(inputs) == 5:
        weights, bias, state = (each.scale[0] for each in inputs[2:])
        if abs(bias - weights * state) >= 1e-5:
            yield "a bias whose scale is not that of its weights times that of its state"


def _shapes(op: str, shapes: Sequence[_Shape], options: FlatTable | None) -> Iterator[str]:
    rank, usual = max(map(len, shapes)), _RANKS.get(op, range(5))
    if len(shapes[0]) not in usual or rank > usual[-1]:
        yield f"an input of rank {rank if len(shapes[0]) in usual else len(shapes[0])}"
    elif not _fit(op, shapes, options):
        yield f"inputs of the shapes {', '.join(str(list(each)) for each in shapes[:5])}"


def _fit(op: str, shapes: Sequence[_Shape], options: FlatTable | None) -> bool:
    first, second, *_ = *shapes, ()

    def is_set(place: int) -> bool:
        return bool(options and options.number(place, "Int8"))

    if op in (*_BROADCASTING.split(), "PRELU"):
        axes = itertools.zip_longest(*map(reversed, shapes), fillvalue=1)
        return all(len(set(sizes) - {1}) <= 1 for sizes in axes)
    if op in ("ADD_N", "ATAN2", "SELECT"):
        return len(set(shapes)) == 1
    if op == "FULLY_CONNECTED":
        return len(second) == 2 and second[1] > 0 and math.prod(first) % second[1] == 0
    if op == "BATCH_MATMUL":
        return len(second) > 1 and first[-2 if is_set(0) else -1] == second[-1 if is_set(1) else -2]
    if op == "DEPTHWISE_CONV_2D":
        return len(second) == 4 and first[3] > 0 and second[3] % first[3] == 0
    if op == "CONCATENATION":
        return sum(len(set(sizes)) > 1 for sizes in itertools.zip_longest(*shapes)) <= 1
    if op == "SVDF":
        return len(shapes) > 3 and math.prod(shapes[-1][1:]) == math.prod(shapes[2])
    if op == "UNIDIRECTIONAL_SEQUENCE_LSTM":
        batch = first[1:2] if is_set(3) else first[:1]
        return any(shape[:1] == batch for shape in shapes[13:] if len(shape) == 2)
    return op != "CONV_2D" or first[-1:] == second[-1:]


def _scales(op: str, inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> Iterator[str]:
    first, output = inputs[0], outputs[0]
    scaled = [each for each in (*inputs, *outputs) if each.form.startswith("q")]
    fixed = OUTPUT_SCALES.get(op, {}).get(output.form)
    if (op, first.form, output.form) == ("SOFTMAX", "qint8", "qint16"):
        fixed, scaled = WIDENED_SOFTMAX, []
    scale, zero = output.scale
    if fixed and not (math.isclose(scale, fixed[0], rel_tol=1e-3) and zero == fixed[1]):
        yield f"an output of scale {scale:g} and zero point {zero}"
    converts = op == "QUANTIZE" and first.form != output.form
    if not converts and any(each.form == "qint16" and each.scale[1] for each in scaled):
        yield "int16 with a zero point"
    # A product of two activations has a zero point for each.
    is_weighted = op in _WEIGHTED or (op == "BATCH_MATMUL" and first.form != "qint8")
    if is_weighted and any(each.form == "qint8" and each.scale[1] for each in inputs[1:2]):
        yield "int8 weights with a zero point"
    rescales = (op, first.form) == ("CONCATENATION", "quint8")
    if op in _ONE_SCALE and not rescales and len({each.scale for each in scaled}) > 1:
        yield "tensors of different scales"
