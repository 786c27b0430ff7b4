"""Writes the installed onnxruntime's kernel registry as a kernel table, for `opcov --kernels`.

It needs only onnxruntime, so copy it to wherever that is installed:

    python onnxruntime_kernels.py kernels.csv
"""

import argparse
import csv
import os
import pathlib
from typing import Any


def _row(kernel: Any) -> tuple[str, str, str, int, int, str, str]:
    slots = ", ".join(
        f"{constraint}={'|'.join(sorted(set(types)))}"
        for constraint, types in sorted(kernel.type_constraints.items())
    )
    backend = kernel.provider.removesuffix("ExecutionProvider").lower()
    start, end = kernel.version_range
    return backend, kernel.domain or "ai.onnx", kernel.op_name, start, end, "this-schema", slots


def main() -> None:
    """Writes the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=pathlib.Path)
    output = parser.parse_args().output
    # onnxruntime reads this as it is imported, and would otherwise report its use over the network.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime.capi import onnxruntime_pybind11_state

    rows = sorted(map(_row, onnxruntime_pybind11_state.get_all_opkernel_def()))
    with output.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["backend", "domain", "op", "start", "end", "open_end", "types"])
        writer.writerows(rows)


if __name__ == "__main__":
    main()
