"""What the installed onnxruntime does not list, found by giving it tiny models to load."""

import bisect
import os
import pathlib
import re
from collections.abc import Callable, Sequence
from typing import Any

from opcov.families.onnx import DEFAULT_DOMAIN, ELEMENT_TYPES
from opcov.families.onnx import onnx_model_pb2 as onnx
from opcov.plugin import library
from opcov.plugin.check import Answer, Use, Verdict, blocked
from opcov.plugin.probes import UntestableError, one_line

_BEYOND_ANY = 1024
# Every release loads these.
_IR_VERSION, _OPSET = 7, 12
_TENSORS = {f"tensor({name})": number for number, name in enumerate(ELEMENT_TYPES)}
_INT_ATTRIBUTE = 2
_NO_KERNEL = "Could not find an implementation for "
# All up to the last status, the place in C++ with its function's signature, and a node's values.
_PREAMBLE = re.compile(
    r".*\[ONNXRuntimeError\] : \d+ : \w+ : |Load model from .*? failed:"
    r"|Exception during \w+: |\S+\.(cc|h):\d+ (.*?\)( const)?( \[.*?\])? )?"
    r"|This is an invalid model\. | : \(.*?\) -> \(.*?\) (?=, Error)"
)
_NO_MEMORY = re.compile("bad_alloc|Failed to allocate memory|Cannot allocate memory")


def runtime(place: str = "opcov dump onnxruntime") -> Any:
    """Returns the module `onnxruntime`."""
    # onnxruntime reads this as it is imported, and would otherwise report its use over the network.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    return library("onnxruntime", "onnxruntime", place)


def registry() -> Any:
    """Returns the module that lists schemas and kernels."""
    return runtime().capi.onnxruntime_pybind11_state


def newest_ir_version() -> int | None:
    """Returns the newest IR version that loads."""
    return _newest(_IR_VERSION, lambda version: _trivial(version, DEFAULT_DOMAIN, _OPSET))


def newest_opset(domain: str) -> int | None:
    """Returns the newest opset that a model can import, if the runtime knows the domain."""
    first = _OPSET if domain == DEFAULT_DOMAIN else 1
    return _newest(first, lambda opset: _trivial(_IR_VERSION, domain, opset))


def expansion(use: Use) -> Verdict | None:
    """Judges a function by a model of that one node, if that settles it."""
    if any(type_ not in (None, *_TENSORS) for type_ in (*use.inputs, *use.outputs)):
        return None
    model = onnx.Model(ir_version=_IR_VERSION)
    model.opset_import.add(domain=_written(use.op.domain), version=use.opset)
    node = model.graph.node.add(domain=_written(use.op.domain), op_type=use.op.name)
    node.input.extend(_add_values(model.graph.input, "x", use.inputs))
    node.output.extend(_add_values(model.graph.output, "y", use.outputs))
    schemas = [
        each
        for each in registry().get_all_operator_schema()
        if (each.domain, each.name) == (node.domain, node.op_type)
        and each.since_version <= use.opset
    ]
    for schema in sorted(schemas, key=lambda each: each.since_version)[-1:]:
        required = (name for name, each in schema.attributes.items() if each.required)
        node.attribute.extend(onnx.Attribute(name=n, type=_INT_ATTRIBUTE, i=1) for n in required)
    if not (error := _load(model)):
        return Verdict(Answer.RUNS, "it relies on the runtime to expand it")
    lacking = error.partition(_NO_KERNEL)[2].partition("(")[0]
    if lacking not in ("", use.op.name):
        return blocked(use.op, f"as a function it expands to {lacking}, which has no such kernel")
    return None


def loads(path: pathlib.Path) -> str:
    """Returns in a line why a model does not load, if it does not."""
    name = str(path)
    if not path.is_file() or name.encode(errors="replace").decode() != name:
        raise UntestableError("the runtime opens only a plain file whose path is in UTF-8")
    # Unless they are packed, external weights stay on disk, however large they are.
    if _NO_MEMORY.search(error := session_error(name, "session.disable_prepacking")):
        raise MemoryError
    return one_line(" ".join(_PREAMBLE.sub("", error).split()))


def _newest(first: int, model: Callable[[int], onnx.Model]) -> int | None:
    versions = range(first, _BEYOND_ANY)
    loading = bisect.bisect(versions, False, key=lambda version: bool(_load(model(version))))
    return versions[loading - 1] if 0 < loading < len(versions) else None


def _trivial(ir_version: int, domain: str, opset: int) -> onnx.Model:
    model = onnx.Model(ir_version=ir_version)
    for name, version in {DEFAULT_DOMAIN: _OPSET, domain: opset}.items():
        model.opset_import.add(domain=_written(name), version=version)
    for values in (model.graph.input, model.graph.output):
        _add_values(values, "x", ["tensor(float)"])
    return model


def _add_values(values: Any, prefix: str, types: Sequence[str | None]) -> list[str]:
    """Adds a value of each type to a graph's inputs or outputs, and returns their names."""
    names = [f"{prefix}{index}" if type_ else "" for index, type_ in enumerate(types)]
    for name, type_ in zip(names, types, strict=True):
        if type_:
            values.add(name=name).type.tensor_type.elem_type = _TENSORS[type_]
    return names


def _written(domain: str) -> str:
    return "" if domain == DEFAULT_DOMAIN else domain


def _load(model: onnx.Model) -> str:
    return session_error(model.SerializeToString())


def session_error(model: bytes | str, *switches: str) -> str:
    """Returns why no CPU session can be created for a model, or for its path, if none can."""
    module = runtime()
    module.set_default_logger_severity(4)
    options = module.SessionOptions()
    options.intra_op_num_threads = 1
    for switch in switches:
        options.add_session_config_entry(switch, "1")
    try:
        module.InferenceSession(model, options, ["CPUExecutionProvider"], enable_fallback=False)
    except Exception as error:  # Its errors have no common base.
        return str(error) or "it failed"
    return ""
