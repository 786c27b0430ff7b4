"""A real run of BackendTest, against a count made from its XML with onnx alone."""

import collections
import json
from xml.etree import ElementTree

import onnx

from tests.support import data

REPORT = json.loads(data("REPORT")[0].read_bytes())
CASES = list(ElementTree.parse(data("XML")[0]).iter("testcase"))
CELLS = [(row, *row["cells"]) for row in REPORT["rows"]]


def subject(name):
    model = onnx.load(data("DUMP")[0] / "models" / name / "model.onnx")
    ops = {(node.domain or "ai.onnx", node.op_type) for node in model.graph.node}
    ops = ops - {("ai.onnx", "Constant")} or ops
    return ops.pop() if len(ops) == 1 else None


def test_the_device_that_ran_nothing_has_no_column():
    assert [backend["name"] for backend in REPORT["backends"]] == ["onnxruntime"]


def test_each_op_has_the_passes_and_failures_of_its_cases():
    expected = collections.Counter()
    on_cpu = [case for case in CASES if case.get("name").endswith("_cpu")]
    for case in on_cpu:
        ending = {"failure": "failed", "error": "failed", "skipped": "skipped"}
        outcome = next((ending[child.tag] for child in case if child.tag in ending), "passed")
        expected[subject(case.get("name").removesuffix("_cpu")), outcome] += 1
    found = collections.Counter()
    for row, cell in CELLS:
        op = None if row["kind"] == "TEST" else (row["op"]["domain"], row["op"]["name"])
        for outcome in ("passed", "failed", "skipped") if not cell["indirect"] else ():
            found[op, outcome] += cell[outcome]
    assert len(on_cpu) == 2228
    assert +found == expected


def test_every_case_is_in_a_cell_or_in_the_accounts():
    (account,) = (each for each in REPORT["accounts"] if each["unit"] == "case")
    assert account["read"] == len(CASES)
    assert account["landed"] + sum(each["count"] for each in account["leftovers"]) == len(CASES)
    assert all(each["intended"] for each in account["leftovers"])


def test_every_failure_has_a_reason_with_no_path_of_the_machine():
    cases = [case for _, cell in CELLS for run in cell["tests"] for case in run["cases"]]
    assert cases and all(case["reason"] for case in cases)
    assert not any(" /" in reason.replace(" / ", "") for reason in REPORT["reasons"])
