"""A model in ONNX Runtime's own format, `.ort`, as the ONNX model that it holds.

The file is a flatbuffer, and the numbers here are the places of fields in its schema, `ort.fbs`.
"""

from opcov.families.onnx import onnx_model_pb2 as onnx
from opcov.plugin import Options, Source
from opcov.plugin.flatbuffer import CorruptError, FlatTable, root_of

_MAX_DEPTH = 30
_TENSOR, _SEQUENCE, _MAP = 1, 2, 3
_INT_ATTRIBUTE, _STRING_ATTRIBUTE = 2, 3
_LONGEST_STRING = 1000


def recognizes(source: Source, options: Options) -> bool:
    """Takes the name on trust, so that a broken file is named and not passed over."""
    return source.name.lower().endswith(".ort") or is_signed(source.head())


def is_signed(head: bytes) -> bool:
    """Tells whether the start of a file has the signature."""
    return head[4:8] == b"ORTM"


def read(source: Source) -> tuple[str, onnx.Model]:
    """Returns the version of the format that a file is in, and its model."""
    model = onnx.Model()
    try:
        with root_of(source) as session:
            if not (stored := session.table(1)) or not (graph := stored.table(7)):
                raise CorruptError("it has no graph")
            model.ir_version = stored.number(0, "Int64")
            for each in stored.tables(1):
                model.opset_import.add(domain=each.text(0), version=each.number(1, "Int64"))
            _graph(graph, model.graph, _MAX_DEPTH)
            return session.text(0), model
    except (CorruptError, OSError) as error:
        raise source.error(
            0,
            "this is not a model in ONNX Runtime's own format: it is corrupt, cut short, or nested "
            f"over {_MAX_DEPTH} graphs deep",
            "Convert or download the model again.",
        ) from error


def _graph(stored: FlatTable, graph: onnx.Graph, depth_left: int) -> None:
    if depth_left < 0:
        raise CorruptError("it is nested too deeply")
    graph.SetInParent()
    for value in stored.tables(1):
        if not value.has(0):
            raise CorruptError("a value has no name")
        _type(value.table(2), graph.value_info.add(name=value.text(0)).type, _MAX_DEPTH)
    graph.input.extend(onnx.Value(name=name) for name in stored.texts(5))
    graph.output.extend(onnx.Value(name=name) for name in stored.texts(6))
    for each in stored.tables(2):
        node = graph.node.add(name=each.text(0), domain=each.text(2), op_type=each.text(5))
        node.input.extend(each.texts(8))
        node.output.extend(each.texts(9))
        # Every value has its type stated, so the attributes that hold tensors do not matter.
        for attribute in each.tables(10):
            name, kind = attribute.text(0), attribute.number(2)
            if inner := attribute.table(7):
                _graph(inner, node.attribute.add(name=name).g, depth_left - 1)
            elif kind == _INT_ATTRIBUTE:
                node.attribute.add(name=name, i=attribute.number(4, "Int64"))
            elif kind == _STRING_ATTRIBUTE:
                node.attribute.add(name=name, s=attribute.text(5, _LONGEST_STRING).encode())


def _type(stored: FlatTable | None, type_: onnx.Type, depth_left: int) -> None:
    if not (stored and depth_left and (value := stored.table(2))):
        return
    kind = stored.number(1, "Uint8")
    if kind == _TENSOR:
        type_.tensor_type.elem_type = value.number(0)
    elif kind == _SEQUENCE:
        _type(value.table(0), type_.sequence_type.elem_type, depth_left - 1)
    elif kind == _MAP:
        type_.map_type.key_type = value.number(0)
        _type(value.table(1), type_.map_type.value_type, depth_left - 1)
