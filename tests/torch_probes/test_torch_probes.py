"""`opcov probe torch`, on the CPU and on a device with planted faults."""

import csv
import os
import pathlib
import subprocess

from opcov import plugin
from tests.support import data, opcov

__all__ = ["opcov"]


def probed(device, *ops):
    (python,) = data("PYTHON")
    flags = f"--device={device}", *(f"--op={op}" for op in ops), "--timeout=3", "--jobs=1"
    subprocess.run(
        [
            pathlib.Path(python).read_text(),
            "-m",
            "opcov",
            "probe",
            "torch",
            *flags,
            "--output=p.csv",
        ],
        env={
            "PATH": os.environ["PATH"],
            "PYTHONPATH": str(pathlib.Path(plugin.__file__).parents[2]),
        },
        check=True,
    )
    with pathlib.Path("p.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def test_just_the_planted_faults_fail(opcov):
    device = pathlib.Path(__file__).with_name("abacus.py")
    rows = probed(device, "neg", "sin", "cos", "exp", "mul", "tanh")
    assert {
        (row["op"], row["types"]): row["reason"] for row in rows if row["outcome"] == "failed"
    } == {
        ("cos", "float64"): "hang: no answer in 3 s",
        ("mul.Tensor", "bfloat16"): "wrong answer: wrong dtype, torch.float32 for torch.bfloat16",
        ("neg", "int16"): "wrong answer: wrong values",
        ("sin", "float16"): "crash: Aborted",
    }
    (native,) = data("NATIVE_FUNCTIONS")
    cells = opcov.cells(f"--declared={native}", "--results=p.csv")
    states = [cells[op, "abacus"]["state"] for op in ("neg", "exp", "tanh", "abs")]
    assert states == ["partial", "passing", "missing", "unknown"]


def test_the_cpu_lacks_some_dtypes_of_what_it_registers(opcov):
    rows = probed("cpu", "linalg.cholesky", "nn.functional.linear", "randn_like", "sin")
    ended = {(row["op"], row["types"], row["layout"]): row["outcome"] for row in rows}
    assert "failed" not in ended.values()
    # A composite is probed as itself.
    assert ended["linear", "float32", "strided"] == "passed"
    assert ended["sin", "float32", "sparse_coo"] == "passed"
    assert ended["sin", "complex32", "strided"] == "refused"
    assert ended["randn_like", "float32", "strided"] == "unjudged"
