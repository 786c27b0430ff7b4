"""Follows the `#include`s of a compiled file, to learn which macros each file is read with."""

import dataclasses
import functools
import os
import pathlib
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import NamedTuple

from opcov.model.source import Source
from opcov.syntax.c.commands import Command
from opcov.syntax.c.formulas import conditions, spell_all, spell_negation
from opcov.syntax.c.lexing import Code, unmask
from opcov.syntax.c.preprocessor import LiveCode, Preprocessor, directives_in, include_guard

MAX_DEPTH = 200

_DEFINITION = re.compile(r"(\w+)(\([^)]*\))?\s*(.*)", re.DOTALL)
_INCLUDED = re.compile(r'["<][^">]+')
_POPPED = re.compile(r"pop_macro\W+(\w+)")
_WORD = re.compile(r"\b[A-Za-z_]\w*")
# The compiler and its own headers define only such names as `_RESERVED`.
_STANDARD = re.compile(
    r"\w+|(?:sys/\w+|std(?:arg|atomic|bool|def|int|io|lib)|assert|ctype|errno|float|inttypes"
    r"|limits|math|string|time|unistd)\.h"
)
_RESERVED = re.compile(
    r"_\w*|linux|unix|true|(?:FLT|L?DBL|FP|M|MAP|MADV|CLOCK)_\w+|BYTE_ORDER|(?:BIG|LITTLE)_ENDIAN"
    r"|[SUW]?(?:CHAR|SHRT|INT|L?LONG|SIZE|PTRDIFF|PATH|RAND)\w*_(?:MAX|MIN|BIT|WIDTH)"
)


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


class Inclusion(NamedTuple):
    """One place at which a file is compiled.

    Attributes:
        conditions: Those that are open around the `#include`s that lead to it.
        unclear: Macros that its kernels rest on, and that `settings` cannot give one meaning.
    """

    source: Source
    settings: Settings
    conditions: tuple[str, ...]
    unclear: tuple[str, ...]


class _Step(NamedTuple):
    """The words of some code, whether one is a kernel's macro, and the directive that follows."""

    words: frozenset[str]
    has_kernel: bool
    directive: str
    rest: str


class _File(NamedTuple):
    source: Source
    steps: list[_Step]
    guard: list[str]


@dataclasses.dataclass
class _Branch:
    """Where an `#if` is: whether this branch is live, and whether it or an earlier one is."""

    live: bool | None = False
    taken: bool | None = False
    refused: tuple[str, ...] = ()
    condition: str = ""


@dataclasses.dataclass
class _Needs:
    """What a file's reader must be told. That obeys the file's own directives, and no `#include`.

    Attributes:
        meanings: Of the names that it uses.
        own: For each name that it defines or undefines, the meanings before that and after.
    """

    meanings: _Table = dataclasses.field(default_factory=dict)
    own: dict[str, tuple[_Macro | None, _Macro | None]] = dataclasses.field(default_factory=dict)
    unclear: set[str] = dataclasses.field(default_factory=set)
    has_kernel: bool = False


class Includes:
    """Reads each file once, for any number of commands."""

    def __init__(
        self,
        source_of: Callable[[pathlib.Path], Source],
        macros: Collection[str],
        fixed: Mapping[str, str | None],
    ) -> None:
        """`macros` are regexes for the names of those that register kernels.

        The defines in `fixed` outweigh those of commands and of headers.
        """
        self.fixed = _table(fixed)
        self._source_of, self.macros = source_of, re.compile("|".join(macros) or "(?!)")
        self.file, self.find = functools.cache(self._read), functools.cache(_find)

    def of(self, command: Command) -> Iterator[Inclusion]:
        """Yields a command's own file, and each that it includes in live code."""
        yield from _Unit(self, command).files()

    def _read(self, path: pathlib.Path) -> _File:
        source = self._source_of(path)
        # A build also lists resources and data.
        text = "" if b"\0" in source.data() else Code(source).text
        directives, steps = list(directives_in(text)), []
        for before, after in zip([None, *directives], [*directives, None], strict=True):
            code = text[before.end() if before else 0 : after.start() if after else None]
            words = frozenset(_WORD.findall(code))
            word, rest = after.groups() if after else ("", "")
            has_kernel = any(map(self.macros.fullmatch, words))
            steps.append(_Step(words, has_kernel, word, unmask(rest).strip()))
        return _File(source, steps, include_guard(text, directives))


