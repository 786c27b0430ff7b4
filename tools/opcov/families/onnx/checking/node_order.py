"""The order in which nodes can run. ONNX asks for it in a file, and runtimes do not."""

import graphlib
from collections.abc import Iterator, Sequence

from opcov.families.onnx import onnx_model_pb2 as onnx


def sorted_nodes(nodes: Sequence[onnx.Node]) -> list[tuple[int, onnx.Node]]:
    """Returns the nodes with their indices, each after those that it needs, if that can be."""
    makers = {name: index for index, node in enumerate(nodes) for name in node.output if name}
    needs = {
        index: sorted({makers[name] for name in _read_by(node) if name in makers} - {index})
        for index, node in enumerate(nodes)
    }
    try:
        if any(need > index for index, own in needs.items() for need in own):
            return [(n, nodes[n]) for n in graphlib.TopologicalSorter(needs).static_order()]
    except graphlib.CycleError:
        pass
    return list(enumerate(nodes))


def _read_by(node: onnx.Node) -> Iterator[str]:
    yield from node.input
    for attribute in node.attribute:
        for inner in attribute.g.node:
            yield from _read_by(inner)
