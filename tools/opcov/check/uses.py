"""A model as the distinct uses of ops in it, each with the nodes that make it."""

from collections.abc import Iterable

from opcov.check.declared import Declarations
from opcov.check.inference import infer
from opcov.check.verdict import Types, Use
from opcov.model.errors import excerpt
from opcov.model.source import Source
from opcov.syntax import onnx_graph
from opcov.syntax.onnx_graph import Placed, Scope


def read_uses(source: Source, declarations: Declarations) -> dict[Use, list[Placed]]:
    """Walks a model, inferring types on the way."""
    uses: dict[Use, list[Placed]] = {}
    for scope, index, node in onnx_graph.walk(source):
        op = onnx_graph.op_of(source, node)
        opset = scope.opsets.get(op.domain, 0)
        signature, attributes = declarations.signature(op, opset), scope.attributes(node)
        stated = _types(scope, node.input), _types(scope, node.output)
        inputs, outputs = infer(op, signature, attributes, *stated)
        scope.types.update(
            (name, type_) for name, type_ in zip(node.output, outputs, strict=True) if type_
        )
        retyped = any(
            name in attributes and attributes[name].i != default
            for expansion in signature.schema.expansions
            for name, default in expansion.type_attributes.items()
        )
        use = Use(op, opset, inputs, outputs, retyped, scope.function)
        uses.setdefault(use, []).append((scope, index, node))
    return uses


def describe(placed: Placed) -> str:
    """Names a node, and the subgraphs and the function that it is in."""
    scope, index, node = placed
    if node.name:
        text = f"node {_quote(node.name)}"
    else:
        text = f"node #{index}" + (f" (output {_quote(node.output[0])})" if node.output else "")
    if scope.owner:
        outer, index, node, attribute = scope.owner
        return f"{text} in {_quote(attribute)} of {describe((outer, index, node))}"
    return f"{text} in function {scope.function}" if scope.function else text


def _quote(name: str | bytes) -> str:
    """Protobuf hands over text that is not UTF-8 as bytes."""
    return excerpt(name if isinstance(name, str) else name.decode(errors="replace"), limit=200)


def _types(scope: Scope, names: Iterable[str]) -> Types:
    return tuple(None if name in scope.omitted else scope.types[name] for name in names)
