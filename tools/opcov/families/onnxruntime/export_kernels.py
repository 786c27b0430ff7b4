"""The installed onnxruntime's kernel registry, as the kernel table that `opcov dump` writes."""

import csv
import io
import os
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
