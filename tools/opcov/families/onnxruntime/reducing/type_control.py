"""Fills in ONNX Runtime's type control overrides, which trim the types inside a kernel."""

import re
from collections.abc import Iterable, Iterator

from opcov.families.onnxruntime import KNOWN_DOMAINS
from opcov.families.onnxruntime.reducing.build_config import BuildConfig
from opcov.families.onnxruntime.type_names import cpp_name
from opcov.plugin import Source

_BEGIN, _END = (f"@@insertion_point_{edge}(allowed_types)@@" for edge in ("begin", "end"))
_BLOCK = re.compile(
    rb"%b[^\r\n]*(\r\n?|\n)(.*?)(?<=[\r\n])[^\r\n]*%b"
    % (re.escape(_BEGIN.encode()), re.escape(_END.encode())),
    re.DOTALL,
)
_SIDES = {"inputs": "Input", "outputs": "Output"}


def overrides(source: Source, config: BuildConfig) -> bytes:
    """Returns `op_kernel_type_control_overrides.inc`, with a config's types at its markers."""
    data = source.data()
    if not (block := _BLOCK.match(data, max(data.find(_BEGIN.encode()), 0))):
        raise source.error(
            0,
            f"the file has no line with {_BEGIN}, followed by one with {_END}",
            "Give ONNX Runtime's op_kernel_type_control_overrides.inc.",
        )
    lines = b"".join(line.encode() + block[1] for line in _lines(config))
    return data[: block.start(2)] + lines + data[block.end(2) :] if lines else data


def _lines(config: BuildConfig) -> Iterator[str]:
    if config.allowed_types is not None:
        yield f"ORT_SPECIFY_OP_KERNEL_GLOBAL_ALLOWED_TYPES({_listed(config.allowed_types)});"
    for op, own in sorted(config.types_by_op().items()):
        domain = next(constant for constant, name in KNOWN_DOMAINS.items() if name == op.domain)
        for (side, index), names in sorted(own.at.items()):
            arguments = f"{domain}, {op.name}, {_SIDES[side]}, {index}, {_listed(names)}"
            yield f"ORT_SPECIFY_OP_KERNEL_ARG_ALLOWED_TYPES({arguments});"


def _listed(elements: Iterable[str]) -> str:
    return ", ".join(sorted(map(cpp_name, elements)))
