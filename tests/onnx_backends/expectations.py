"""What expected_failures.bzl says: which list a case belongs in, and the files' text."""

import ast
import csv
import io
import json
from collections.abc import Sequence
from typing import TypeAlias

from tests.onnx_backends.verdict import Status, Verdict

# A reason by list, backend and case.
Lists: TypeAlias = dict[str, dict[str, dict[str, str]]]

UPDATE_COMMAND = "./bazelw run //tests/onnx_backends:update_expected_failures"
LISTS = {
    "EXPECTED_FAILURES": "The backend refuses the model or gives a wrong answer.",
    "CPU_DEPENDENT": "The result may differ between machines. These are in neither suite.",
    "UNTESTABLE": "The Python API cannot show whether the backend is right. In neither suite.",
}


def classify(runs: Sequence[Verdict]) -> tuple[str, str] | None:
    """The list and the reason for a case, or None if it passes. The pinned run comes first."""
    if any(run.borderline for run in runs):
        return "CPU_DEPENDENT", "the error is close to the tolerance"
    if len({run.status for run in runs}) > 1:
        return "CPU_DEPENDENT", "the result changes with CPU features or uninitialised memory"
    if runs[0].status == Status.PASSED:
        return None
    listed_in = {Status.FAILED: "EXPECTED_FAILURES", Status.UNTESTABLE: "UNTESTABLE"}
    return listed_in[runs[0].status], runs[0].reason


def render(lists: Lists) -> str:
    lines = [
        '"""The ONNX node tests that do not simply pass, by backend.',
        "",
        "Generated; do not edit. To regenerate, on Linux x86-64:",
        f"    {UPDATE_COMMAND}",
        '"""',
    ]
    for name, comment in LISTS.items():
        lines += ["", f"# {comment}", f"{name} = {{"]
        for backend, cases in sorted(lists[name].items()):
            rows = [f"        {_quote(case)}: {_quote(cases[case])}," for case in sorted(cases)]
            start = f"    {_quote(backend)}: {{"
            lines += [start, *rows, "    },"] if rows else [start + "},"]
        lines.append("}")
    return "\n".join(lines) + "\n"


def render_manifest(lists: Lists) -> str:
    """The failures again, as the manifest whose lines the report links to."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["test", "case", "reason"])
    for backend, cases in sorted(lists["EXPECTED_FAILURES"].items()):
        test = f"//tests/onnx_backends:node_tests_failing__models__backend__{backend}"
        writer.writerows((test, *row) for row in sorted(cases.items()))
    return text.getvalue()


def parse(text: str) -> Lists:
    return {
        ast.unparse(statement.targets[0]): ast.literal_eval(statement.value)
        for statement in ast.parse(text).body
        if isinstance(statement, ast.Assign)
    }


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
