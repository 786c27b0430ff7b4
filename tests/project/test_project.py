"""What must stay true of the code base itself."""

import ast
import pathlib
import re

import pytest

import opcov
from dev import protos
from opcov.readers.formats import FORMATS
from tests.support import data

PACKAGE = pathlib.Path(opcov.__file__).parent
COMMON = {"proto", "model", "syntax"}
# What each layer may import, besides itself.
LAYERS = {
    "proto": set(),
    "model": {"proto"},
    "syntax": COMMON,
    "readers": COMMON,
    "merge": COMMON,
    "compare": COMMON,
    "check": COMMON,
    "render": COMMON,
    "kernels": {*COMMON, "readers"},
    "cli": {*COMMON, "readers", "merge", "compare", "check", "render", "kernels"},
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", sorted({path.parent.name for path in PACKAGE.glob("*/*.py")}))
def test_imports_run_one_way(layer):
    for path in (PACKAGE / layer).glob("*.py"):
        names = [name.split(".") for name in imports(path)]
        assert {name[1] for name in names if name[0] == "opcov"} <= {layer, *LAYERS[layer]}, path
        assert not {name[0] for name in names} & {"onnx", "onnxruntime", "numpy"}, path


def test_readers_know_nothing_of_each_other():
    readers = {format_.module for format_ in FORMATS}
    for reader in readers:
        names = [name.split(".") for name in imports(PACKAGE / "readers" / f"{reader}.py")]
        assert not {name[2] for name in names if name[:2] == ["opcov", "readers"]} & readers, reader


def test_the_generated_code_is_that_of_the_protos(tmp_path):
    protos.generate(PACKAGE.parent, tmp_path)
    fresh, kept = (
        {path.name: path.read_bytes() for path in folder.glob("*_pb2.py*")}
        for folder in (tmp_path / "opcov/proto", PACKAGE / "proto")
    )
    assert fresh
    assert fresh == kept, "Regenerate it: ./bazelw run //tools/dev:protos"


def test_pip_installs_no_protobuf_older_than_the_generated_code():
    generated = re.search(r"Python Version: (\S+)", (PACKAGE / "proto/facts_pb2.py").read_text())
    assert f'"protobuf>={generated[1]}"' in data("PYPROJECT")[0].read_text()
