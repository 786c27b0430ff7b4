"""Runs many cases on one backend in a fresh interpreter, under a chosen environment."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from tests.onnx_backends.judge import judge_named
from tests.onnx_backends.verdict import Verdict


def survey(
    backend: str, models: Mapping[str, Path], environment: Mapping[str, str]
) -> dict[str, Verdict]:
    """The verdict on each of `models`. The caller's own environment has no say in them."""
    inherited = {key: os.environ[key] for key in ("PATH", "LD_LIBRARY_PATH") if key in os.environ}
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder, "verdicts")
        process = subprocess.run(
            [sys.executable, "-m", "tests.onnx_backends.survey", backend, answer],
            input=pickle.dumps(dict(models)),
            env={**inherited, **environment, "PYTHONPATH": os.pathsep.join(sys.path)},
            capture_output=True,
            check=False,
        )
        if process.returncode:
            raise RuntimeError(f"cannot run {backend}:\n{process.stderr.decode(errors='replace')}")
        verdicts: dict[str, Verdict] = pickle.loads(answer.read_bytes())
    return verdicts


def _main(name: str, answer: str) -> None:
    verdicts = judge_named(name, pickle.load(sys.stdin.buffer))
    Path(answer).write_bytes(pickle.dumps(verdicts))


if __name__ == "__main__":
    _main(*sys.argv[1:])
