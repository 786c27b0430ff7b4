"""Finds the values of a model that the specification leaves to chance."""

from collections.abc import Mapping

import numpy as np
import onnx

from tests.onnx_backends.cases import Value

# A `seed` attribute does not fix their values, as ONNX names no generator.
_GENERATORS = {
    "Bernoulli",
    "Multinomial",
    "RandomNormal",
    "RandomNormalLike",
    "RandomUniform",
    "RandomUniformLike",
}


def random_values(graph: onnx.GraphProto, inputs: Mapping[str, Value]) -> set[str]:
    """The names of the values that a top-level node draws, and of those computed from them."""
    names: set[str] = set()
    for node in graph.node:
        if node.op_type in _GENERATORS or _drops(node, inputs) or names.intersection(node.input):
            names.update(filter(None, node.output))
    return names


def _drops(node: onnx.NodeProto, inputs: Mapping[str, Value]) -> bool:
    """Whether this is a Dropout in training mode with a ratio above zero."""
    if node.op_type != "Dropout":
        return False
    _, ratio, training = [*node.input, "", ""][:3]
    if not training or not np.asarray(inputs[training]):
        return False
    return not ratio or bool(np.asarray(inputs[ratio]))