class _Unit:
    """One pass over a file and all that it includes."""

    def __init__(self, includes: Includes, command: Command) -> None:
        self._includes, self._command = includes, command
        self._table = _table(command.defines) | includes.fixed
        # The definitions that each open name may have.
        self._maybe: dict[str, set[_Macro]] = {}
        self._is_closed = not command.is_open
        # The files that are read only once, and whether each surely has been.
        self._once: dict[pathlib.Path, bool] = {}
        self._within: list[pathlib.Path] = []

    def files(self) -> Iterator[Inclusion]:
        for name in self._command.forced:
            yield from self._include(f'"{name}', self._command.directory, ())
        yield from self._walk(self._command.file, ())

    def _walk(self, path: pathlib.Path, outer: tuple[str, ...]) -> Iterator[Inclusion]:
        file, needs, stack = self._includes.file(path), _Needs(), list[_Branch]()
        if len(self._within) > MAX_DEPTH:
            problem = f"files include one another deeper than the limit of {MAX_DEPTH}"
            raise file.source.error(0, problem, "Look for a header that has no guard.")
        self._within.append(path)
        for name in file.guard:
            self._once[path] = not outer
            if self._meaning(name) is _OPEN:
                self._table[name] = None
        for step in file.steps:
            word, rest = step.directive, step.rest
            if is_live := all(each.live is not False for each in stack):
                self._use(step, needs)
            if word in ("if", "ifdef", "ifndef"):
                stack.append(_Branch())
            if word.startswith(("if", "el")) and stack:
                self._enter(stack, word, rest, needs)
            elif word == "endif":
                del stack[-1:]
            elif is_live:
                around = (*outer, *(each.condition for each in stack if not each.live))
                if word in ("define", "undef") and (found := _DEFINITION.match(rest)):
                    name, macro = found[1], _Macro(found[2] or "", found[3])
                    before = needs.own[name][0] if name in needs.own else self._meaning(name)
                    self._set(name, macro if word == "define" else None, is_sure=not around)
                    needs.own[name] = before, self._table[name]
                elif word in ("include", "import", "include_next"):
                    found = None if word == "include_next" else _INCLUDED.match(rest)
                    yield from self._include(found[0] if found else "", path.parent, around)
                elif (word, rest) == ("pragma", "once"):
                    self._once[path] = not around
                elif word == "pragma" and (found := _POPPED.match(rest)):
                    self._set(found[1], None, is_sure=False)
        self._within.pop()
        unclear = sorted(needs.unclear) if needs.has_kernel else ()
        yield Inclusion(file.source, _settings(needs.meanings), outer, tuple(unclear))

    def _include(
        self, written: str, here: pathlib.Path, around: tuple[str, ...]
    ) -> Iterator[Inclusion]:
        """`written` starts with its `"` or `<`, and is empty if the file cannot be told."""
        name, command = written[1:].replace("\\", "/"), self._command
        folders = (here, *command.quoted) * written.startswith('"') + command.folders
        if path := next(filter(None, (self._includes.find(e, name) for e in folders)), None):
            is_repeat = around and (path in self._once or path in self._within)
            if not (self._once.get(path) or is_repeat):
                yield from self._walk(path, around)
        elif not _STANDARD.fullmatch(name):
            self._is_closed &= any(each.endswith(f"/{name}") for each in command.unbuilt)

    def _enter(self, stack: list[_Branch], word: str, rest: str, needs: _Needs) -> None:
        """Goes on to the next branch of the innermost `#if`."""
        branch = stack[-1]
        if branch.taken or any(each.live is False for each in stack[:-1]):
            branch.live = False
            return
        holds: bool | None = True
        if word.endswith("def"):
            rest = f"{'!' * word.endswith('ndef')}defined({rest.partition(' ')[0] or '_'})"
        if word != "else":
            names = self._reachable(_words(rest) - {"defined"})
            for name in names:
                self._need(name, self._meaning(name), needs)
            holds = _evaluate(rest, _settings({name: self._meaning(name) for name in names}))
        branch.live = holds and (None if branch.taken is None else True)
        if branch.live is None:
            branch.condition = spell_all([*branch.refused, *[rest] * (holds is None)])
            branch.refused += (spell_negation(rest),)
        if holds is not False:
            branch.taken = holds

    def _use(self, step: _Step, needs: _Needs) -> None:
        """Notes the macros of some code that registers kernels."""
        used = self._table.keys() & step.words
        wrappers = {name for name in used if self._leads_to_kernel(name, set())}
        if not (step.has_kernel or wrappers):
            return
        needs.has_kernel = True
        # A name that stands for a number, as an op's code does, says more than the number.
        named = (name for name in used if any(_words(e.body) for e in self._ways(name)))
        for name in self._reachable([*wrappers, *named]):
            macro, ways = self._meaning(name), self._ways(name)
            is_wrapper = self._leads_to_kernel(name, set())
            if is_wrapper and len(ways) == 1:
                # Where it is used, it is defined.
                (macro,) = ways
            self._need(name, macro, needs)
            if is_wrapper and name not in needs.own and needs.meanings[name] is _OPEN:
                needs.unclear.add(name)

    def _need(self, name: str, macro: _Macro | None, needs: _Needs) -> None:
        if name in needs.own:
            macro, after = needs.own[name]
            if after != self._table[name]:
                needs.unclear.add(name)
        if needs.meanings.setdefault(name, macro) != macro:
            needs.meanings[name] = _OPEN

    def _set(self, name: str, macro: _Macro | None, *, is_sure: bool) -> None:
        if name in self._includes.fixed:
            return
        if not is_sure:
            self._maybe[name] = {*self._ways(name), *filter(None, [macro])}
        self._table[name] = macro if is_sure else _OPEN

    def _meaning(self, name: str) -> _Macro | None:
        if name in self._table:
            return self._table[name]
        return None if self._is_closed and not _RESERVED.fullmatch(name) else _OPEN

    def _ways(self, name: str) -> Collection[_Macro]:
        """Returns the definitions that a name may have."""
        macro = self._table.get(name)
        return self._maybe[name] if macro is _OPEN else [macro] if macro else ()

    def _leads_to_kernel(self, name: str, seen: set[str]) -> bool:
        words = {word for each in self._ways(name) for word in _words(each.body)} - seen
        seen |= words
        is_kernel = self._includes.macros.fullmatch
        return any(is_kernel(word) or self._leads_to_kernel(word, seen) for word in words)

    def _reachable(self, names: Collection[str]) -> set[str]:
        """Returns some names, and the macros in their bodies."""
        found: set[str] = set()
        pending = list(names)
        while pending:
            if (name := pending.pop()) not in found and not self._includes.macros.fullmatch(name):
                found.add(name)
                for macro in self._ways(name):
                    words = _words(macro.body)
                    pending += (e for e in words if e in self._table or not macro.parameters)
        return found


def _find(folder: pathlib.Path, name: str) -> pathlib.Path | None:
    path = os.path.normpath(folder / name)
    return pathlib.Path(path) if os.path.isfile(path) else None


@functools.lru_cache(maxsize=2**14)
def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text))


def _table(defines: Mapping[str, str | None]) -> _Table:
    found: _Table = {}
    for written, body in defines.items():
        name, opening, parameters = written.partition("(")
        found[name] = None if body is None else _Macro(opening + parameters, body)
    return found


def _settings(meanings: _Table) -> Settings:
    known = sorted((name, each) for name, each in meanings.items() if each and each is not _OPEN)
    # To a reader, a define with no value is 1.
    defines = tuple((name + each.parameters, each.body or " ") for name, each in known)
    return Settings(defines, tuple(sorted(name for name, each in meanings.items() if not each)))


@functools.lru_cache(maxsize=2**14)
def _evaluate(expression: str, settings: Settings) -> bool | None:
    source = Source(pathlib.Path("#if"), "").holding(f"#if {expression}\n@\n#endif\n".encode())
    live = LiveCode(Preprocessor(Code(source), dict(settings.defines), settings.undefines))
    if (at := live.text.find("@")) < 0:
        return False
    return None if conditions(live.span_at(at).context) else True
