"""The list of entries that both PyTorch's and ExecuTorch's YAML files are."""

import re
from collections.abc import Iterator

from opcov.families.pytorch import yaml_text
from opcov.families.pytorch.yaml_text import YamlEntry
from opcov.plugin import Options, Source

_KEY = rb"""(?m)^[ \t-]*["']?%b["']?[ \t]*:"""
_FUNC = re.compile(_KEY % b"func" + rb"[^\n(]{1,200}\(")
_KERNEL_NAME = re.compile(_KEY % b"kernel_name")
_OP = re.compile(_KEY % b"op")
_OUT_VARIANT = re.compile(_KEY % b"op" + rb"[ \t\"']*[\w:]+\.\w*out\b")
_DISPATCH = re.compile(_KEY % b"dispatch")


def is_kernel_list(source: Source, options: Options | None = None) -> bool:
    """Tells whether a file is one of ExecuTorch's.

    Its first releases wrote `dispatch`, and a list of ATen's own kernels names only the ops.
    """
    head = _head(source)
    if _OP.search(head):
        return any(sign.search(head) for sign in (_KERNEL_NAME, _DISPATCH, _OUT_VARIANT))
    return bool(_KERNEL_NAME.search(head) and _FUNC.search(head))


def is_native_functions(source: Source, options: Options) -> bool:
    """Tells whether a file is a table of PyTorch's."""
    return bool(_FUNC.search(_head(source))) and not is_kernel_list(source)


def _head(source: Source) -> bytes:
    return source.head().removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")


def by_op(source: Source, key: str) -> dict[str, YamlEntry]:
    """Returns the entries of a file that has one for each op."""
    entries: dict[str, YamlEntry] = {}
    for name, entry in read(source, key):
        if (first := entries.setdefault(name, entry)) is not entry:
            problem = f"{name} already has an entry, on line {first.line}"
            raise source.error(entry.line, problem, "Join the two.")
    return entries


def read(source: Source, *keys: str) -> Iterator[tuple[str, YamlEntry]]:
    """Yields a file's entries, each after the op that it names with one of `keys`."""
    remedy = f"Start each entry with {' or '.join(f'`- {key}:`' for key in keys)}."
    line = 0
    for document in filter(None, yaml_text.documents(source)):
        if not isinstance(document, list):
            raise source.error(0, "this YAML is not a list of ops", remedy)
        for entry in document:
            if not isinstance(entry, YamlEntry):
                which = "the entry after this one" if line else "the first entry"
                raise source.error(line, f"{which} is not a mapping", remedy)
            line = entry.line
            if not (key := next((key for key in keys if key in entry), "")):
                raise source.error(line, "this entry names no op", remedy)
            yield entry.op(key), entry
