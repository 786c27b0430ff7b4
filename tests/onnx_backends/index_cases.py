"""Prints, as JSON, the op that each ONNX node test is about: {case: [domain, op]}.

Usage: python index_cases.py NODE_DIR

A repository rule runs this file alone, so it imports nothing of the project.
"""

import json
import sys
from pathlib import Path

import onnx


def subject(model: onnx.ModelProto) -> tuple[str, str]:
    """The model's one top-level op, constants aside, or two empty strings if it has several."""
    ops = {(node.domain or "ai.onnx", node.op_type) for node in model.graph.node}
    subjects = ops - {("ai.onnx", "Constant")} or ops
    return subjects.pop() if len(subjects) == 1 else ("", "")


def main(args: list[str]) -> None:
    if len(args) != 1:
        sys.exit(__doc__)
    models = sorted(Path(args[0]).glob("*/model.onnx"))
    if not models:
        sys.exit(f"{args[0]}: no */model.onnx here. Pass onnx's backend/test/data/node folder.")
    print(json.dumps({path.parent.name: subject(onnx.load(path)) for path in models}))


if __name__ == "__main__":
    main(sys.argv[1:])
