"""What onnxruntime 1.32 registers and does not deliver is in our report, and `check` heeds it."""

import json

import pytest

from tests.support import data, opcov
from tests.unit.onnx_models import model, node, number

__all__ = ["opcov"]

CROP = {"coordinate_transformation_mode": {"s": b"tf_crop_and_resize"}}
FLOAT8 = {"value": {"t": {"data_type": number("float8e4m3fn")}}}


@pytest.mark.parametrize(
    ("only", "inputs", "opset", "reason"),
    [
        (node("Gather", "x i"), "x:string i:int64", 13, "wrong strings"),
        (node("ConstantOfShape", **FLOAT8), "x:int64", 21, "Unsupported value attribute"),
        (node("MatMul", "x x"), "x:float16", 5, "InsertedPrecisionFreeCast"),
        (node("LSTM", "x x x"), "x:double", 14, "does not support double"),
        (node("Resize", "x r s", **CROP), "x:float r:double s:float", 19, "type mismatch"),
    ],
    ids=lambda value: getattr(value, "op_type", ""),
)
def test_it_is_no_plain_will_run(opcov, only, inputs, opset, reason):
    (report,), (page,) = data("REPORT"), data("PAGE")
    path = opcov.write("m.onnx", model(only, inputs=inputs, opset=opset, domains=()))
    ended = opcov("check", path, f"--report={report}", "--backend=onnxruntime", "--format=json")
    [found] = json.loads(ended.out)
    assert found["verdict"] != "will run" and reason in " ".join(found["reasons"])
    lines = page.read_text("utf-8").splitlines()
    assert any(f"[{only.op_type}]" in line and reason in line for line in lines)


def test_opencv_has_verdicts_though_it_has_no_registry(opcov):
    (report,) = data("REPORT")
    for op, verdict in ("Abs", "will run"), ("Bernoulli", "will not run"):
        path = opcov.write("m.onnx", model(node(op), opset=22, domains=()))
        ended = opcov("check", path, f"--report={report}", "--backend=opencv", "--format=json")
        assert json.loads(ended.out)[0]["verdict"] == verdict


def test_the_html_page_is_small():
    assert data("HTML")[0].stat().st_size < 3_000_000
