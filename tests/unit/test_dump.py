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
