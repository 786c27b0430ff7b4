"""What can be told of the HTML report without a browser. The rest is in tests/browser."""

import os
import subprocess
import sys

import pytest

from opcov.families.onnx import ONNX
from opcov.model import by_type
from opcov.model.types import Spelling
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Backend, Cell, Report, Row
from opcov.render import wording
from opcov.render.html import cell_looks, markup, page


def test_equal_inputs_give_equal_bytes(opcov):
    rows = "".join(f"Op{n},d{n % 3},b{n % 4},{n},float;int8;T{n}\n" for n in range(1, 20))
    kernels = opcov.write("k.csv", "op,domain,backend,start,types\n" + rows)
    command = [sys.executable, "-m", "opcov", "report", "--kernels", kernels, "--format=html"]
    path = os.pathsep.join(sys.path)
    first, second = (
        subprocess.check_output(command, env={"PYTHONPATH": path, "PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert b"Op19" in first
    assert first == second


@pytest.mark.parametrize("url", ["https://a/b", "HTTP://a", "../a:b", "/a", "a.html#x:y", "?a:b"])
def test_web_and_relative_urls_are_links(url):
    assert markup.href(url) == url


@pytest.mark.parametrize("url", ["javascript:0", " javascript:0", "java\tscript:0", "file:///a"])
def test_other_urls_are_not(url):
    assert markup.href(url) == ""


def test_the_picker_skips_a_long_run_of_opsets_that_are_alike():
    report = Report(rows=[Row(schemas=[{"since": 98}, {"since": 1_000_000}])])
    assert cell_looks.opsets(report) == {"": [98, 99, 1_000_000]}


def looks(schemas, **cell):
    setting = cell_looks.LookContext(
        wording.of(Report()), Row(schemas=schemas), Backend(registrations_read=True), 0, True
    )
    steps = cell_looks.steps(setting, Cell(**cell))
    return [
        (opset, look.standing.state, [note.text for note in look.notes]) for opset, look in steps
    ]


def test_an_op_is_a_function_only_at_the_schemas_that_are():
    assert looks([{"since": 3}, {"since": 6, "function": True}], function=True) == [
        (3, report_pb2.MISSING, []),
        (6, report_pb2.UNKNOWN, ["function"]),
    ]


def test_conditions_are_those_of_the_covering_kernels():
    registrations = [
        {"versions": {"start": 1, "end": 4}, "conditions": [{"text": "A"}]},
        {"versions": {"start": 7}, "kind": "BUILTIN"},
    ]
    assert looks([{"since": 1}], registrations=registrations) == [
        (1, report_pb2.REGISTERED, ["if A"]),
        (5, report_pb2.MISSING, []),
        (7, report_pb2.REGISTERED, ["built in"]),
    ]


def test_why_a_test_failed_shows_at_the_opsets_that_it_is_of():
    found = looks([{"since": 1}], registrations=[{}], failed=1, tests=[{"reason": "timed out"}])
    assert found == [(1, report_pb2.FAILING, ["timed out"])]


def test_a_waiver_holds_at_every_opset():
    found = looks([{"since": 1}, {"since": 6}], state="WAIVED", waivers=[{"reason": "Later"}])
    assert [state for _, state, _ in found] == [report_pb2.WAIVED] * 2


@pytest.mark.parametrize(
    ("written", "elements"),
    [
        ("float_int8_t", {"float", "int8"}),
        ("seq(tensor(float16))", {"float16"}),
        ("map(int64, tensor(float))", {"int64", "float"}),
        ("MLFloat16", {"float16"}),
        ("q4_0", {"q4_0"}),
    ],
)
def test_the_element_types_in_a_name(written, elements):
    assert by_type.elements([written], Spelling(ONNX)) == elements


def test_a_generated_file_has_no_link(opcov):
    for folder in ("src", "bazel-out/k8-opt/bin/src"):
        opcov.write(f"{folder}/k.csv", "op\nAdd\n")
        opcov.ok("extract", "--label=//:k", f"--kernels=cpu={folder}/k.csv", "--output=f.pb")
        text = opcov.ok("report", "--facts=f.pb", "--source-url=https://tree", "--format=html")
        assert ("https://tree/src/k.csv" in text) == (folder == "src")


def test_cells_that_are_alike_are_held_once():
    def size(rows):
        cell = {"state": "REGISTERED", "registered": True, "registrations": [{}]}
        report = Report(backends=[{}] * 20, rows=[{"cells": [cell] * 20}] * rows)
        return len(page.render(report))

    assert (size(101) - size(1)) / 2000 < 40
