"""A made-up ONNX model that is nearly all weights."""

import pathlib
import random

import onnx
from onnx import helper

_FLOAT, _FLOAT_BYTES = onnx.TensorProto.FLOAT, 4


def write_model(path: pathlib.Path, seed: int, size: int, layers: int) -> pathlib.Path:
    """Writes a chain of nodes, each with an initializer, that share `size` bytes of weights."""
    chance = random.Random(seed)
    shape = [size // layers // _FLOAT_BYTES]
    ends = [helper.make_tensor_value_info(f"x{layer}", _FLOAT, shape) for layer in (0, layers)]
    model = helper.make_model(
        helper.make_graph([], "chain", ends[:1], ends[1:]),
        opset_imports=[helper.make_opsetid("", 17)],
    )
    weights = chance.randbytes(size // layers)
    for layer in range(layers):
        op = chance.choice(["Add", "Div", "Mul", "Sub"])
        model.graph.node.add(op_type=op, input=[f"x{layer}", f"w{layer}"], output=[f"x{layer + 1}"])
        model.graph.initializer.add(
            name=f"w{layer}", data_type=_FLOAT, dims=shape, raw_data=weights
        )
    onnx.save(model, path)
    return path
