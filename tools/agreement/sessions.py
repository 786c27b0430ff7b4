"""`opcov check` against creating a CPU session, on the tree's test models and any others.

By default the report is made from `opcov dump` of the installed onnx and onnxruntime.
"""

import argparse
import collections
import json
import os
import pathlib
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from typing import NamedTuple

from opcov.check.model_verdict import BAD_INPUT, VERDICT_WORDS
from opcov.families.onnxruntime import probes

RUNS, BLOCKED, _ = VERDICT_WORDS
# onnxruntime's words for a node that it has no kernel or no schema for.
_LACKS_KERNEL = (
    "Could not find an implementation",
    "Failed to find kernel",
    "is not a registered function/op",
    "No Op registered",
)


class Case(NamedTuple):
    """A model, our verdict with its reasons, and why no session is created if none is."""

    model: str
    verdict: str
    reasons: Sequence[str]
    error: str

    @property
    def agrees(self) -> bool:
        """The verdict is right and definite."""
        return self.verdict == (BLOCKED if self.error else RUNS)


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the comparison's flags."""
    parser.add_argument("models", nargs="*", type=pathlib.Path, help="more models")
    parser.add_argument("--suffix", default=".onnx", help="which of the tree's models to take")
    judged_by = parser.add_mutually_exclusive_group()
    judged_by.add_argument("--report", type=pathlib.Path, help="judge by this report")
    judged_by.add_argument("--installed", action="store_true", help="judge with no report")


def run(flags: argparse.Namespace) -> int:
    """Prints the table, and each model that is not right and definite."""
    models = [*sorted((flags.tree / "onnxruntime/test").rglob(f"*{flags.suffix}")), *flags.models]
    with tempfile.TemporaryDirectory() as folder:
        report = [] if flags.installed else [f"--report={flags.report or _dumped_report(folder)}"]
        output = pathlib.Path(folder, "verdicts.json")
        # Its exit code is a verdict too.
        _opcov("check", *map(str, models), *report, "--backend=cpu", f"--output={output}")
        cases = [
            Case(
                each["model"], each["verdict"], each["reasons"], probes.session_error(each["model"])
            )
            for each in json.loads(output.read_bytes())
        ]
    for case in cases:
        if not case.agrees:
            print(f"{os.path.relpath(case.model, flags.tree)}: {case.verdict}")
            for line in (*case.reasons[:2], f"onnxruntime: {case.error[-200:].strip() or 'loads'}"):
                print(f"  {line}")
    counts = collections.Counter((case.verdict, not case.error) for case in cases)
    print("\n| Verdict | Creates a session | Refuses |\n|---|--:|--:|")
    for verdict in (*VERDICT_WORDS, BAD_INPUT):
        print(f"| {verdict} | {counts[verdict, True]:,} | {counts[verdict, False]:,} |")
    right = sum(case.agrees for case in cases)
    lacking = sum(
        case.verdict == RUNS and any(words in case.error for words in _LACKS_KERNEL)
        for case in cases
    )
    print(f"\n{right} of {len(cases)} ({right / len(cases):.1%}) are right and definite.")
    print(f'{lacking} say "{RUNS}" and lack a kernel.')
    return int(right < 0.95 * len(cases) or lacking > 0 or counts[BLOCKED, True] > 0)


def _opcov(*arguments: str) -> "subprocess.CompletedProcess[bytes]":
    return subprocess.run([sys.executable, "-m", "opcov", *arguments], check=False)


def _dumped_report(folder: str) -> str:
    for arguments in (
        ["dump", "onnx", "--only=schemas.json", f"--output-dir={folder}/onnx"],
        ["dump", "onnxruntime", f"--output-dir={folder}/runtime"],
        [
            "report",
            *(f"--declared={folder}/{each}/schemas.json" for each in ("onnx", "runtime")),
            f"--kernels={folder}/runtime/kernels.csv",
            f"--output={folder}/report.pb",
        ],
    ):
        _opcov(*arguments).check_returncode()
    return f"{folder}/report.pb"
