"""Runs ONNX node tests on one backend, and writes JUnit XML to $XML_OUTPUT_FILE."""

import argparse
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from tests.onnx_backends.backends import NAMES
from tests.onnx_backends.environment import PINNED
from tests.onnx_backends.junit import junit_xml
from tests.onnx_backends.locate import all_models
from tests.onnx_backends.verdict import Status, Verdict


def report(backend: str, verdicts: Mapping[str, Verdict]) -> int:
    """Prints what did not pass, writes the XML and returns the exit code."""
    others = {name: end for name, end in verdicts.items() if end.status != Status.PASSED}
    for name, verdict in others.items():
        print(f"{name}: {verdict.status.value}: {verdict.reason}\n  {verdict.detail}".rstrip())
    print(f"{len(verdicts) - len(others)} of {len(verdicts)} cases passed on {backend}.")
    if path := os.environ.get("XML_OUTPUT_FILE"):
        Path(path).write_bytes(junit_xml(backend, verdicts))
    return 1 if others else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("backend", choices=NAMES)
    parser.add_argument("model", help="the runfiles path of one model.onnx; all beside it run too")
    args = parser.parse_args()

    os.environ.update(PINNED)
    # This imports NumPy, which must find the environment already set.
    from tests.onnx_backends.judge import judge_named

    return report(args.backend, judge_named(args.backend, all_models(args.model)))


if __name__ == "__main__":
    sys.exit(main())
