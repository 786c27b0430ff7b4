"""Finds the output elements whose value the specification does not fix."""

from collections.abc import Mapping

import numpy as np
import onnx

from opcov.families.onnx.probing.values import Tensor, Value
from tests.onnx_backends.cases import DataSet

# A `seed` attribute does not fix their values, as ONNX names no generator.
_GENERATORS = {
    "Bernoulli",
    "Multinomial",
    "RandomNormal",
    "RandomNormalLike",
    "RandomUniform",
    "RandomUniformLike",
}


def unspecified(graph: onnx.GraphProto, data: DataSet) -> dict[str, Tensor]:
    """By name, a mask that is true where any value is right. It broadcasts to the value."""
    masks = {name: np.array(True) for name in _random_values(graph, data.inputs)}
    for node in graph.node:
        if node.op_type in ("Cast", "CastLike"):
            source, result = data.inputs.get(node.input[0]), data.outputs.get(node.output[0])
            if isinstance(source, np.ndarray) and isinstance(result, np.ndarray):
                masks[node.output[0]] = _undefined_cast(source, result)
    return masks


def _random_values(graph: onnx.GraphProto, inputs: Mapping[str, Value]) -> set[str]:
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


def _undefined_cast(source: Tensor, result: Tensor) -> Tensor:
    """Cast leaves undefined a float that is out of the integer type's range."""
    if "float" not in source.dtype.name or "int" not in result.dtype.name:
        return np.array(False)
    whole = np.trunc(source.astype(np.float64))
    with np.errstate(all="ignore"):
        return np.asarray(whole.astype(result.dtype).astype(np.float64) != whole)
