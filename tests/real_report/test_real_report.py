"""The real report, against what onnx and the runtimes say of themselves."""

import collections
import importlib
import json
import os
import re
import runpy

import onnx.defs
import pytest

from tests.support import data

REPORT = json.loads(data("JSON")[0].read_text(encoding="utf-8"))
ROWS = {(row["op"]["domain"], row["op"]["name"]): row for row in REPORT["rows"]}


def column(backend):
    return {
        op: next(c for c in row["cells"] if c["backend"] == backend) for op, row in ROWS.items()
    }


def test_the_rows_are_the_onnx_packages_schemas():
    ours = {
        (*op, schema["since"]): schema["function"]
        for op, row in ROWS.items()
        for schema in row["schemas"]
    }
    assert ours == {
        (s.domain or "ai.onnx", s.name, s.since_version): s.has_function
        or s.has_context_dependent_function
        for s in onnx.defs.get_all_schemas_with_history()
    }
    default = [name for domain, name, _ in ours if domain == "ai.onnx"]
    assert (len(set(default)), len(default)) == (202, 609)


def test_the_headers_alone_declare_the_same_schemas():
    from_headers = json.loads(data("HEADERS_JSON")[0].read_text(encoding="utf-8"))["rows"]
    assert [(row["op"], [s["since"] for s in row["schemas"]]) for row in from_headers] == [
        (row["op"], [s["since"] for s in row["schemas"]]) for row in ROWS.values() if row["schemas"]
    ]


def test_the_reference_column_is_what_the_runtime_registers():
    packages = {
        "ai.onnx": "",
        "ai.onnx.ml": ".aionnxml",
        "ai.onnx.preview": ".aionnx_preview",
        "ai.onnx.preview.training": ".aionnx_preview_training",
    }
    expected = {}
    for domain, package in packages.items():
        module = importlib.import_module(f"onnx.reference.ops{package}._op_list")
        for op, classes in module._build_registered_operators().items():
            # The runtime's table also holds the base classes, which are no ops.
            if not op.startswith(("OpRun", "OpFunction", "AttributeHasValue")):
                expected[domain, op] = set(classes) - {None}
    assert expected == {
        op: {r["versions"]["start"] for r in cell["registrations"] if "versions" in r}
        for op, cell in column("reference").items()
        if cell["registrations"]
    }


def test_the_onnxruntime_column_is_its_whole_registry():
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    runtime = pytest.importorskip("onnxruntime.capi.onnxruntime_pybind11_state")
    registered = {op for op, cell in column("onnxruntime").items() if cell["registrations"]}
    kernels = {(k.domain or "ai.onnx", k.op_name) for k in runtime.get_all_opkernel_def()}
    excluded = {op for op in kernels if op[0] == "ai.onnx"} - column("onnxruntime").keys()
    assert len(excluded) == 10
    assert registered == (kernels - excluded) | {("ai.onnx", "Constant")}


@pytest.mark.parametrize("backend", ["onnxruntime", "reference", "opencv"])
def test_each_case_counts_once_as_the_list_says(backend):
    lists = runpy.run_path(str(data("EXPECTED_FAILURES")[0]))
    runs = [
        run for cell in column(backend).values() if not cell["indirect"] for run in cell["tests"]
    ]
    runs = [run for run in runs if not run.get("probes")]
    failed = collections.Counter(name for run in runs for name in run["failed_cases"])
    assert failed == collections.Counter(lists["EXPECTED_FAILURES"][backend].keys())
    left_out = len(lists["CPU_DEPENDENT"][backend]) + len(lists["UNTESTABLE"][backend])
    assert sum(run["passed"] for run in runs) == 1765 - failed.total() - left_out


def test_a_backend_with_no_registry_lacks_only_what_it_refuses():
    cells = column("opencv").values()
    assert {cell["state"] for cell in cells} <= {
        "PASSING",
        "PARTIAL",
        "FAILING",
        "MISSING",
        "UNKNOWN",
    }
    assert all(cell.get("lacking") for cell in cells if cell["state"] == "MISSING")


def test_github_renders_the_page():
    assert data("MARKDOWN")[0].stat().st_size < 400_000


@pytest.mark.parametrize("output", ["MARKDOWN", "JSON"])
def test_no_output_holds_a_time_or_an_absolute_path(output):
    text = data(output)[0].read_text(encoding="utf-8")
    assert not re.findall(r'\d\d:\d\d:\d\d|\d{4}-\d\d-\d\d|[\s"(]/\w+/|bazel-out|\+dev\+', text)


def test_the_readmes_rows_are_the_reports():
    readme, page = (data(name)[0].read_text(encoding="utf-8") for name in ("README", "CHECKED_IN"))
    rows = [line for line in readme.splitlines() if "onnx.ai/onnx/operators" in line]
    assert rows
    assert set(rows) <= set(page.splitlines()), "Copy them again from docs/operators.md"
