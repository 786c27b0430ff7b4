"""What must stay true of the code base itself."""

import pathlib
import re

import opcov
from dev import protos
from tests.support import data

PACKAGE = pathlib.Path(opcov.__file__).parent


def test_the_generated_code_is_that_of_the_protos(tmp_path):
    protos.generate(PACKAGE.parent, tmp_path)
    fresh, kept = (
        {
            path.name: path.read_bytes()
            for path in folder.rglob("*_pb2.py*")
            if path.suffix != ".pyc"
        }
        for folder in (tmp_path, PACKAGE)
    )
    assert fresh
    assert fresh == kept, "Regenerate it: ./bazelw run //tools/dev:protos"


def test_pip_installs_no_protobuf_older_than_the_generated_code():
    generated = re.search(r"Python Version: (\S+)", (PACKAGE / "proto/facts_pb2.py").read_text())
    assert f'"protobuf>={generated[1]}"' in data("PYPROJECT")[0].read_text()
