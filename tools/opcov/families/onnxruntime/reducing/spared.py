"""The contrib kernels that ONNX Runtime's own reducer keeps for any config.

It reads only entries that spell one of six macros out. Its optimizers fuse nodes into contrib ops
that no model has, so a build can depend on those which it has never taken out.
"""

import re

from opcov.families.onnxruntime.reducing.pieces import Kernel, ParsedFile

_FILES = re.compile(r"(?:cpu|cuda|rocm)_contrib_kernels\.cc")
_READ = re.compile(r"BuildKernelCreateInfo<ONNX_OPERATOR_(?:VERSIONED_)?(?:(?:TWO_)?TYPED_)?KERNEL")


def kernels(parsed: ParsedFile, needed: set[Kernel]) -> list[Kernel]:
    """Returns those of a file that are not needed, and warns that they stay."""
    code = parsed.file.code
    if not _FILES.fullmatch(code.source.path.name):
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
