"""The installed onnxruntime's schemas and kernels, for `opcov dump` and `opcov check`."""

import csv
import io
import itertools
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from opcov.families.onnx import (
    CASTS_TRAIT,
    DECLARED_IR_TRAIT,
    DEFAULT_DOMAIN,
    FUNCTION_SINCE,
    IR_TRAIT,
    ONNX,
    OPSET_TRAIT,
    RUNTIME_TRAIT,
)
from opcov.families.onnxruntime import KNOWN_DOMAINS, probes
from opcov.plugin import OPEN, InputError
from opcov.plugin.check import Installed


def installed() -> Installed:
    """Returns its CPU provider, for a check that is given no report."""
    try:
        version = probes.runtime().__version__
    except InputError as error:
        raise InputError(
            "opcov check",
            "there is no report to judge by, and the package onnxruntime cannot be imported",
            "Give --report or --project, or run `pip install onnxruntime`.",
        ) from error
    files = {"declared": next(schemas()), "kernels": next(kernels())}
    prober = "onnx", "onnxruntime"
    return Installed(f"onnxruntime {version}", files, "cpu", probes.expansion, prober, probes.loads)


def kernels() -> Iterator[tuple[str, bytes]]:
    """Yields the kernel table."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["backend", "domain", "op", "start", "end", "open_end", "types"])
    writer.writerows(sorted(map(_row, probes.registry().get_all_opkernel_def())))
    yield "kernels.csv", text.getvalue().encode()


def schemas() -> Iterator[tuple[str, bytes]]:
    """Yields the schema dump: ONNX's ops as this release has them, its own, and what it loads."""
    found = sorted(
        probes.registry().get_all_operator_schema(), key=lambda s: (_op(s), s.since_version)
    )
    declarations = [
        {"op": {"domain": op[0], "name": op[1]}, "schemas": _schemas(op, list(group))}
        for op, group in itertools.groupby(found, key=_op)
    ]
    dump = {"declarations": declarations, "traits": list(_traits(_op(s)[0] for s in found))}
    yield "schemas.json", f"{json.dumps(dump, indent=1)}\n".encode()


def _backend(provider: str) -> str:
    return provider.removesuffix("ExecutionProvider").lower()


def _row(kernel: Any) -> tuple[Any, ...]:
    slots = ", ".join(
        f"{constraint}={'|'.join(sorted(set(types)))}"
        for constraint, types in sorted(kernel.type_constraints.items())
    )
    op = kernel.domain or DEFAULT_DOMAIN, kernel.op_name
    return _backend(kernel.provider), *op, *kernel.version_range, "this-schema", slots


def _op(schema: Any) -> tuple[str, str]:
    return schema.domain or DEFAULT_DOMAIN, schema.name


def _traits(declared: Iterable[str]) -> Iterator[dict[str, str]]:
    # It also limits the imports of some domains that it has no op of.
    domains = {*declared, *KNOWN_DOMAINS.values(), *ONNX.op_links, "ai.onnx.training"}
    traits = {RUNTIME_TRAIT: "onnxruntime", IR_TRAIT: probes.newest_ir_version()}
    traits |= {OPSET_TRAIT + domain: probes.newest_opset(domain) for domain in sorted(domains)}
    providers = {kernel.provider for kernel in probes.registry().get_all_opkernel_def()}
    for backend in sorted(map(_backend, providers)):
        for name, value in traits.items():
            if value:
                yield {"backend": backend, "name": name, "value": str(value)}
    yield {"backend": "cpu", "name": CASTS_TRAIT, "value": "float"}
    yield {"name": DECLARED_IR_TRAIT, "value": str(traits[IR_TRAIT])}


def _schemas(op: tuple[str, str], schemas: Sequence[Any]) -> list[dict[str, object]]:
    # The package does not say which are functions.
    ends = [*(each.since_version for each in schemas[1:]), OPEN]
    return [
        {
            "since": schema.since_version,
            "function": FUNCTION_SINCE.get(op, OPEN) < end,
            "deprecated": schema.deprecated,
            "type_constraints": [
                {"constraint": each.type_param_str, "types": sorted(each.allowed_type_strs)}
                for each in schema.type_constraints
            ],
            "inputs": list(map(_parameter, schema.inputs)),
            "outputs": list(map(_parameter, schema.outputs)),
        }
        for schema, end in zip(schemas, ends, strict=True)
    ]


def _parameter(parameter: Any) -> dict[str, object]:
    return {
        "name": parameter.name,
        "type": parameter.typeStr,
        "variadic": parameter.option.name == "Variadic",
        "optional": parameter.option.name == "Optional",
        "heterogeneous": not parameter.isHomogeneous,
    }
