"""Reads compile_commands.json: which files are built, and with which defines."""

import codecs
import os
import pathlib
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from opcov.model.source import Source
from opcov.syntax import json_text

_REMEDY = "Give the file that CMake writes with CMAKE_EXPORT_COMPILE_COMMANDS, or one like it."
# The flags that matter, each of which takes a value. Only MSVC has those that start with `/`.
_FLAGS = {
    "define": "-D|--define-macro|/D",
    "undefine": "-U|--undefine-macro|/U",
    "quoted": "-iquote",
    "folder": "-I|--include-directory|--include-path|/I",
    "system": "-isystem|-idirafter|--system-include|[-/]external:I|[-/]imsvc",
    "precompiled": "-include-pch",
    "forced": "--?include|--?imacros|--pre-include|[-/]FI",
    "target": "--?target",
    "more": "@|--options-file|-optf",
}
_VALUED = re.compile(
    "(?:{})=?".format("|".join(f"(?P<{name}>{flags})" for name, flags in _FLAGS.items()))
)
_HERE = pathlib.Path()
_PASSED_ON = re.compile(r"-Wp,|-Xcompiler=?|--compiler-options=?|[-/]clang:")
_NVCC_COMMA = re.compile(r"(?<!\\),")
_MSVC = re.compile(r"(?:^|[\s\"/\\-])i?cl(?:\.exe)?\"?(?:\s|$)", re.IGNORECASE)
_WINDOWS = re.compile(r'"?[A-Za-z]:[/\\]')
_WINDOWS_WORD = re.compile(r'(?:\\[\\"]|"(?:\\[\\"]|[^"])*"|\S)+')
_WINDOWS_QUOTE = re.compile(r'(\\*)"')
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
        quoted: Where those in quotes are looked for before that.
        directory: Where the compiler runs.
        forced: The files that are included before its first line.
        is_open: Nothing says how it is compiled, so other names may be defined too.
        droppable: The library that it is in, if the linker may leave that out.
        unbuilt: The ends of the paths of generated headers that are not there, and hold no kernel.
        is_prebuilt: The file is no source, but an archive that is linked whole.
    """

    file: pathlib.Path
    defines: Mapping[str, str | None]
    folders: tuple[pathlib.Path, ...]
    quoted: tuple[pathlib.Path, ...]
    directory: pathlib.Path
    forced: Sequence[str] = ()
    is_open: bool = False
    droppable: str = ""
    unbuilt: Sequence[str] = ()
    is_prebuilt: bool = False


def read(source: Source) -> Iterator[Command]:
    """Yields each entry. The rules write one to a line, and what holds for those after it."""
    holding: dict[str, Any] = {}
    for number, (line, entry) in enumerate(json_text.objects(source, _REMEDY), 1):
        try:
            if entry and entry.keys() <= {"target", "unbuilt", "droppable"}:
                holding |= entry
            else:
                yield _command(entry, holding, source)
        except (AttributeError, IndexError, KeyError, TypeError, ValueError) as error:
            problem = f"entry {number} is no compile command"
            problem += f": it has no {error}" if isinstance(error, KeyError) else ""
            raise source.error(line, problem, _REMEDY) from error


def _command(entry: Mapping[str, Any], holding: Mapping[str, Any], source: Source) -> Command:
    # A file that is checked in may give its folder from its own.
    folder = _path(source.path.parent, entry["directory"]) if "directory" in entry else _HERE
    written = entry["arguments"] if "arguments" in entry else entry["command"]
    if not isinstance(written, list if "arguments" in entry else str):
        raise TypeError(written)
    flags = _Flags(source, folder, written)
    file, defines = _path(folder, entry["file"]), dict[str, str | None]()
    if file.suffix in (".cc", ".cpp", ".cxx", ".cu", ".mm"):
        # It is defined, and its value is open.
        defines["__cplusplus"] = "__cplusplus_version"
    found: dict[str, list[str]] = {name: [] for name in _FLAGS}
    for flag, value in flags.each():
        found[flag].append(value)
        if flag == "define":
            name, *body = re.split("[=#]", value, maxsplit=1)
            defines[name] = body[0] if body else "1"
        elif flag == "undefine":
            defines[value] = None
    targets = [flags.compiler, holding.get("target", ""), *found["target"]]
    return Command(
        file,
        _predefined(next(filter(None, reversed(targets)), "")) | defines,
        tuple(_path(folder, each) for each in found["folder"] + found["system"]),
        tuple(_path(folder, each) for each in found["quoted"]),
        folder,
        found["forced"],
        bool(entry.get("open") or flags.lost or (found["precompiled"] and not found["forced"])),
        holding.get("droppable", ""),
        holding.get("unbuilt", ()),
        bool(entry.get("prebuilt")),
    )


class _Flags:
    """The flags of one command, with those of its response files.

    Attributes:
        compiler: Its name, which may tell the target.
        lost: A response file is not there.
    """

    def __init__(self, source: Source, folder: pathlib.Path, written: str | list[str]) -> None:
        self._source, self._folder, self.lost = source, folder, False
        line = written if isinstance(written, str) else " ".join(written)
        self._is_msvc = bool(_MSVC.search(line.partition(" -")[0]) or "driver-mode=cl" in line)
        self._is_windows = self._is_msvc or bool(_WINDOWS.match(line))
        self._words = self._split(written) if isinstance(written, str) else written
        self.compiler = "windows" if self._is_msvc else self._words[0].rpartition("/")[2]
        self._read: set[pathlib.Path] = set()

    def each(self, words: Iterable[str] | None = None) -> Iterator[tuple[str, str]]:
        """Yields the name and the value of each flag that matters, in order."""
        rest = (each for each in words or self._words if each not in ("-Xclang", "-Xpreprocessor"))
        for word in rest:
            if word == "--":
                break
            if found := _PASSED_ON.match(word):
                yield from self.each((word[found.end() :] or next(rest, "")).split(","))
            elif (found := _VALUED.match(word)) and (self._is_msvc or word[0] != "/"):
                flag, value = str(found.lastgroup), word[found.end() :] or next(rest, "")
                for each in _NVCC_COMMA.split(value) if "nvcc" in self.compiler else [value]:
                    if flag != "more":
                        yield flag, each
                    elif more := self._response(each):
                        yield from self.each(more)

    def _response(self, name: str) -> list[str]:
        path = _path(self._folder, name)
        # CMake's maps of C++ modules are written during the build, and define nothing.
        if path in self._read or path.suffix == ".modmap":
            return []
        self._read.add(path)
        if not os.path.isfile(path):
            self.lost = True
            remedy = "Build first, and with Ninja give `-d keeprsp`."
            self._source.skip(0, f"the response file {path.name} is not there", remedy)
            return []
        data = Source(path, name).data()
        is_wide = data.startswith(codecs.BOM_UTF16_LE)
        return self._split(data.decode("utf-16" if is_wide else "utf-8-sig", "replace"))

    def _split(self, text: str) -> list[str]:
        if not self._is_windows:
            return shlex.split(text)
        # There, a backslash is itself unless it leads up to a quote.
        return [
            _WINDOWS_QUOTE.sub(lambda at: "\\" * (len(at[1]) // 2) + '"' * (len(at[1]) % 2), word)
            for word in _WINDOWS_WORD.findall(text)
        ]


def _path(folder: pathlib.Path, written: str) -> pathlib.Path:
    return pathlib.Path(os.path.normpath(folder / written.replace("\\", "/")))


def _predefined(triple: str) -> dict[str, str | None]:
    found: dict[str, str | None] = {}
    for group in _PREDEFINED:
        fitting = (name for words, name in group.items() if re.search(rf"\b(?:{words})\b", triple))
        if (own := next(fitting, None)) is not None:
            found |= {name: "1" if name == own else None for name in group.values() if name}
    return found
