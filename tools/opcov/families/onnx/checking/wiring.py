"""How a graph's values connect its nodes: the order in which they can run, and what is amiss."""

import contextlib
import graphlib
from collections.abc import Container, Iterator, Sequence

from opcov.families.onnx import onnx_model_pb2 as onnx
from opcov.plugin import excerpt

_Body = onnx.Graph | onnx.Function


def sorted_nodes(nodes: Sequence[onnx.Node]) -> list[tuple[int, onnx.Node]]:
    """Returns the nodes with their indices, each after those that it needs, if that can be.

    ONNX asks for that order in a file, and runtimes do not.
    """
    needs = _needs(nodes)
    if any(need > index for index, own in needs.items() for need in own):
        with contextlib.suppress(graphlib.CycleError):
            return [(n, nodes[n]) for n in graphlib.TopologicalSorter(needs).static_order()]
    return list(enumerate(nodes))


def flaws(body: _Body, outer: Sequence[Container[str]] = ()) -> Iterator[str]:
    """Says why no runtime takes a graph, given the names in each graph around it."""
    known, early, inner = {"", *_given(body)}, list[str](), list[onnx.Graph]()
    for node in body.node:
        if not known.issuperset(inputs := node.input[:]):
            early += [name for name in inputs if name not in known]
        for graph in _subgraphs(node) if node.attribute else ():
            inner.append(graph)
            for name in filter(known.__contains__, _made_in(graph)):
                yield f"the value {quote(name)} is defined twice, once within a subgraph"
        for name in node.output[:]:
            if name and name in known:
                yield f"the value {quote(name)} is defined twice"
            known.add(name)
    scopes = [known, *outer]
    if isinstance(body, onnx.Graph):
        results = [value.name for value in body.output]
    else:
        results = body.output[:]
    for name in dict.fromkeys([*early, *results]):
        if not any(name in scope for scope in scopes):
            yield f"the value {quote(name)} is used, and no node, input or initializer defines it"
    # Nodes that read only what came before them, and hold no graph, are in no cycle.
    if inner or not known.isdisjoint(early):
        try:
            graphlib.TopologicalSorter(_needs(body.node)).prepare()
        except graphlib.CycleError as error:
            name = next(filter(None, body.node[error.args[1][0]].output))
            yield f"the graph has a cycle: the value {quote(name)} depends on itself"
    for graph in inner:
        yield from flaws(graph, scopes)


def _given(body: _Body) -> list[str]:
    """Returns the values that no node makes."""
    if isinstance(body, onnx.Function):
        return body.input[:]
    sparse = (each.values.name for each in body.sparse_initializer)
    return [*(each.name for each in body.input), *(each.name for each in body.initializer), *sparse]


def _made_in(graph: onnx.Graph) -> Iterator[str]:
    for node in graph.node:
        yield from filter(None, node.output)
        for inner in _subgraphs(node):
            yield from _made_in(inner)


def _needs(nodes: Sequence[onnx.Node]) -> dict[int, list[int]]:
    makers = {name: index for index, node in enumerate(nodes) for name in node.output if name}
    return {
        index: sorted({makers[name] for name in _read_by(node) if name in makers})
        for index, node in enumerate(nodes)
    }


def _read_by(node: onnx.Node) -> Iterator[str]:
    """Yields a node's inputs, and what its subgraphs take from around them."""
    yield from node.input
    for graph in _subgraphs(node):
        own = {*_given(graph), *(name for inner in graph.node for name in inner.output)}
        yield from (name for inner in graph.node for name in _read_by(inner) if name not in own)


def _subgraphs(node: onnx.Node) -> Iterator[onnx.Graph]:
    for attribute in node.attribute:
        if attribute.HasField("g"):
            yield attribute.g
        yield from attribute.graphs


def quote(name: str | bytes) -> str:
    """Quotes a name. Protobuf hands over text that is not UTF-8 as bytes."""
    return excerpt(name if isinstance(name, str) else name.decode(errors="replace"), limit=200)
