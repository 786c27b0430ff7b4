"""Writes a model whose weights are in another file, given the paths of both."""

import pathlib
import sys

from opcov.families.onnx import onnx_model_pb2 as onnx

model, weights = map(pathlib.Path, sys.argv[1:])
tensor = onnx.Tensor(name="w", data_type=1, data_location=1)
tensor.external_data.add(key="location", value=weights.name)
graph = onnx.Graph(node=[onnx.Node(op_type="Abs", input=["w"], output=["y"])], initializer=[tensor])
whole = onnx.Model(ir_version=8, graph=graph, opset_import=[onnx.OpsetImport(version=13)])
model.write_bytes(whole.SerializeToString())
weights.write_bytes(bytes(4))
