"""`opcov dump`, where its package is absent. The examples run it where that is installed."""

import pathlib
import sys

import pytest


@pytest.mark.parametrize("package", ["onnx", "onnxruntime"])
def test_it_says_what_to_install_and_writes_nothing(opcov, monkeypatch, package):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    assert f"pip install {package}" in opcov.error("dump", package, "--output-dir=out")
    assert not pathlib.Path("out").exists()


def test_a_part_that_it_does_not_have(opcov):
    message = opcov.error("dump", "onnx", "--output-dir=out", "--only=schema.json")
    assert "Did you mean schemas.json?" in message


def test_the_kernels_in_a_dumps_folder_declare_nothing(opcov):
    opcov.write("dump/schemas.json", '{"declarations": [{"op": {"name": "Add"}}]}')
    opcov.write("dump/kernels.csv", "op,backend,start,open_end\nOwn,cpu,1,this-schema\n")
    found = opcov.cells("--declared=dump", "--kernels=dump")
    assert {op: cell["kind"] for (op, _), cell in found.items()} == {
        "Add": "declared",
        "Own": "undeclared",
    }
