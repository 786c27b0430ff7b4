"""A TOML file whose errors name the line of the key that they are about."""

import re
import sys
from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from opcov.model.errors import InputError, choose_among, excerpt
from opcov.model.options import Option
from opcov.model.source import Source

_Value = TypeVar("_Value")

_AT = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
_HEADER = re.compile(r"""\s*\[\[?\s*["']?([\w.-]+)["']?\s*\]\]?\s*(?:#.*)?""")
_KEY = re.compile(r"""\s*["']?([\w-]+)["']?\s*[=.]""")
# Each part of a dotted key costs the parser more than the last.
_MAX_BYTES = 2**20
_LONG_KEY = re.compile(r"^\s*\[*(?:[^\n.=#]*\.){100}", re.MULTILINE)

# The line of each table and key, by the table's name, its number among namesakes, and the key.
_Lines = dict[tuple[str, int, str], int]


class TomlTable:
    """One table.

    Attributes:
        values: Its keys and their values.
        line: That of its header.
    """

    def __init__(
        self,
        source: Source,
        lines: _Lines,
        values: dict[str, Any],
        name: str = "",
        number: int = 0,
        line: int = 0,
    ) -> None:
        self._source, self._lines, self._name, self._number = source, lines, name, number
        self.values, self.line = values, lines.get((name, number, ""), line)

    def error(self, key: str, problem: str, remedy: str) -> InputError:
        """Returns an error at a key, or at the table if it has no such key."""
        return self._source.error(self._line_of(key), problem, remedy)

    def allow(self, keys: Collection[str]) -> None:
        """Refuses any other key."""
        for key in self.values:
            if key not in keys:
                where = f"a key of [{self._name}]" if self._name else "a table or key of a project"
                raise self.error(
                    key, f"{excerpt(key)} is not {where}", choose_among(key, sorted(keys))
                )

    def get(self, option: Option[_Value]) -> _Value:
        """Returns the value of an option, or its default."""
        try:
            return option.accept(self.values.get(option.name, option.default))
        except ValueError as error:
            raise self.error(
                option.name, f"cannot use `{option.name}`: {error}", option.doc
            ) from error

    def tables(self, key: str) -> Iterator["TomlTable"]:
        """Yields the tables under a key, be it `[key]` or `[[key]]`."""
        value = self.values.get(key, [])
        name = f"{self._name}.{key}".lstrip(".")
        for number, each in enumerate(value if isinstance(value, list) else [value]):
            if not isinstance(each, dict):
                raise self.error(
                    key, f"`{key}` is not a table", f"Start it with a line [[{name}]]."
                )
            yield TomlTable(self._source, self._lines, each, name, number, self._line_of(key))

    def _line_of(self, key: str) -> int:
        header = f"{self._name}.{key}".lstrip("."), 0, ""
        return self._lines.get((self._name, self._number, key)) or self._lines.get(
            header, self.line
        )


def read(source: Source) -> TomlTable:
    """Returns a file's top table."""
    try:
        if sys.version_info >= (3, 11):
            import tomllib
        else:
            import tomli as tomllib
    except ImportError as error:
        raise source.error(
            0, "Python 3.10 cannot read TOML by itself", "Install tomli, or use a later Python."
        ) from error
    text = source.text()
    if len(text) > _MAX_BYTES or _LONG_KEY.search(text):
        raise source.error(
            0,
            "the file is past the limit of 1 MiB, or of 100 parts in a key",
            "Use globs or folders.",
        )
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        at = _AT.search(str(error))
        raise source.error(
            int(at[1] or text.rstrip().count("\n") + 1) if at else 0,
            f"this is not valid TOML: {_AT.sub('', str(error))}",
            "Put each string in quotes: single ones, if it has a backslash.",
        ) from error
    return TomlTable(source, _lines(text), values)


def _lines(text: str) -> _Lines:
    lines: _Lines = {}
    counts: dict[str, int] = {}
    table = "", 0
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.fullmatch(line):
            counts[header[1]] = counts.get(header[1], -1) + 1
            table = header[1], counts[header[1]]
            lines[(*table, "")] = number
        elif key := _KEY.match(line):
            lines.setdefault((*table, key[1]), number)
    return lines
