"""Which branches a runtime may drop before it looks for kernels."""

from opcov.families.onnx import onnx_model_pb2 as onnx
from opcov.families.onnx.models.walker import Scope

# What these give is constant wherever the shape of their input is.
_OF_SHAPES = ("Shape", "Size")


class Branches:
    """Follows the values of a model that depend on its inputs, in the graphs that need it."""

    def __init__(self) -> None:
        # By the identity of a scope, which is kept with it so that no other takes that.
        self._varying: dict[int, tuple[Scope, set[str]]] = {}

    def may_be_dropped(self, scope: Scope) -> bool:
        """Tells whether a graph is within an `If` whose condition may be a constant."""
        if not scope.owner:
            return False
        outer, _, node, _ = scope.owner
        if node.op_type == "If" and node.input and not self._varies(outer, node.input[0]):
            return True
        return self.may_be_dropped(outer)

    def _varies(self, scope: Scope, name: str) -> bool:
        if id(scope) not in self._varying:
            self._follow(scope)
        return name in self._varying[id(scope)][1] or bool(
            scope.owner and self._varies(scope.owner[0], name)
        )

    def _follow(self, scope: Scope) -> None:
        body, varying = scope.body, set()
        # A function can be called with constants.
        if isinstance(body, onnx.Graph):
            varying = {each.name for each in body.input} - {each.name for each in body.initializer}
        self._varying[id(scope)] = scope, varying
        for node in body.node:
            if node.op_type not in _OF_SHAPES and any(self._varies(scope, n) for n in node.input):
                varying.update(filter(None, node.output))
