"""The walk over an ONNX model's nodes."""

import collections
import dataclasses
import functools
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from opcov.families.onnx import DEFAULT_DOMAIN, ELEMENT_TYPES
from opcov.families.onnx import onnx_model_pb2 as onnx
from opcov.families.onnx.models.model_file import MAX_GRAPH_DEPTH, REMEDY, TOO_DEEP, load
from opcov.plugin import InputError, OpKey, Source

MAX_CALL_DEPTH = 100
# A function is walked once for each way it is called, which a small model can make huge.
MAX_FUNCTION_NODES = 1_000_000
# How an element type that has no name yet is spelled.
UNKNOWN_ELEMENT = re.compile(r"\btype(\d+)")


@dataclasses.dataclass(frozen=True, eq=False)
class Scope:
    """A graph or a function's body, as its nodes see it.

    Attributes:
        body: The graph or the function.
        opsets: The opset in force, by domain.
        types: The type of each value, which is empty if it is not known. What is stored here
            during the walk reaches later nodes, subgraphs and calls.
        owner: For a subgraph: the scope, index and node that hold it, and the attribute's name.
        function: The local function that it is in, if any.
        arguments: The attributes that the function was called with.
        omitted: The names that stand for an optional value that is left out.
        graph_depth: How many subgraphs deep it is.
    """

    body: onnx.Graph | onnx.Function
    opsets: Mapping[str, int]
    types: dict[str, str]
    owner: "tuple[Scope, int, onnx.Node, str] | None" = None
    function: OpKey | None = None
    arguments: Mapping[str, onnx.Attribute] = dataclasses.field(default_factory=dict)
    omitted: frozenset[str] = frozenset({""})
    graph_depth: int = 0

    def attributes(self, node: onnx.Node) -> dict[str, onnx.Attribute]:
        """Returns a node's attributes, with the caller's in place of those that refer to them."""
        return {
            each.name: self.arguments[each.ref_attr_name] if each.ref_attr_name else each
            for each in node.attribute
            if not each.ref_attr_name or each.ref_attr_name in self.arguments
        }

    @functools.cached_property
    def may_be_dropped(self) -> bool:
        """Whether it is within an `If` whose condition may be a constant."""
        if not self.owner:
            return False
        outer, _, node, _ = self.owner
        if node.op_type == "If" and node.input and not outer.varies(node.input[0]):
            return True
        return outer.may_be_dropped

    def varies(self, name: str) -> bool:
        """Tells whether a value depends on the model's inputs."""
        return name in self._varying or bool(self.owner and self.owner[0].varies(name))

    @functools.cached_property
    def _varying(self) -> set[str]:
        body, outer, varying = self.body, self.owner and self.owner[0], set()
        # A function can be called with constants.
        if isinstance(body, onnx.Graph):
            varying = {each.name for each in body.input} - {each.name for each in body.initializer}
        for node in body.node:
            varies = any(name in varying or (outer and outer.varies(name)) for name in node.input)
            # What `Shape` and `Size` give is constant wherever the shape of their input is.
            if varies and node.op_type not in ("Shape", "Size"):
                varying.update(filter(None, node.output))
        return varying


# A node, after its scope and its index there.
Placed = tuple[Scope, int, onnx.Node]
# Gives the nodes of a graph, each with its index.
Order = Callable[[Sequence[onnx.Node]], Iterable[tuple[int, onnx.Node]]]


def walk(
    source: Source, model: onnx.Model | None = None, order: Order = enumerate
) -> Iterator[Placed]:
    """Yields each node that is an op, and not a call to a local function.

    Nodes come in the file's order unless another is given, each after those of its subgraphs.
    """
    model = model or load(source).model
    # Models had no imports before IR version 3.
    opsets = opsets_of(model.opset_import) or {DEFAULT_DOMAIN: 1}
    scope = Scope(model.graph, opsets, collections.defaultdict(str, _graph_types(model.graph)))
    return _Walk(source, model, opsets, order).nodes(model.graph.node, scope)


def op_of(source: Source, node: onnx.Node) -> OpKey:
    """Returns a node's op."""
    key = OpKey(node.domain or DEFAULT_DOMAIN, node.op_type)
    # Protobuf hands over text that is not UTF-8 as bytes.
    if not (key.name and isinstance(key.name, str) and isinstance(key.domain, str)):
        raise source.error(0, "the model is corrupt: a node has no readable op type", REMEDY)
    return key


class _NestedTypes(dict[str, str]):
    """The types in a subgraph, which also sees the values around it."""

    def __init__(self, own: Mapping[str, str], outer: Mapping[str, str]) -> None:
        super().__init__(own)
        self._outer = outer

    def __missing__(self, name: str) -> str:
        return self._outer[name]


