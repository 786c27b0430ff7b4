"""The ops that the optimizers of an extended minimal build can add to a model."""

import re
from collections.abc import Mapping

from opcov.plugin import OpKey, Source

_REGION = "(extended_minimal_build_required_kernels)@@"
_OP = re.compile(r'\{\s*(\w+)\s*,\s*"(\w+)"\s*,\s*(\d{1,9})\s*\}')


def read(source: Source, domains: Mapping[str, str]) -> set[tuple[OpKey, int]]:
    """Returns each op and opset between the header's markers, whatever `#if` it is under.

    Args:
        source: `layout_transformation_potentially_added_ops.h`.
        domains: The value of each domain constant.
    """
    found, inside = set(), False
    for number, line in enumerate(source.text().split("\n"), 1):
        if _REGION in line:
            inside = f"@@region_begin{_REGION}" in line
        for constant, name, opset in _OP.findall(line) if inside else ():
            if constant not in domains:
                raise source.error(
                    number,
                    f"the domain {constant} is not known",
                    f"Give it with --domain-constant {constant}=DOMAIN.",
                )
            found.add((OpKey(domains[constant], name), int(opset)))
    if not found:
        raise source.error(
            0,
            f"the file lists no op after a line with @@region_begin{_REGION}",
            "Give ONNX Runtime's layout_transformation_potentially_added_ops.h.",
        )
    return found
