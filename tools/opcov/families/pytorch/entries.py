"""The list of entries that both PyTorch's and ExecuTorch's YAML files are."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from opcov.families.pytorch import signatures
from opcov.plugin import InputError, Options, Source, excerpt, library

if TYPE_CHECKING:
    from opcov.families.pytorch.yaml_text import Mapping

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
        return bool(
            _KERNEL_NAME.search(head) or _DISPATCH.search(head) or _OUT_VARIANT.search(head)
        )
    return bool(_KERNEL_NAME.search(head) and _FUNC.search(head))


def is_native_functions(source: Source, options: Options) -> bool:
    """Tells whether a file is a table of PyTorch's."""
    return bool(_FUNC.search(_head(source))) and not is_kernel_list(source)


def _head(source: Source) -> bytes:
    return source.head().removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"\n")


class YamlEntry:
    """A mapping, whose values are checked as they are asked for."""

    def __init__(self, source: Source, mapping: "Mapping") -> None:
        self._source, self._mapping = source, mapping
        self.line = mapping.line

    def __contains__(self, key: str) -> bool:
        return key in self._mapping

    def __iter__(self) -> Iterator[str]:
        return iter(self._mapping)

    def line_of(self, key: str) -> int:
        """Returns the line of a key or, if it is absent, of the entry."""
        return self._mapping.lines.get(key, self.line)

    def error(self, key: str, problem: str, remedy: str) -> InputError:
        """Returns an error at a key."""
        return self._source.error(self.line_of(key), problem, remedy)

    def text(self, key: str) -> str:
        """Returns a string, which is empty if the key is absent."""
        value = self._mapping.get(key, "")
        if not isinstance(value, str):
            raise self._not(key, "a string")
        return value.strip()

    def words(self, key: str) -> list[str]:
        """Returns a list of strings, or the parts of one string between its commas."""
        value = self._mapping.get(key, [])
        items = value if isinstance(value, list) else [value]
        texts = [item for item in items if isinstance(item, str)]
        if len(texts) < len(items):
            raise self._not(key, "a string or a list of strings")
        return " ".join(texts).replace(",", " ").split()

    def lists(self, key: str) -> list[list[str]]:
        """Returns a list of lists of strings. A list of strings is taken for one such list."""
        value = self._mapping.get(key, [])
        if not (isinstance(value, list) and any(isinstance(each, list) for each in value)):
            return [self.words(key)] if value else []
        inner = [each for each in value if isinstance(each, list)]
        texts = [[word for word in each if isinstance(word, str)] for each in inner]
        if texts != value:
            raise self._not(key, "a list of lists of numbers")
        return texts

    def child(self, key: str) -> "YamlEntry | None":
        """Returns a mapping, unless it is absent or null."""
        if (value := self._mapping.get(key, "")) == "":
            return None
        if isinstance(value, str | list):
            raise self._not(key, "a mapping")
        return YamlEntry(self._source, value)

    def children(self, key: str) -> list["YamlEntry"]:
        """Returns a list of mappings."""
        value = self._mapping.get(key) or []
        found = [
            YamlEntry(self._source, each) for each in value if not isinstance(each, str | list)
        ]
        if len(found) < len(value):
            raise self._not(key, "a list of mappings")
        return found

    def op(self, key: str) -> str:
        """Returns the name of the op that a key gives, as a name or by its whole schema."""
        text = self.text(key)
        if not (name := signatures.name_in(text, whole=key == "func")):
            form = "name.overload(ARGUMENTS) -> RETURNS" if key == "func" else "name.overload"
            raise self.error(key, f"{excerpt(text)} names no op", f"Write `{key}: {form}`.")
        return name

    def _not(self, key: str, kind: str) -> InputError:
        return self.error(key, f"{excerpt(key)} is not {kind}", "Check its value and indentation.")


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
    library("yaml", "pyyaml", str(source.path))
    from opcov.families.pytorch import yaml_text

    remedy = f"Start each entry with {' or '.join(f'`- {key}:`' for key in keys)}."
    line = 0
    for document in filter(None, yaml_text.documents(source)):
        if not isinstance(document, list):
            raise source.error(0, "this YAML is not a list of ops", remedy)
        for item in document:
            if not isinstance(item, yaml_text.Mapping):
                which = "the entry after this one" if line else "the first entry"
                raise source.error(line, f"{which} is not a mapping", remedy)
            entry, line = YamlEntry(source, item), item.line
            if not (key := next((key for key in keys if key in item), "")):
                raise source.error(line, "this entry names no op", remedy)
            yield entry.op(key), entry
