"""Prints the imported onnxruntime's CPU kernels for each of its schemas. It uses none of opcov."""

import json

import onnxruntime
from onnxruntime.capi import onnxruntime_pybind11_state as state

OPEN = 2**31 - 1


def serves(kernel, since):
    """The runtime's own rule: an open range is for just the schema that it starts at."""
    start, end = kernel.version_range
    return start == since or start < since <= end < OPEN


kernels = {}
for kernel in state.get_all_opkernel_def():
    if kernel.provider == "CPUExecutionProvider":
        kernels.setdefault((kernel.domain, kernel.op_name), []).append(kernel)

schemas = [
    (
        f"{schema.domain or 'ai.onnx'}:{schema.name}",
        schema.since_version,
        [
            kernel.type_constraints
            for kernel in kernels.get((schema.domain, schema.name), ())
            if serves(kernel, schema.since_version)
        ],
    )
    for schema in state.get_all_operator_schema()
]
print(json.dumps({"version": onnxruntime.__version__, "schemas": schemas}))
