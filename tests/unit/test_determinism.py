"""The same inputs give the same bytes, whatever the locale and the hash seed."""

import os
import subprocess
import sys

import pytest

from tests.unit.samples import junit, kernels, model


@pytest.mark.parametrize("format_", ["md", "json", "csv", "html"])
def test_locales_and_hash_seeds(opcov, format_):
    ops = "Add Conv Größe İf Mul Neg Relu".split()
    opcov.write("ops.csv", "op,versions\n" + "".join(f"{op},1 7\n" for op in ops[1:]))
    opcov.write(
        "k.cc", kernels(*(f"1, {t}, {op}" for op in ("Add", "Mul") for t in ("a", "b", "c")))
    )
    for index in range(6):
        opcov.write(f"m/case{index}.onnx", model(*ops[index : index + 1 + index % 3]))
    opcov.write("r.xml", junit(["case0", "case1", "case2"], ["case3", "case4"], ["case5"]))
    inputs = "--declared=ops.csv --kernels=k.cc --records=m --results=cpu=r.xml".split()
    outputs = {
        subprocess.check_output(
            [sys.executable, "-m", "opcov", "report", *inputs, f"--format={format_}"],
            env={
                "PYTHONPATH": os.pathsep.join(sys.path),
                "PYTHONHASHSEED": str(seed),
                "PYTHONUTF8": "0",
                "PYTHONCOERCECLOCALE": "0",
                "LC_ALL": locale,
            },
        )
        for seed, locale in enumerate(["C", "C.UTF-8", "tr_TR.UTF-8"])
    }
    assert outputs == {opcov.ok("report", *inputs, f"--format={format_}").encode()}
