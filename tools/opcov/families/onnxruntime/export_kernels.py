"""Writes the installed onnxruntime's kernel registry as a kernel table, for `opcov --kernels`.

`opcov dump onnxruntime` runs it. It imports only onnxruntime, so a copy of it also runs alone:

    python export_kernels.py kernels.csv
"""

import argparse
import csv
import io
import os
import pathlib
from typing import Any


def backend_of(provider: str) -> str:
    """Returns `cpu` for `CPUExecutionProvider`."""
    return provider.removesuffix("ExecutionProvider").lower()


def _row(kernel: Any) -> tuple[str, str, str, int, int, str, str]:
    slots = ", ".join(
        f"{constraint}={'|'.join(sorted(set(types)))}"
        for constraint, types in sorted(kernel.type_constraints.items())
    )
    backend = backend_of(kernel.provider)
    start, end = kernel.version_range
    return backend, kernel.domain or "ai.onnx", kernel.op_name, start, end, "this-schema", slots


def dump() -> bytes:
    """Returns the table."""
    # onnxruntime reads this as it is imported, and would otherwise report its use over the network.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime.capi import onnxruntime_pybind11_state

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["backend", "domain", "op", "start", "end", "open_end", "types"])
    writer.writerows(sorted(map(_row, onnxruntime_pybind11_state.get_all_opkernel_def())))
    return text.getvalue().encode()


def main() -> None:
    """Writes the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=pathlib.Path)
    parser.parse_args().output.write_bytes(dump())


if __name__ == "__main__":
    main()
