"""The attributes that choose what an op does. A registration never says which a kernel takes."""

from collections.abc import Collection, Iterator, Mapping

from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.families.onnx import onnx_model_pb2 as onnx
from opcov.plugin import OpKey

# An attribute's name, and its value as text.
Mode = tuple[str, str]

_LONGEST_VALUE = 40
_ANY = "*"
# Ops, an attribute, its usual values, and the others that ONNX Runtime's CPU provider takes.
_ROWS = (
    ("ArgMax ArgMin", "select_last_index", "0", "1"),
    ("AveragePool LpPool MaxPool", "ceil_mode", "0", "1"),
    ("BatchNormalization", "training_mode", "0", "1"),
    ("BatchNormalization", "spatial", "1", "0"),
    ("DequantizeLinear QuantizeLinear", "block_size", "0", _ANY),
    ("GRU LSTM RNN", "direction", "forward bidirectional", "reverse"),
    ("GRU LSTM RNN", "layout", "0", ""),
    ("GatherND", "batch_dims", "0", _ANY),
    ("GridSample", "mode", "linear bilinear nearest", "cubic bicubic"),
    ("GridSample", "padding_mode", "zeros border", "reflection"),
    ("LSTM", "input_forget", "0", "1"),
    ("MaxPool", "storage_order", "0", "1"),
    ("NonMaxSuppression", "center_point_box", "0", "1"),
    ("Pad", "mode", "constant reflect edge", "wrap"),
    ("Resize", "antialias", "0", "1"),
    (
        "Resize",
        "coordinate_transformation_mode",
        "half_pixel pytorch_half_pixel align_corners asymmetric",
        "half_pixel_symmetric tf_crop_and_resize tf_half_pixel_for_nn",
    ),
    ("Resize", "exclude_outside", "0", "1"),
    ("Resize", "keep_aspect_ratio_policy", "stretch", "not_larger not_smaller"),
    ("Resize", "nearest_mode", "round_prefer_floor floor", "round_prefer_ceil ceil"),
    ("Resize Upsample", "mode", "nearest linear", "cubic"),
    ("RoiAlign", "mode", "avg", "max"),
    ("ScatterElements ScatterND", "reduction", "none", "add mul max min"),
    ("StringNormalizer", "locale", "en_US en_US.UTF-8", ""),
)
_VALUES = {
    (OpKey(DEFAULT_DOMAIN, op), name): (usual.split(), on_cpu.split())
    for ops, name, usual, on_cpu in _ROWS
    for op in ops.split()
}


def unusual(op: OpKey, attributes: Mapping[str, onnx.Attribute]) -> Iterator[Mode]:
    """Yields the modes of a node that a kernel may lack."""
    for name, each in attributes.items():
        if (values := _VALUES.get((op, name))) and (value := _value(each)) not in values[0]:
            yield name, value


def spelled(attributes: Mapping[str, onnx.Attribute], names: Collection[str]) -> Iterator[str]:
    """Yields those of some names that are a whole number or a word, as in `layout=1`."""
    for name, each in attributes.items():
        if name in names and (each.HasField("s") or each.HasField("i")):
            yield f"{name}={_value(each)}"


def _value(attribute: onnx.Attribute) -> str:
    text = attribute.s[:_LONGEST_VALUE].decode(errors="replace")
    return text if attribute.HasField("s") else str(attribute.i)


def is_taken_on_cpu(op: OpKey, mode: Mode) -> bool:
    """Tells whether the CPU provider of ONNX Runtime has an unusual mode."""
    return not {mode[1], _ANY}.isdisjoint(_VALUES[op, mode[0]][1])
