"""The exporter of op lists, on a stand-in for Caffe2's registry."""

import runpy
import sys
import types

import pytest

from tests.support import data


@pytest.fixture
def export(tmp_path, monkeypatch):
    def run(workspace):
        output = tmp_path / "operators.csv"
        monkeypatch.setitem(sys.modules, "caffe2.python.workspace", workspace)
        monkeypatch.setattr(sys, "argv", ["caffe2_operators.py", str(output)])
        runpy.run_path(str(data("EXPORTER")[0]), run_name="__main__")
        return output.read_text(encoding="utf-8")

    return run


def test_each_operator_is_listed_once_with_its_flags(export):
    schemas = {
        "Relu": types.SimpleNamespace(private=False),
        "Hidden": types.SimpleNamespace(private=True),
    }
    workspace = types.SimpleNamespace(
        RegisteredOperators=lambda: ["Relu", "Relu_ENGINE_CUDNN", "Hidden", "Relu"],
        C=types.SimpleNamespace(OpSchema=schemas),
    )
    assert export(workspace).splitlines() == [
        "op,private,schemaless",
        "Hidden,true,false",
        "Relu,false,false",
        "Relu_ENGINE_CUDNN,false,true",
    ]


def test_with_no_caffe2_it_says_so(export, capsys):
    with pytest.raises(SystemExit, match="2"):
        export(None)
    assert "cannot import Caffe2" in capsys.readouterr().err
