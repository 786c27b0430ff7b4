"""The types that the builtin kernels of LiteRT and tflite-micro are known to take.

A resolver names no types, and a kernel refuses those that it lacks only once a model is loaded.
`python -m dev.litert_types` runs a model of each signature here on both interpreters.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence

# These hand their values on, or look at nothing but their shapes.
ANY_TYPES = (
    "ASSIGN_VARIABLE CALL_ONCE IF RANK READ_VARIABLE SHAPE STABLEHLO_COMPOSITE VAR_HANDLE WHILE"
).split()
# These take or give any number of values of one type, which a signature names once.
_MANY_INPUTS = ("ADD_N", "CONCATENATION", "PACK")
_MANY_OUTPUTS = ("SPLIT", "SPLIT_V", "UNPACK")

# Ops, a signature, the types that `T` can be in both runtimes, and those in LiteRT alone.
# `qint8` is int8 with a scale, `a|b` is either type, and `-` is an input that is left out.
_ROWS = (
    ("ABS RSQRT", "T > T", "float qint8 qint16", ""),
    ("CEIL COS FLOOR ROUND SIN SQUARE L2_POOL_2D", "T > T", "float", ""),
    ("ELU", "T > T", "float qint8", ""),
    ("EXP LOG NEG SQRT", "T > T", "float", "qint8 qint16"),
    ("GELU", "T > T", "", "float qint8 qint16 quint8"),
    ("HARD_SWISH L2_NORMALIZATION LOG_SOFTMAX", "T > T", "float qint8", "quint8"),
    (
        "LEAKY_RELU LOGISTIC RELU RELU6 SOFTMAX TANH AVERAGE_POOL_2D MAX_POOL_2D",
        "T > T",
        "float qint8 qint16",
        "quint8",
    ),
    ("RELU_0_TO_1 RELU_N1_TO_1", "T > T", "", "float qint8 quint8"),
    ("SIGN LOCAL_RESPONSE_NORMALIZATION", "T > T", "", "float"),
    ("CONCATENATION", "T > T", "float qint8 qint16 int32 int64 bool", "quint8"),
    ("PACK", "T > T", "float qint8 qint16 int32 int64", "quint8"),
    ("UNPACK", "T > T", "float qint8 qint16 int32", "quint8 bool"),
    ("SQUEEZE", "T > T", "float qint8 qint16 quint8 int32 int64 bool", ""),
    ("ADD_N", "T > T", "float", "int32"),
    ("DEPTH_TO_SPACE SPACE_TO_DEPTH", "T > T", "float qint8", "quint8 int32 int64"),
    ("ZEROS_LIKE", "T > T", "float int32 int64", ""),
    ("LOGICAL_NOT", "T > T", "bool", ""),
    ("LOGICAL_AND LOGICAL_OR", "T T > T", "bool", ""),
    ("REDUCE_ALL", "T int32 > T", "bool", ""),
    ("REDUCE_ANY", "T int32 > T", "", "bool"),
    ("ADD SUB MUL", "T T > T", "float qint8 qint16 int32", "quint8 int64"),
    ("DIV", "T T > T", "float qint8 int32", "qint16 quint8"),
    ("MAXIMUM MINIMUM", "T T > T", "float qint8 qint16 int32 int64", "quint8"),
    ("SQUARED_DIFFERENCE", "T T > T", "float qint8 int32", ""),
    ("FLOOR_DIV", "T T > T", "float", "int32"),
    ("FLOOR_MOD", "T T > T", "float", "int32 int64"),
    ("POW", "T T > T", "", "float int32"),
    ("ATAN2", "T T > T", "", "float"),
    ("BROADCAST_ARGS", "T T > T", "int32 int64", ""),
    ("PRELU", "T T > T", "float qint8", "qint16 quint8"),
    ("BATCH_MATMUL", "T T > T", "float qint8 qint16", ""),
    (
        "EQUAL NOT_EQUAL GREATER_EQUAL LESS LESS_EQUAL",
        "T T > bool",
        "float qint8 int32 int64",
        "qint16 quint8",
    ),
    ("GREATER", "T T > bool", "float qint8 qint16 int32 int64", "quint8"),
    ("RESHAPE", "T int32 > T", "float qint8 qint16 quint8 int32 int64 bool int8 int16 uint8", ""),
    ("MEAN SUM", "T int32 > T", "float qint8 qint16", "quint8 int32 int64"),
    ("REDUCE_MAX REDUCE_MIN", "T int32 > T", "float qint8", "qint16 quint8 int32 int64"),
    ("REDUCE_PROD", "T int32 > T", "", "float qint8 qint16 int32 int64"),
    ("CUMSUM", "T int32 > T", "float", "int32 int64"),
    ("RESIZE_BILINEAR", "T int32 > T", "float qint8", "qint16 quint8"),
    ("RESIZE_NEAREST_NEIGHBOR", "T int32 > T", "float qint8 qint16", "quint8 int32"),
    ("SEGMENT_SUM", "T int32 > T", "", "float int32"),
    ("EXPAND_DIMS TRANSPOSE", "T int32 > T", "float qint8 qint16", "quint8 int32 int64 bool"),
    ("GATHER GATHER_ND MIRROR_PAD", "T int32 > T", "float qint8", "qint16 quint8 int32 int64 bool"),
    ("PAD", "T int32 > T", "float qint8 qint16 int32", "quint8 int64 bool"),
    ("REVERSE_V2", "T int32 > T", "float qint8 qint16 quint8 int32 int64 bool", ""),
    ("BROADCAST_TO", "T int32 > T", "float qint8 qint16 quint8 int32 int64 bool", ""),
    ("TILE", "T int32 > T", "", "float qint8 qint16 quint8 int32 int64 bool"),
    ("GATHER GATHER_ND", "T int64 > T", "", "float qint8 qint16 quint8 int32 int64"),
    ("ARG_MAX ARG_MIN", "T int32 > int32", "float qint8", "quint8 int32"),
    ("ARG_MAX ARG_MIN", "T int32 > int64", "", "float qint8 quint8 int32"),
    (
        "BATCH_TO_SPACE_ND SPACE_TO_BATCH_ND",
        "T int32 int32 > T",
        "float qint8",
        "qint16 quint8 int32 int64",
    ),
    ("SLICE SPLIT_V", "T int32 int32 > T", "float qint8 qint16 int32", "quint8 int64"),
    ("STRIDED_SLICE", "T int32 int32 int32 > T", "float qint8 qint16 int32 bool", "quint8 int64"),
    ("PADV2", "T int32 T > T", "float qint8 qint16 int32", "quint8 int64"),
    ("DYNAMIC_UPDATE_SLICE", "T T int32 > T", "float qint8 qint16 int32", "quint8 int64"),
    ("SPLIT", "int32 T > T", "float qint8 qint16 int32", "quint8 int64"),
    ("FILL", "int32 T > T", "float qint8 int32", "qint16 quint8 int64"),
    ("EMBEDDING_LOOKUP", "int32 T > T", "float qint8", "qint16 quint8 int32 int64"),
    ("SELECT", "bool T T > T", "", "float qint8 qint16 quint8 int32 int64"),
    ("SELECT_V2", "bool T T > T", "float qint8 qint16", "quint8 int32 int64"),
    ("SCATTER_ND", "int32 T int32 > T", "", "float qint8 quint8 int32 int64"),
    ("TOPK_V2", "T int32 > T int32", "", "float qint8 qint16 quint8 int32 int64"),
    ("RANGE", "T T T > T", "", "float int32 int64"),
    ("ONE_HOT", "int32 int32 T T > T", "", "float int32"),
    ("CAST", "T > float|int32|int16|int8|uint32", "float int32 int16 int8 uint32 bool", ""),
    ("CAST", "T > float|int32|int64|bool|uint8", "", "float int32 int64 bool uint8"),
    ("DEQUANTIZE", "T > float", "qint8 qint16 quint8", "float16"),
    ("QUANTIZE", "T > qint8|qint16", "float qint8 qint16 int32", "quint8"),
    ("QUANTIZE", "T > quint8", "qint8", "float quint8"),
    ("QUANTIZE", "T > int32", "qint16", ""),
    ("SOFTMAX", "T > qint16", "qint8", ""),
    ("CONV_2D DEPTHWISE_CONV_2D", "T T T > T", "float", ""),
    ("FULLY_CONNECTED", "T T T|- > T", "float", ""),
    ("CONV_3D", "T T T|- > T", "", "float"),
    ("CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED", "T T int32 > T", "qint8", "quint8"),
    ("FULLY_CONNECTED", "T T > T", "qint8", ""),
    ("CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED", "T qint8 int64 > T", "qint16", ""),
    ("CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED", "T qint8 T > T", "", "float"),
    ("FULLY_CONNECTED", "T qint8 > T", "qint16", "float"),
    ("BATCH_MATMUL", "T qint8 > T", "", "float qint16"),
    ("TRANSPOSE_CONV", "int32 T T T|- > T", "float", ""),
    ("TRANSPOSE_CONV", "int32 qint8 T int32|- > T", "qint8", ""),
    ("TRANSPOSE_CONV", "int32 qint8 T int64|- > T", "qint16", ""),
    ("SVDF", "T T T T T > T", "float", ""),
    ("SVDF", "T T qint16 int32 qint16 > T", "qint8", ""),
    ("SVDF", "T T T int32 T > T", "qint8", ""),
    ("LSTM", "T T T T T T T T T - - - T T T T - - T T > T", "", "float"),
    ("UNIDIRECTIONAL_SEQUENCE_LSTM", "T T T T T T T T T - - - T T T T - - T T > T", "float", ""),
    (
        "LSTM UNIDIRECTIONAL_SEQUENCE_LSTM",
        "T T T T T T T T T - - - T T T T T T T T T T T T > T",
        "",
        "float",
    ),
    (
        "UNIDIRECTIONAL_SEQUENCE_LSTM",
        "T T T T T T T T T - - - int32 int32 int32 int32 - - T qint16 > T",
        "qint8",
        "",
    ),
)


def spell(op: str, inputs: Sequence[str | None], outputs: Sequence[str | None]) -> str:
    """Spells a node's types as a signature, such as `qint8 qint8 - > qint8`."""
    sides = [["-" if each is None else each or "?" for each in side] for side in (inputs, outputs)]
    if op in _MANY_INPUTS:
        sides[0] = list(dict.fromkeys(sides[0]))
    if op in _MANY_OUTPUTS:
        sides[1] = list(dict.fromkeys(sides[1]))
    return " > ".join(" ".join(side).rstrip(" -") for side in sides)


@functools.cache
def signatures(*, micro: bool) -> frozenset[tuple[str, str]]:
    """Returns each op with each signature that one of the two runtimes takes for it."""
    return frozenset(
        (op, signature)
        for ops, template, both, litert in _ROWS
        for type_ in (both if micro else f"{both} {litert}").split()
        for op in ops.split()
        for signature in _filled(template.replace("T", type_))
    )


def _filled(template: str) -> Iterator[str]:
    for words in itertools.product(*(word.split("|") for word in template.split())):
        inputs, _, outputs = " ".join(words).partition(" > ")
        yield f"{inputs.rstrip(' -')} > {outputs}"
