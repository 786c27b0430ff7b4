"""A model as the distinct uses of ops in it, each with the nodes that make it."""

from collections.abc import Iterable

from opcov.check.declared import Declarations
from opcov.check.judge import Judge
from opcov.check.rules import Model, ModelRules, Widening
from opcov.check.verdict import Types, Use
from opcov.families.onnx import DEFAULT_DOMAIN, ONNX, walker
from opcov.families.onnx.functions import FUNCTION_SINCE
from opcov.families.onnx.inference import infer
from opcov.families.onnx.walker import Placed, Scope
from opcov.model.errors import excerpt
from opcov.model.ops import OpKey, spell_op
from opcov.plugin import Source
from opcov.proto import onnx_model_pb2 as onnx


def rules() -> ModelRules:
    """Returns what `check` must know of ONNX models."""
    # ONNX Runtime's CPU provider does this, and its registry does not show it.
    widening = Widening(OpKey(DEFAULT_DOMAIN, "Cast"), "tensor(float16)", "tensor(float)")
    return ModelRules(ONNX, read, describe, Judge, FUNCTION_SINCE, widening)


def read(source: Source, declarations: Declarations) -> Model:
    """Walks a model, inferring types on the way."""
    uses: dict[Use, list[Placed]] = {}
    inferred: dict[object, Use] = {}
    for placed in walker.walk(source):
        scope, _, node = placed
        op, attributes, outputs = (
            walker.op_of(source, node),
            _numbers(scope, node),
            node.output[:],
        )
        stated = Use(
            op,
            scope.opsets.get(op.domain, 0),
            _types(scope, node.input[:]),
            _types(scope, outputs),
            function=scope.function,
        )
        key = stated, *attributes.items()
        if not (use := inferred.get(key)):
            use = inferred[key] = infer(
                stated, declarations.signature(op, stated.opset), attributes
            )
        for name, type_ in zip(outputs, use.outputs, strict=True):
            if type_:
                scope.types[name] = type_
        uses.setdefault(use, []).append(placed)
    return Model(uses)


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
    return f"{text} in function {spell_op(scope.function, ONNX)}" if scope.function else text


def _quote(name: str | bytes) -> str:
    """Protobuf hands over text that is not UTF-8 as bytes."""
    return excerpt(name if isinstance(name, str) else name.decode(errors="replace"), limit=200)


def _types(scope: Scope, names: Iterable[str]) -> Types:
    return tuple(None if name in scope.omitted else scope.types[name] for name in names)


def _numbers(scope: Scope, node: onnx.Node) -> dict[str, int]:
    """Returns each attribute's integer, or the element type of the tensor that it holds."""
    return {
        name: each.i or each.t.data_type or each.sparse_tensor.values.data_type
        for name, each in scope.attributes(node).items()
    }
