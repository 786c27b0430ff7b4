"""A model as the distinct uses of ops in it, each with the nodes that make it."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from opcov.families.onnx import ONNX
from opcov.families.onnx import onnx_model_pb2 as onnx
from opcov.families.onnx.checking import external_data
from opcov.families.onnx.checking.inference import NodeContext, context_of, contradiction, infer
from opcov.families.onnx.checking.judge import OnnxJudge
from opcov.families.onnx.checking.modes import Mode, spelled, unusual
from opcov.families.onnx.checking.wiring import flaws, quote, sorted_nodes
from opcov.families.onnx.models import model_file, walker
from opcov.families.onnx.models.walker import Placed, Scope
from opcov.plugin import OpKey, Source, spell_op
from opcov.plugin.check import Declarations, Judge, Model, ModelRules, Types, Use, Verdict, refused

_FLAWS_SHOWN = 3


def rules() -> ModelRules:
    """Returns what `check` must know of ONNX models."""
    return ModelRules(ONNX, read, describe, OnnxJudge)


def read(source: Source, declarations: Declarations) -> Model:
    """Reads a model's uses, and what decides whether it loads."""
    file = model_file.load(source)
    uses, weights = _uses(source, file, declarations, enumerate)
    # Few models are out of order, and it takes long to find out.
    if any("" in use.inputs for use in uses):
        uses, weights = _uses(source, file, declarations, sorted_nodes)

    miswired = list(itertools.islice(_miswired(file, uses), _FLAWS_SHOWN))

    def loading(judge: Judge) -> Iterable[Verdict]:
        assert isinstance(judge, OnnxJudge)
        yield from judge.loading(file, {use.op.domain for use in uses})
        yield from map(refused, miswired)

    weights += _external_initializers([each for nodes in uses.values() for each in nodes])
    return Model(
        uses,
        loading,
        lambda look: external_data.judge(source.path, weights, look=look),
        walker.opsets_of(file.model.opset_import),
    )


def _uses(
    source: Source, file: model_file.ModelFile, declarations: Declarations, order: walker.Order
) -> tuple[dict[Use, list[Placed]], list[onnx.Tensor]]:
    """Walks a model, inferring types on the way. It also returns attributes' external tensors."""
    uses: dict[Use, list[Placed]] = {}
    weights: list[onnx.Tensor] = []
    inferred: dict[object, Use] = {}
    final = file.ort_version is not None
    for placed in walker.walk(source, file.model, order):
        scope, _, node = placed
        op, outputs = walker.op_of(source, node), node.output[:]
        # Each attribute's integer, or the element type of the tensor that it holds.
        numbers: dict[str, int] = {}
        has_graph = False
        modes: tuple[Mode, ...] = ()
        varied: tuple[str, ...] = ()
        if node.attribute:
            modes = tuple(unusual(op, attributes := scope.attributes(node)))
            if names := declarations.varied(op):
                varied = tuple(spelled(attributes, names))
            for name, each in attributes.items():
                numbers[name] = each.i or each.t.data_type or each.sparse_tensor.values.data_type
                if not numbers[name]:
                    has_graph = has_graph or each.HasField("g")
                elif each.HasField("t") and external_data.is_external(each.t):
                    weights.append(each.t)
        opset, inputs = scope.opsets.get(op.domain, 0), _types(scope, node.input[:])
        stated = Use(op, opset, inputs, _types(scope, outputs), attributes=varied)
        droppable = not final and scope.may_be_dropped
        key = stated, scope.function, droppable, has_graph, modes, *numbers.items()
        if not (use := inferred.get(key)):
            newest = 0 if op.domain in scope.opsets else declarations.newest.get(op.domain, 0)
            flaw = contradiction(stated, numbers)
            context = NodeContext(
                flaw, newest > 0, droppable, has_graph, final, scope.function, modes=modes
            )
            use = stated._replace(opset=stated.opset or newest, context=context)
            use = inferred[key] = infer(use, declarations.signature(op, use.opset), numbers)
        for name, type_ in zip(outputs, use.outputs, strict=True):
            if type_:
                scope.types[name] = type_
        uses.setdefault(use, []).append(placed)
    return uses, weights


def _miswired(file: model_file.ModelFile, uses: Iterable[Use]) -> Iterator[str]:
    """A model in the runtime's own format was loaded once, and so is wired as it should be."""
    if file.ort_version is None:
        yield from flaws(file.model.graph)
        called = {context_of(use).function for use in uses}
        for function in file.model.functions:
            if (op := OpKey(function.domain or ONNX.default_domain, function.name)) in called:
                yield from (f"in function {spell_op(op, ONNX)}, {each}" for each in flaws(function))


def _external_initializers(nodes: Sequence[Placed]) -> Iterator[onnx.Tensor]:
    """Yields those that are in use. A runtime drops the others unread."""
    scopes = dict.fromkeys(scope for scope, _, _ in nodes)
    graphs = [each.body for each in scopes if isinstance(each.body, onnx.Graph)]
    found = [t for graph in graphs for t in graph.initializer if external_data.is_external(t)]
    if found:
        used = {name for graph in graphs for node in graph.node for name in node.input}
        used.update(value.name for graph in graphs for value in graph.output)
        yield from (tensor for tensor in found if tensor.name in used)


def describe(placed: Placed) -> str:
    """Names a node, and the subgraphs and the function that it is in."""
    scope, index, node = placed
    if node.name:
        text = f"node {quote(node.name)}"
    else:
        text = f"node #{index}" + (f" (output {quote(node.output[0])})" if node.output else "")
    if scope.owner:
        outer, index, node, attribute = scope.owner
        return f"{text} in {quote(attribute)} of {describe((outer, index, node))}"
    return f"{text} in function {spell_op(scope.function, ONNX)}" if scope.function else text


def _types(scope: Scope, names: Iterable[str]) -> Types:
    return tuple(None if name in scope.omitted else scope.types[name] for name in names)
