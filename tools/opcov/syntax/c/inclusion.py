"""Follows the `#include`s of a compiled file, to learn which macros each file is read with."""

import functools
import os
import pathlib
import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from opcov.model.source import Source
from opcov.syntax.c.commands import Command
from opcov.syntax.c.formulas import conditions
from opcov.syntax.c.lexing import Code, unmask
from opcov.syntax.c.preprocessor import LiveCode, Preprocessor

MAX_DEPTH = 200

_DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*(\w+)[ \t]*(.*)", re.MULTILINE)
_CONDITION = re.compile(r"^[ \t]*#[ \t]*(?:el)?if\w*(.*)", re.MULTILINE)
_DEFINITION = re.compile(r"(\w+)(\([^)]*\))?\s*(.*)", re.DOTALL)
_INCLUDED = re.compile(r'["<]([^">]+)')
_WORD = re.compile(r"\b[A-Za-z_]\w*")
# The compiler's own headers define only names that are reserved, and a few such as `INT_MAX`.
_STANDARD = re.compile(r"\w+|(?:sys/\w+|std\w+|assert|ctype|errno|math|string|time|unistd)\.h")


class _Macro(NamedTuple):
    """Its parameters in their parentheses, if it has any, and its body."""

    parameters: str
    body: str


# None is a name that is not defined, and this one whose meaning is not known.
_OPEN = _Macro("?", "?")
_Table = dict[str, _Macro | None]


class Settings(NamedTuple):
    """What one file is read with. `defines` are by name, with any parameters."""

    defines: tuple[tuple[str, str], ...]
    undefines: tuple[str, ...]


class _File(NamedTuple):
    source: Source
    directives: list[tuple[str, str]]
    tested: frozenset[str]
    words: frozenset[str]


class Includes:
    """Reads each file once, for any number of commands."""

    def __init__(
        self, source_of: Callable[[pathlib.Path], Source], macros: Collection[str]
    ) -> None:
        """`macros` are regexes for the names of those that register kernels."""
        self._source_of, self.macros = source_of, re.compile("|".join(macros) or "(?!)")
        self.file, self.is_file = functools.cache(self._read), functools.cache(os.path.isfile)

    def of(self, command: Command) -> Iterator[tuple[Source, Settings]]:
        """Yields a command's own file, and each that it includes in live code."""
        yield from _Unit(self, command).files()

    def _read(self, path: pathlib.Path) -> _File:
        text = Code(source := self._source_of(path)).text
        directives = [(word, unmask(rest).strip()) for word, rest in _DIRECTIVE.findall(text)]
        tested = frozenset(_WORD.findall(" ".join(_CONDITION.findall(text)))) - {"defined"}
        return _File(source, directives, tested, frozenset(_WORD.findall(text)))


