"""Small inputs, in the shapes that real ones have."""

import collections
import json

from opcov.model.coverage import state_of
from opcov.proto.report_pb2 import Report
from tests.unit import onnx_models

# A stand-in for `bazel test`, whose events are those in the file next.json.
BAZEL = """
import shutil, sys
flags = dict(flag.partition("=")[::2] for flag in sys.argv)
shutil.copy(flags["--target_pattern_file"], "asked.txt")
shutil.copy("next.json", flags["--build_event_json_file"])
sys.exit(int(flags.get("--exit", 0)))
"""


def kernels(*entries, provider="kCpuExecutionProvider"):
    """A C++ table with an entry a line, from line 2. Each is `start[, end][, type], Op`."""
    lines = []
    for entry in entries:
        domain, _, arguments = entry.rpartition(":")
        parts = arguments.split(", ")
        versioned = parts[1].isdigit()
        typed = ["", "TYPED_", "TWO_TYPED_"][len(parts) - 2 - versioned]
        macro = f"ONNX_OPERATOR_{'VERSIONED_' * versioned}{typed}KERNEL_CLASS_NAME"
        arguments = f"{provider}, {domain or 'kOnnxDomain'}, {arguments}"
        lines.append(f"BuildKernelCreateInfo<{macro}({arguments})>,\n")
    return f"static const BuildKernelCreateInfoFn table[] = {{\n{''.join(lines)}}};\n"


def model(*ops, opset=13):
    """A model with one node for each op."""
    return onnx_models.model(*map(onnx_models.node, ops), opset=opset)


def rule(label, kind="py_test", **attributes):
    """A line of `bazel query --output=streamed_jsonproto`."""
    attribute = [{"name": name, "stringListValue": value} for name, value in attributes.items()]
    body = {"name": label, "ruleClass": kind, "attribute": attribute}
    body["location"] = "/home/someone/ws/t/BUILD:7:8"
    return json.dumps({"type": "RULE", "rule": body}) + "\n"


def summary(label, status=None, **more):
    body = ({"overallStatus": status} if status else {}) | more
    return {"id": {"testSummary": {"label": label}}, "testSummary": body}


def attempt(label, status, number=1, run=1, xml=None):
    outputs = [{"name": "test.xml", "uri": xml.absolute().as_uri()}] if xml else []
    identity = {"label": label, "run": run, "shard": 1, "attempt": number}
    body = {"status": status, "testActionOutput": outputs}
    return {"id": {"testResult": identity}, "testResult": body}


def aborted(label, reason, kind="targetCompleted"):
    return {"id": {kind: {"label": label}}, "aborted": {"reason": reason}}


def events(*middle, exit_name="SUCCESS"):
    """A whole file of build events."""
    started = {"id": {"started": {}}, "started": {"command": "test"}}
    finished = {"id": {"buildFinished": {}}, "finished": {"exitCode": {"name": exit_name}}}
    last = {"id": {"buildMetrics": {}}, "lastMessage": True}
    return "".join(json.dumps(event) + "\n" for event in (started, *middle, finished, last))


def junit(passed=(), failed=(), skipped=()):
    cases = [f'<testcase classname="suite" name="{name}"/>' for name in passed]
    for names, child in ((failed, "failure"), (skipped, "skipped")):
        cases += [f'<testcase classname="suite" name="{n}"><{child}/></testcase>' for n in names]
    return f'<testsuites><testsuite tests="{len(cases)}">{"".join(cases)}</testsuite></testsuites>'


def report_with_axes(**cases_by_op):
    """A report of the backends npu and gpu, where only the first has cases.

    Each case is as in `"float tile l1 +"`: its type, layout and memory, and `+` if it passed.
    """
    report = Report(format_version=1, reasons=["no tile"])
    for name in ("npu", "gpu"):
        report.backends.add(name=name, counted=len(cases_by_op))
    for op, cases in cases_by_op.items():
        row = report.rows.add(op={"name": op}, cells=[{"backend": "npu"}, {"backend": "gpu"}])
        cell = row.cells[0]
        run = cell.tests.add(label="ops.csv", evidence="OBSERVED")
        for case, count in collections.Counter(cases).items():
            type_, layout, memory, sign = case.split()
            kind = {"types": [type_], "axes": {"layout": layout, "memory": memory}}
            for counts in (cell, run, cell.by_type[type_], cell.by_axes.add(**kind).counts):
                counts.passed += count if sign == "+" else 0
                counts.failed += 0 if sign == "+" else count
            for _ in range(0 if sign == "+" else count):
                run.cases.add(outcome="FAILED", reason=1, **kind)
        cell.evidence, cell.state = run.evidence, state_of(cell, covered=False, complete=False)
    return report
