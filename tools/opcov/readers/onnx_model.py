"""ONNX models, as records of the ops they use."""

import collections
import pathlib
from collections.abc import Iterable, Iterator, Mapping, Sequence

from google.protobuf.message import DecodeError

from opcov.model.ops import DEFAULT_DOMAIN
from opcov.model.source import Source
from opcov.model.types import ELEMENT_TYPES
from opcov.proto import onnx_model_pb2 as onnx
from opcov.proto.facts_pb2 import Facts, Op, Record, Use
from opcov.readers.options import ReadOptions

# Protobuf's own limit. Larger models keep their weights in other files.
_MAX_BYTES = 2**31
_REMEDY = "Export or download the model again. If it is stored with Git LFS, run `git lfs pull`."

# A node, the opsets in force where it stands, and the types of the values that it can see.
_Placed = tuple[onnx.Node, Mapping[str, int], Mapping[str, str]]


def read(source: Source, options: ReadOptions) -> Facts:
    """Reads the ops of the main graph, of its subgraphs and of the local functions it calls."""
    found: dict[tuple[str, str, int], set[str]] = collections.defaultdict(set)
    for node, opsets, types in _nodes(_parse(source)):
        domain = node.domain or DEFAULT_DOMAIN
        # Protobuf hands over text that is not UTF-8 as bytes.
        if not (node.op_type and isinstance(node.op_type, str) and isinstance(domain, str)):
            raise source.error(0, "the model is corrupt: a node has no readable op type", _REMEDY)
        found[domain, node.op_type, opsets.get(domain, 0)].update(
            filter(None, (types.get(value) for value in (*node.input, *node.output)))
        )
    uses = [
        Use(op=Op(domain=domain, name=name), opset=opset, types=sorted(types))
        for (domain, name, opset), types in sorted(found.items())
    ]
    return Facts(records=[Record(name=_name(source), uses=uses, origin=source.origin())])


def _name(source: Source) -> str:
    """ONNX's test data calls every file model.onnx, and names the case by its folder."""
    path = pathlib.PurePosixPath(source.name)
    return (path.stem == "model" and path.parent.name) or path.stem


def _parse(source: Source) -> onnx.Model:
    try:
        model = onnx.Model.FromString(source.data(_MAX_BYTES))
    except DecodeError as error:
        raise source.error(
            0,
            "this is not an ONNX model: it is corrupt, cut short, or nested over 30 graphs deep",
            _REMEDY,
        ) from error
    if not model.HasField("graph"):
        raise source.error(0, "this is not an ONNX model: it has no graph", _REMEDY)
    # Opset imports follow the graph in the file, and are required from IR version 3.
    if not model.opset_import and model.ir_version >= 3:
        raise source.error(0, "the model imports no opset, so it may be cut short", _REMEDY)
    for imports in (model.opset_import, *(function.opset_import for function in model.functions)):
        if any(not 0 <= imported.version < 2**31 for imported in imports):
            raise source.error(0, "the model is corrupt: it imports an impossible opset", _REMEDY)
    return model


def _nodes(model: onnx.Model) -> Iterator[_Placed]:
    """Yields each node that is an op, and not a call to a local function."""
    functions = {(f.domain, f.name, f.overload): f for f in model.functions}
    entered = set()
    top = _opsets(model.opset_import)
    pending: list[tuple[Sequence[onnx.Node], dict[str, int], collections.ChainMap[str, str]]] = [
        (model.graph.node, top, collections.ChainMap(_graph_types(model.graph)))
    ]
    while pending:
        nodes, opsets, types = pending.pop()
        for node in nodes:
            for attribute in node.attribute:
                for graph in [attribute.g] if attribute.HasField("g") else attribute.graphs:
                    pending.append((graph.node, opsets, types.new_child(_graph_types(graph))))
            key = node.domain, node.op_type, node.overload
            if key not in functions:
                yield node, opsets, types
            elif key not in entered:
                entered.add(key)
                function = functions[key]
                inner = collections.ChainMap(_value_types(function.value_info))
                pending.append((function.node, top | _opsets(function.opset_import), inner))


def _opsets(imports: Iterable[onnx.OpsetImport]) -> dict[str, int]:
    return {imported.domain or DEFAULT_DOMAIN: imported.version for imported in imports}


def _graph_types(graph: onnx.Graph) -> dict[str, str]:
    types = {tensor.name: _of("tensor", _element(tensor.data_type)) for tensor in graph.initializer}
    return types | _value_types((*graph.value_info, *graph.input, *graph.output))


def _value_types(values: Iterable[onnx.Value]) -> dict[str, str]:
    return {value.name: _spell(value.type) for value in values}


def _spell(type_: onnx.Type) -> str:
    """Spells a type as ONNX's schemas do. It is empty if the model leaves any part out."""
    match type_.WhichOneof("value"):
        case "tensor_type":
            return _of("tensor", _element(type_.tensor_type.elem_type))
        case "sparse_tensor_type":
            return _of("sparse_tensor", _element(type_.sparse_tensor_type.elem_type))
        case "sequence_type":
            return _of("seq", _spell(type_.sequence_type.elem_type))
        case "optional_type":
            return _of("optional", _spell(type_.optional_type.elem_type))
        case "map_type":
            return _of("map", _element(type_.map_type.key_type), _spell(type_.map_type.value_type))
    return ""


def _of(container: str, *parts: str) -> str:
    return f"{container}({','.join(parts)})" if all(parts) else ""


def _element(number: int) -> str:
    if number <= 0:
        return ""
    return ELEMENT_TYPES[number] if number < len(ELEMENT_TYPES) else f"type{number}"
