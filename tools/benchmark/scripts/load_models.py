"""Prints the ops of the top-level nodes of a model, or of each model below a folder: PATH"""

import pathlib
import sys

import onnx

given = pathlib.Path(sys.argv[1])
for path in sorted(given.glob("*/model.onnx")) if given.is_dir() else [given]:
    print(path, sorted({(node.domain, node.op_type) for node in onnx.load(path).graph.node}))
