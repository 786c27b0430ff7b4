"""What `opcov dump onnxruntime` writes: the installed package's schemas and kernels."""

import itertools
import json
import os
from collections.abc import Iterator
from typing import Any

from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.families.onnxruntime import export_kernels
from opcov.plugin import library


def kernels() -> Iterator[tuple[str, bytes]]:
    """Yields the kernel table."""
    _registry()
    yield "kernels.csv", export_kernels.dump()


def schemas() -> Iterator[tuple[str, bytes]]:
    """Yields the schema dump: ONNX's ops, as this release has them, and its own."""
    found = sorted(
        _registry().get_all_operator_schema(), key=lambda s: (s.domain, s.name, s.since_version)
    )
    declarations = [
        {
            "op": {"domain": domain or DEFAULT_DOMAIN, "name": name},
            "schemas": [*map(_schema, group)],
        }
        for (domain, name), group in itertools.groupby(found, key=lambda s: (s.domain, s.name))
    ]
    yield "schemas.json", f"{json.dumps({'declarations': declarations}, indent=1)}\n".encode()


def _registry() -> Any:
    # onnxruntime reads this as it is imported, and would otherwise report its use over the network.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    module = "onnxruntime.capi.onnxruntime_pybind11_state"
    return library(module, "onnxruntime", "opcov dump onnxruntime")


def _schema(schema: Any) -> dict[str, object]:
    return {
        "since": schema.since_version,
        "deprecated": schema.deprecated,
        "type_constraints": [
            {"constraint": each.type_param_str, "types": sorted(each.allowed_type_strs)}
            for each in schema.type_constraints
        ],
        "inputs": list(map(_parameter, schema.inputs)),
        "outputs": list(map(_parameter, schema.outputs)),
    }


def _parameter(parameter: Any) -> dict[str, object]:
    return {
        "name": parameter.name,
        "type": parameter.typeStr,
        "variadic": parameter.option.name == "Variadic",
        "optional": parameter.option.name == "Optional",
        "heterogeneous": not parameter.isHomogeneous,
    }