class _Walk:
    """One pass over a model, which carries types into and out of subgraphs and calls."""

    def __init__(
        self, source: Source, model: onnx.Model, opsets: dict[str, int], order: Order
    ) -> None:
        self._source, self._opsets, self._order = source, opsets, order
        self._functions = {
            (function.domain or DEFAULT_DOMAIN, function.name, function.overload): function
            for function in model.functions
        }
        self._results: dict[object, list[str]] = {}
        self._call_depth = self._function_nodes = 0

    def nodes(self, nodes: Sequence[onnx.Node], scope: Scope) -> Iterator[Placed]:
        for index, node in self._order(nodes):
            for attribute in node.attribute:
                if attribute.HasField("g"):
                    yield from self._subgraph(attribute.g, (scope, index, node, attribute.name))
                for graph in attribute.graphs:
                    yield from self._subgraph(graph, (scope, index, node, attribute.name))
            key = self._functions and (node.domain or DEFAULT_DOMAIN, node.op_type, node.overload)
            if key and key in self._functions:
                yield from self._call(key, node, scope)
            else:
                yield scope, index, node

    def _subgraph(
        self, graph: onnx.Graph, owner: tuple[Scope, int, onnx.Node, str]
    ) -> Iterator[Placed]:
        outer, _, node, _ = owner
        if outer.graph_depth == MAX_GRAPH_DEPTH:
            raise self._source.error(0, f"the model is {TOO_DEEP}", "Flatten its control flow.")
        self._count(graph.node if outer.function else ())
        types = _NestedTypes(_graph_types(graph), outer.types)
        inputs = [value.name for value in graph.input]
        types.update((name, "") for name in inputs if name not in types)
        # The last values of these ops pair up with the last ones of their graphs.
        paired = node.op_type in ("If", "Loop", "Scan") and node.domain in ("", DEFAULT_DOMAIN)
        if paired:
            _learn(types, inputs[::-1], [outer.types[name] for name in node.input[::-1]])
        inner = dataclasses.replace(
            outer, body=graph, types=types, owner=owner, graph_depth=outer.graph_depth + 1
        )
        yield from self.nodes(graph.node, inner)
        if paired:
            results = [types[value.name] for value in graph.output]
            _learn(outer.types, node.output[::-1], results[::-1])

    def _call(self, key: tuple[str, str, str], node: onnx.Node, outer: Scope) -> Iterator[Placed]:
        function, op = self._functions[key], op_of(self._source, node)
        arguments = {each.name: each for each in function.attribute_proto} | outer.attributes(node)
        given = {
            formal: outer.types[actual]
            for formal, actual in zip(function.input, node.input, strict=False)
            if actual not in outer.omitted
        }
        choices = frozenset((name, each.SerializeToString()) for name, each in arguments.items())
        call = key, tuple(given.items()), choices
        if call not in self._results:
            if self._call_depth == MAX_CALL_DEPTH:
                raise self._too_large(f"call themselves, or each other over {MAX_CALL_DEPTH} deep")
            self._count(function.node)
            types = collections.defaultdict(str, _value_types(function.value_info))
            _learn(types, given, given.values())
            inner = Scope(
                function,
                self._opsets | opsets_of(function.opset_import),
                types,
                function=op,
                arguments=arguments,
                omitted=frozenset({"", *function.input} - given.keys()),
                graph_depth=outer.graph_depth,
            )
            self._call_depth += 1
            for default in function.attribute_proto:
                if default.HasField("g") and arguments[default.name] == default:
                    yield from self._subgraph(default.g, (inner, 0, node, default.name))
            yield from self.nodes(function.node, inner)
            self._call_depth -= 1
            self._results[call] = [types[name] for name in function.output]
        _learn(outer.types, node.output, self._results[call])

    def _count(self, nodes: Sequence[onnx.Node]) -> None:
        self._function_nodes += len(nodes)
        if self._function_nodes > MAX_FUNCTION_NODES:
            raise self._too_large(f"expand to over {MAX_FUNCTION_NODES:,} distinct nodes")

    def _too_large(self, problem: str) -> InputError:
        return self._source.error(
            0, f"the model's local functions {problem}", "Export it without local functions."
        )


def _learn(types: dict[str, str], names: Iterable[str], found: Iterable[str]) -> None:
    """Stores the types of those values that have none yet."""
    for name, type_ in zip(names, found, strict=False):
        if name and not types[name]:
            types[name] = type_


def opsets_of(imports: Iterable[onnx.OpsetImport]) -> dict[str, int]:
    """Returns the opset of each domain."""
    return {imported.domain or DEFAULT_DOMAIN: imported.version for imported in imports}


def _graph_types(graph: onnx.Graph) -> dict[str, str]:
    # A runtime makes sparse weights dense, whatever type is stated for them.
    return (
        _tensor_types(graph.initializer)
        | _value_types((*graph.value_info, *graph.input, *graph.output))
        | _tensor_types(each.values for each in graph.sparse_initializer)
    )


def _tensor_types(tensors: Iterable[onnx.Tensor]) -> dict[str, str]:
    return {tensor.name: tensor_of(tensor.data_type) for tensor in tensors if tensor.name}


def _value_types(values: Iterable[onnx.Value]) -> dict[str, str]:
    return {value.name: type_ for value in values if (type_ := _spell(value.type)) and value.name}


@functools.lru_cache
def tensor_of(number: int) -> str:
    """Spells the tensor whose element type has this number in a model. Zero gives nothing."""
    return f"tensor({_element_name(number)})" if number > 0 else ""


def _element_name(number: int) -> str:
    """Spells the element type that has this number in a model. Zero gives nothing."""
    if number <= 0:
        return ""
    return ELEMENT_TYPES[number] if number < len(ELEMENT_TYPES) else f"type{number}"


def _spell(type_: onnx.Type) -> str:
    """Spells a type as ONNX's runtimes do. It is empty if the model leaves any part out."""
    match type_.WhichOneof("value"):
        case "tensor_type":
            return tensor_of(type_.tensor_type.elem_type)
        case "sparse_tensor_type":
            return _of("sparse_tensor", _element_name(type_.sparse_tensor_type.elem_type))
        case "sequence_type":
            return _of("seq", _spell(type_.sequence_type.elem_type))
        case "optional_type":
            return _of("optional", _spell(type_.optional_type.elem_type))
        case "map_type":
            key, value = type_.map_type.key_type, type_.map_type.value_type
            return _of("map", _element_name(key), _spell(value))
    return ""


def _of(container: str, *parts: str) -> str:
    return f"{container}({','.join(parts)})" if all(parts) else ""
