"""What can be told of the HTML report without a browser. The rest is in tests/browser."""

import os
import subprocess
import sys

import pytest

from opcov.families.onnx import ONNX
from opcov.model.types import Spelling
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Backend, Cell, Report, Row
from opcov.render.html import cell_looks, titles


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
    assert titles.href(url) == url


@pytest.mark.parametrize("url", ["javascript:0", " javascript:0", "java\tscript:0", "file:///a"])
def test_other_urls_are_not(url):
    assert titles.href(url) == ""


def test_the_picker_skips_a_long_run_of_opsets_that_are_alike():
    report = Report(rows=[Row(schemas=[{"since": 98}, {"since": 1_000_000}])])
    assert cell_looks.opsets(report) == {"": [98, 99, 1_000_000]}


def timeline(schemas, **cell):
    return cell_looks.timeline(
        Row(schemas=schemas), Cell(**cell), Backend(registrations_read=True), Spelling(ONNX)
    )


def test_an_op_is_a_function_only_at_the_schemas_that_are():
    line = timeline([{"since": 3}, {"since": 6, "function": True}], function=True)
    assert [(opset, look.state, look.notes) for opset, look in line.steps] == [
        (3, report_pb2.MISSING, ()),
        (6, report_pb2.UNKNOWN, ("function",)),
    ]


def test_conditions_and_types_are_those_of_the_covering_kernels():
    fused = [{"slots": [{"types": ["float_int8_t"]}]}]
    line = timeline(
        [{"since": 1}],
        registrations=[
            {"versions": {"start": 1, "end": 4}, "conditions": [{"text": "A"}], "types": fused},
            {"versions": {"start": 7}, "kind": "BUILTIN"},
        ],
    )
    assert [(opset, look.notes, look.types, look.registered) for opset, look in line.steps] == [
        (1, ("if A",), ("float", "int8"), True),
        (5, (), (), False),
        (7, ("built in",), (), True),
    ]


def test_why_a_test_failed_shows_at_the_opsets_that_it_is_of():
    line = timeline([{"since": 1}], registrations=[{}], failed=1, tests=[{"reason": "timed out"}])
    assert [look.notes for _, look in line.steps] == [("timed out",)]


def test_a_waiver_holds_at_every_opset():
    line = timeline([{"since": 1}, {"since": 6}], state="WAIVED", waivers=[{"reason": "Later"}])
    assert [look.state for _, look in line.steps] == [report_pb2.WAIVED]