class _Unit:
    """One pass over a file and all that it includes."""

    def __init__(self, includes: Includes, command: Command) -> None:
        self._includes, self._command = includes, command
        self._table: _Table = {}
        for written, body in command.defines.items():
            name, _, parameters = written.partition("(")
            self._table[name] = (
                None if body is None else _Macro(parameters and f"({parameters}", body)
            )
        self._is_closed = not command.is_open
        self._once: set[pathlib.Path] = set()

    def files(self) -> Iterator[tuple[Source, Settings]]:
        for name in self._command.forced:
            yield from self._include(name, self._command.file, 0, is_sure=True)
        yield from self._walk(self._command.file, 0, is_sure=True)

    def _walk(
        self, path: pathlib.Path, depth: int, *, is_sure: bool
    ) -> Iterator[tuple[Source, Settings]]:
        file = self._includes.file(path)
        if depth > MAX_DEPTH:
            problem = f"files include one another deeper than the limit of {MAX_DEPTH}"
            raise file.source.error(0, problem, "Look for a header that has no guard.")
        # For each open `#if`: whether this branch is live, and whether an earlier one was.
        stack: list[tuple[bool | None, bool | None]] = []
        before: _Table = {}
        for word, rest in file.directives:
            if word in ("if", "ifdef", "ifndef"):
                stack.append((False, False))
            if word.startswith(("if", "el")) and stack:
                taken = stack.pop()[1]
                is_dead = taken or any(live is False for live, _ in stack)
                own = False if is_dead else self._holds(word, rest)
                stack.append(
                    (own and (None if taken is None else True), taken if own is False else own)
                )
            elif word == "endif":
                del stack[-1:]
            elif all(live is not False for live, _ in stack):
                is_live = is_sure and all(live for live, _ in stack)
                if word in ("define", "undef") and (found := _DEFINITION.match(rest)):
                    before.setdefault(found[1], self._meaning(found[1]))
                    macro = _Macro(found[2] or "", found[3]) if word == "define" else None
                    self._table[found[1]] = macro if is_live else _OPEN
                elif word in ("include", "import"):
                    name = _INCLUDED.match(rest)
                    yield from self._include(name and name[1], path, depth + 1, is_sure=is_live)
                elif (word, rest) == ("pragma", "once"):
                    self._once.add(path)
        if (
            file.directives[:1]
            and file.directives[0][0] == "ifndef"
            and file.directives[0][1] in before
        ):
            self._once.add(path)
        yield file.source, self._settings(file, before)

    def _include(
        self, name: str | None, includer: pathlib.Path, depth: int, *, is_sure: bool
    ) -> Iterator[tuple[Source, Settings]]:
        folders = (includer.parent, *self._command.folders) if name else ()
        paths = (pathlib.Path(os.path.normpath(each / str(name))) for each in folders)
        if path := next(filter(self._includes.is_file, paths), None):
            if path not in self._once:
                yield from self._walk(path, depth, is_sure=is_sure)
        elif not (name and _STANDARD.fullmatch(name)):
            self._is_closed &= any(each.endswith(f"/{name}") for each in self._command.unbuilt)

    def _meaning(self, name: str) -> _Macro | None:
        return self._table.get(name, None if self._is_closed and name[0] != "_" else _OPEN)

    def _holds(self, word: str, rest: str) -> bool | None:
        if word == "else":
            return True
        if word.endswith("def"):
            macro = self._meaning(rest.partition(" ")[0] or "_")
            return None if macro is _OPEN else (macro is None) == word.endswith("ndef")
        return _evaluate(rest, self._reachable(set(_WORD.findall(rest)) - {"defined"}, {}))

    def _settings(self, file: _File, before: _Table) -> Settings:
        """A file's own directives are left to its reader, so it gets what held before them."""
        used = (self._table.keys() | before.keys()) & file.words
        wrappers = {name for name in used if self._leads_to_kernel(name, before, set())}
        return self._reachable(file.tested | wrappers, before)

    def _leads_to_kernel(self, name: str, before: _Table, seen: set[str]) -> bool:
        macro = before.get(name, self._table.get(name))
        words = set(_WORD.findall(macro.body)) - seen if macro else set()
        seen |= words
        is_kernel = self._includes.macros.fullmatch
        return any(is_kernel(word) or self._leads_to_kernel(word, before, seen) for word in words)

    def _reachable(self, names: Collection[str], before: _Table) -> Settings:
        """Returns the meanings of some names, and of the macros in their bodies."""
        found: dict[str, _Macro | None] = {}
        pending = list(names)
        while pending:
            if (name := pending.pop()) not in found and not self._includes.macros.fullmatch(name):
                found[name] = macro = before[name] if name in before else self._meaning(name)
                if macro and macro is not _OPEN:
                    words = _WORD.findall(macro.body)
                    pending += (
                        each for each in words if each in self._table or not macro.parameters
                    )
        known = sorted((name, each) for name, each in found.items() if each and each is not _OPEN)
        # To a reader, a define with no value is 1.
        defines = tuple((name + each.parameters, each.body or " ") for name, each in known)
        return Settings(defines, tuple(sorted(name for name in found if not found[name])))


@functools.lru_cache(maxsize=2**14)
def _evaluate(expression: str, settings: Settings) -> bool | None:
    source = Source(pathlib.Path("#if"), "").holding(f"#if {expression}\n@\n#endif\n".encode())
    live = LiveCode(Preprocessor(Code(source), dict(settings.defines), settings.undefines))
    if (at := live.text.find("@")) < 0:
        return False
    return None if conditions(live.span_at(at).context) else True
