"""Writes the installed onnx package's schemas as a schema dump, for `opcov --declared`.

Headers say nothing of functions or type constraints, and this does. It needs only onnx, so copy
it to wherever that is installed:

    python onnx_schemas.py schemas.json
"""

import argparse
import itertools
import json
import pathlib
from typing import Any

import onnx.defs


def _parameters(parameters: Any) -> list[dict[str, object]]:
    variadic = onnx.defs.OpSchema.FormalParameterOption.Variadic
    return [
        {"name": each.name, "type": each.type_str, "variadic": each.option == variadic}
        for each in parameters
    ]


def _schema(schema: Any) -> dict[str, object]:
    return {
        "since": schema.since_version,
        "function": schema.has_function or schema.has_context_dependent_function,
        "deprecated": schema.deprecated,
        "type_constraints": [
            {"constraint": constraint.type_param_str, "types": sorted(constraint.allowed_type_strs)}
            for constraint in schema.type_constraints
        ],
        "inputs": _parameters(schema.inputs),
        "outputs": _parameters(schema.outputs),
    }


def main() -> None:
    """Writes the dump."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=pathlib.Path)
    output = parser.parse_args().output
    schemas = sorted(
        onnx.defs.get_all_schemas_with_history(), key=lambda s: (s.domain, s.name, s.since_version)
    )
    declarations = [
        {"op": {"domain": domain or "ai.onnx", "name": name}, "schemas": list(map(_schema, group))}
        for (domain, name), group in itertools.groupby(schemas, key=lambda s: (s.domain, s.name))
    ]
    output.write_text(json.dumps({"declarations": declarations}, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
