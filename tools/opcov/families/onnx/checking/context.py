"""What matters of an ONNX node besides its op, its opset and its types."""

from typing import NamedTuple

from opcov.plugin import OpKey
from opcov.plugin.check import Use


class NodeContext(NamedTuple):
    """The `context` of a `Use`.

    Attributes:
        flaw: Why no runtime takes the node.
        unimported: The model imports no opset of its domain, so the newest stands in.
        droppable: It is in a branch that may never be loaded.
        has_graph: It holds a subgraph.
        final: It is in a model that is optimized already, and is loaded as it is.
        function: The model's own function that it is in, if any.
        retyped: An attribute changes the types inside its op's function body.
    """

    flaw: str = ""
    unimported: bool = False
    droppable: bool = False
    has_graph: bool = False
    final: bool = False
    function: OpKey | None = None
    retyped: bool = False


def context_of(use: Use) -> NodeContext:
    """Returns a use's context. A step of a function's body has the default one."""
    return use.context or NodeContext()
