"""Reads compile_commands.json: which files are built, and with which defines."""

import os
import pathlib
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from opcov.model.source import Source
from opcov.syntax import json_text

_REMEDY = "Give the file that CMake writes with CMAKE_EXPORT_COMPILE_COMMANDS, or one like it."
_VALUED = re.compile(r"(-D|-U|-I|-isystem|-iquote|-idirafter|-include|--?target=?)(.*)", re.DOTALL)
# What compilers define for each word of a target triple. The others of its group are undefined.
_PREDEFINED = (
    {
        "aarch64|arm64": "__aarch64__",
        "armv7\\w*|arm": "__arm__",
        "riscv64": "__riscv",
        "s390x": "__s390x__",
        "x86_32|i.86": "__i386__",
        "x86_64": "__x86_64__",
    },
    {"linux|android": "__linux__", "osx|ios|apple": "__APPLE__", "windows": "_WIN32"},
    {"android": "__ANDROID__", "linux|osx|ios|apple|windows": ""},
)


class Command(NamedTuple):
    """How one file is compiled.

    Attributes:
        defines: The value of each name, or None if it is known not to be defined.
        folders: Where included files are looked for.
        forced: The files that are included before its first line.
        is_open: Nothing says how it is compiled, so other names may be defined too.
        droppable: The library that it is in, if the linker may leave that out.
        unbuilt: The ends of the paths of generated headers that are not there, and hold no kernel.
    """

    file: pathlib.Path
    defines: Mapping[str, str | None]
    folders: tuple[pathlib.Path, ...]
    forced: Sequence[str] = ()
    is_open: bool = False
    droppable: str = ""
    unbuilt: Sequence[str] = ()


def read(source: Source) -> Iterator[Command]:
    """Yields each entry. The rules write one to a line, and what holds for those after it."""
    holding: dict[str, Any] = {}
    for line, entry in json_text.objects(source, _REMEDY):
        try:
            if entry.keys() <= {"target", "unbuilt", "droppable"}:
                holding |= entry
            else:
                yield _command(entry, holding, source)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise source.error(line, "an entry here is no compile command", _REMEDY) from error


def _command(entry: Mapping[str, Any], holding: Mapping[str, Any], source: Source) -> Command:
    # A file that is checked in may give its folder from its own.
    folder = source.path.parent / entry["directory"] if "directory" in entry else pathlib.Path()
    words = iter(entry["arguments"] if "arguments" in entry else shlex.split(entry["command"]))
    defines: dict[str, str | None] = {}
    folders, forced, target = [], [], holding.get("target", "")
    for word in words:
        if not (found := _VALUED.fullmatch(word)):
            continue
        flag, value = found[1], found[2] or next(words, "")
        if flag == "-D":
            name, equals, body = value.partition("=")
            defines[name] = body if equals else "1"
        elif flag == "-U":
            defines[value] = None
        elif flag == "-include":
            forced.append(value)
        elif "target" in flag:
            target = value
        else:
            folders.append(_path(folder, value))
    return Command(
        _path(folder, entry["file"]),
        _predefined(target) | defines,
        (*folders, folder),
        forced,
        bool(entry.get("open")),
        holding.get("droppable", ""),
        holding.get("unbuilt", ()),
    )


def _path(folder: pathlib.Path, written: str) -> pathlib.Path:
    return pathlib.Path(os.path.normpath(folder / written))


def _predefined(triple: str) -> dict[str, str | None]:
    found: dict[str, str | None] = {}
    for group in _PREDEFINED:
        fitting = (name for words, name in group.items() if re.search(rf"\b(?:{words})\b", triple))
        if (own := next(fitting, None)) is not None:
            found |= {name: "1" if name == own else None for name in group.values() if name}
    return found
