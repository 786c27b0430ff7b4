"""One project, described in BUILD and in opcov.toml."""

import json
import re

import pytest

from tests.support import data, opcov

__all__ = ["opcov"]


@pytest.fixture
def project():
    return "--project", next(path for path in data("FILES") if path.name == "opcov.toml")


def test_the_cells(opcov, project):
    assert {op: cell["state"] for (op, _), cell in opcov.cells(*project).items()} == {
        "ADD": "passing",
        "CONV_2D": "partial",
        "DEPTHWISE_CONV_2D": "missing",
        "REDUCE_L1": "registered",
        "REDUCE_L2": "registered",
        "SOFTMAX": "missing",
        "WHILE": "waived",
    }


def test_both_descriptions_give_the_same_report(opcov, project):
    same = *project, "--command=bazel build //examples/project_file:coverage"
    assert opcov.ok("report", *same) == data("MARKDOWN")[0].read_text("utf-8")
    # Only Bazel has targets: in the accounts each is a table's name, and in an origin, nothing.
    built = data("JSON")[0].read_text("utf-8")
    built = re.sub(r'"label": ?"//examples/project_file:\w+"', '"label": ""', built)
    built = built.replace('"input": "//examples/project_file:', '"input": "')
    assert json.loads(opcov.ok("report", *same, "--format=json")) == json.loads(built)
