"""Which kernel PyTorch's dispatcher finds for an op under a dispatch key."""

import functools
import re
from collections.abc import Mapping

from opcov.families.pytorch.yaml_text import YamlEntry
from opcov.plugin import excerpt

IMPLICIT = "CompositeImplicitAutograd"
EXPLICIT = "CompositeExplicitAutograd"
_NON_FUNCTIONAL = "CompositeExplicitAutogradNonFunctional"
_NESTED = "CompositeImplicitAutogradNestedTensor"
# Before PyTorch 1.9.
_FORMER_NAMES = {"Math": IMPLICIT, "DefaultBackend": EXPLICIT}

# A key is a device, perhaps after a layout, or else one of a few that every device shares.
_OF_NO_DEVICE = re.compile(r"Composite|Autograd|Autocast|ZeroTensor|Conjugate|Negative|Named|Func")
_LAYOUT = re.compile(r"Sparse(?:Csr)?|Quantized|NestedTensor|Mkldnn|")


@functools.cache
def layout_and_device(key: str) -> tuple[str, str]:
    """Splits `SparseCsrCPU` in two. A key such as `ZeroTensor` is of no device."""
    if _OF_NO_DEVICE.match(key):
        return key, ""
    device = _LAYOUT.sub("", key, count=1)
    return key.removesuffix(device), device


def stated(entry: YamlEntry) -> dict[str, int]:
    """Returns the keys that an entry has a kernel for, each with its line."""
    keys: dict[str, int] = {}
    if table := entry.child("dispatch"):
        for listed in table:
            names = [name.strip() for name in listed.split(",")]
            if not table.text(listed) or not all(map(str.isidentifier, names)):
                raise table.error(
                    listed, f"{excerpt(listed)} gives no kernel", "Write `CPU, CUDA: kernel_name`."
                )
            keys |= {_FORMER_NAMES.get(name, name): table.line_of(listed) for name in names}
    elif "dispatch" in entry:
        raise entry.error("dispatch", "`dispatch` is empty", "Indent its kernels, or write `{}`.")
    if "ufunc_inner_loop" in entry:
        keys |= dict.fromkeys(("CPU", "CUDA"), entry.line_of("ufunc_inner_loop"))
    if entry.text("structured").lower() == "true":
        keys.setdefault("Meta", entry.line_of("structured"))
    elif not (table or keys or entry.text("structured_delegate")):
        keys[IMPLICIT] = entry.line
    return keys


def kernel(
    key: str, own: Mapping[str, int], delegate: Mapping[str, int]
) -> tuple[int, bool] | None:
    """Returns the line of an op's kernel, and whether that works only through other ops.

    It takes the keys that the op and its `structured_delegate` state.
    """
    if key in own:
        return own[key], False
    composites = _composites_of(key)
    if key in delegate and not layout_and_device(key)[0]:
        return delegate[key], False
    # Under other keys, a delegating op has only generated code that calls its out variant.
    if key in delegate and _NON_FUNCTIONAL in composites:
        return delegate[key], True
    return next(((own[each], True) for each in composites if each in own), None)


@functools.cache
def _composites_of(key: str) -> tuple[str, ...]:
    """Returns the composite keys that stand for a key, in the dispatcher's order."""
    layout, device = layout_and_device(key)
    if not device:
        return ()
    if layout == "NestedTensor":
        return _NESTED, IMPLICIT
    if layout == "Sparse" or device in ("XLA", "Lazy"):
        return EXPLICIT, IMPLICIT
    return _NON_FUNCTIONAL, EXPLICIT, IMPLICIT
