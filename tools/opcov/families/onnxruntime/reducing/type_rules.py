"""Which of a config's types apply to which kernels, as ONNX Runtime 1.30's reducer has it."""

from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.plugin import OpKey

# An input or output by its number, such as ("inputs", 0).
Position = tuple[str, int]

_IN_0, _IN_1, _OUT_0 = ("inputs", 0), ("inputs", 1), ("outputs", 0)

# Models compute shapes and indices with these ops, whatever the types of their data.
_INDEX_OPS = "Add Concat Div Equal Greater Less Mul Neg Sub".split()
_REQUIRED = {
    # Some providers name the kernels of the last three for the type of their indices.
    **dict.fromkeys((*_INDEX_OPS, "DynamicSlice", "GatherND", "Slice"), ("int32", "int64")),
    "DequantizeLinear": ("int8", "uint8", "int32"),
}

# The ops whose kernels are named for more, or for other, than the type of their first input.
_POSITIONS = {
    "DequantizeLinear": (_IN_0, _OUT_0),
    "DynamicQuantizeLinear": (_OUT_0,),
    "OneHot": (_IN_0, _OUT_0, _IN_1),
    "QuantizeLinear": (_OUT_0, _IN_0),
    "Where": (_IN_1,),
}

_OTHERS = """
    Abs ArgMax ArgMin AveragePool BatchNormalization BitShift Cast Ceil Clip ConstantOfShape Conv
    CumSum Exp Expand Floor Gather GatherElements Gemm IsNaN Log LogSoftmax LpNormalization MatMul
    Max MaxPool Mean Min Multinomial NonZero Pad Pow QLinearConv QLinearMatMul RandomNormal
    RandomNormalLike RandomUniform RandomUniformLike Range Reciprocal ReduceL1 ReduceL2 ReduceLogSum
    ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare Relu Resize
    ReverseSequence RoiAlign Round Scatter ScatterElements ScatterND Shrink Sigmoid Sign Sin Slice
    Softmax Split SplitToSequence Sqrt Sum Tanh TopK Transpose Unique
""".split()

# The ops that can have types of their own. Nothing says what any other's kernels are named for.
REDUCIBLE = {
    *(OpKey(DEFAULT_DOMAIN, name) for name in (*_INDEX_OPS, *_POSITIONS, *_OTHERS)),
    *(OpKey("com.microsoft", name) for name in ("QLinearAdd", "QLinearConv", "QLinearMul")),
}


def positions(op: str, count: int) -> tuple[Position, ...]:
    """Returns what each of a kernel's `count` types is the type of, or nothing if not known."""
    known = _POSITIONS.get(op, (_IN_0,))
    return known[:count] if count <= len(known) else ()


def required(op: str) -> tuple[str, ...]:
    """Returns the types that an op keeps, whatever the config says."""
    return _REQUIRED.get(op, ())
