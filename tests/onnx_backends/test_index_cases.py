"""Which op a model is about."""

import pytest
from onnx import helper, parser

from tests.onnx_backends.index_cases import subject


@pytest.mark.parametrize(
    ("ops", "expected"),
    [
        (["Abs"], ("ai.onnx", "Abs")),
        (["Constant", "Abs", "Abs"], ("ai.onnx", "Abs")),
        (["Constant", "Constant"], ("ai.onnx", "Constant")),
        (["ai.onnx.ml.Binarizer"], ("ai.onnx.ml", "Binarizer")),
        (["Abs", "Neg"], ("", "")),
    ],
)
def test_subject(ops: list[str], expected: tuple[str, str]) -> None:
    nodes = [parser.parse_node(f"y = {op}(x)") for op in ops]
    assert subject(helper.make_model(helper.make_graph(nodes, "g", [], []))) == expected
