"""What stays though no config asks for it, since optimizers can add it to a model."""

import re
from collections.abc import Mapping

from opcov.families.onnxruntime.reducing.pieces import Kernel, ParsedFile
from opcov.plugin import OpKey, Source

_REGION = "(extended_minimal_build_required_kernels)@@"
_OP = re.compile(r'\{\s*(\w+)\s*,\s*"(\w+)"\s*,\s*(\d{1,9})\s*\}')
_CONTRIB_FILES = re.compile(r"(?:cpu|cuda|rocm)_contrib_kernels\.cc")
# Upstream's reducer reads only the entries that spell one of these macros out.
_READ = re.compile(r"BuildKernelCreateInfo<ONNX_OPERATOR_(?:VERSIONED_)?(?:(?:TWO_)?TYPED_)?KERNEL")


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


def spared(parsed: ParsedFile, needed: set[Kernel]) -> list[Kernel]:
    """Returns the unneeded contrib kernels that ONNX Runtime's own reducer keeps, with a warning.

    Nodes are fused into contrib ops, so a build can depend on those which were never taken out.
    """
    code = parsed.code
    if not _CONTRIB_FILES.fullmatch(code.source.path.name):
        return []
    found = [
        (site.start, kernel)
        for site in parsed.sites
        if not _READ.match(code.text, site.start)
        for kernel in site.kernels
        if kernel not in needed
    ]
    if found:
        start, first = found[0]
        more = f", and so do {len(found) - 1} more" if len(found) > 1 else ""
        code.source.warn(
            code.line(start),
            f"a kernel of {first.op} stays{more}, as ONNX Runtime's own reducer keeps contrib "
            "entries of this form for any config",
            "If the config has the ops that optimizers add, take them out with --all-entries, or "
            "`all_entries` in a BUILD file.",
        )
    return [kernel for _, kernel in found]
