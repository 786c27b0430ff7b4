"""The ops of the installed PyTorch, for a first report on a project that takes them."""

import importlib.util
import pathlib
import re

from opcov.plugin.starting import OpList, Table

_NAME = "native_functions.yaml"


def op_list() -> OpList | None:
    """Copies the table out of the package `torchgen`, which is found and not imported."""
    found = importlib.util.find_spec("torchgen")
    path = pathlib.Path((found and found.origin) or "").parent / "packaged/ATen/native" / _NAME
    if not path.is_file():
        return None
    data = path.read_bytes()
    ops = [each.decode() for each in re.findall(rb"^- func: ([\w.]+)", data, re.MULTILINE)]
    names = {prefix + op: op for op in ops for prefix in ("", "aten::", "aten.")}
    table = Table("declared", {"srcs": [_NAME]}, ["It is a copy from the installed PyTorch."])
    return OpList("PyTorch's", table, names, "torch", {_NAME: data}, weight=0.5)
