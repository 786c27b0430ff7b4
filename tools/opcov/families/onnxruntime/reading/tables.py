"""Finds where a C++ file names kernel classes: in its tables, and in declarations."""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from opcov.plugin import excerpt
from opcov.plugin.c import CodeError, Context, Preprocessor, arguments_at, unmask

_BUILD = "BuildKernelCreateInfo"
_TABLE_TYPE = "BuildKernelCreateInfoFn"
_KEYWORDS = frozenset((_BUILD, _TABLE_TYPE, "class", "struct"))

_SCOPE = r"(?:::\s*)?(?:\w+\s*::\s*)*"
_CLASS_MACRO = r"(ONNX_OPERATOR_\w*)(?<=KERNEL_CLASS_NAME)"
_NAME = re.compile(rf"{_SCOPE}(\w+)")
_ITEM = re.compile(rf"{_SCOPE}(\w+)|[{{}});]")
_TABLE = re.compile(r"[^;(){}]{0,1000}\{")
_TEMPLATE_ARGUMENTS = re.compile(r"\s*<[^<>;{}]*(?:<[^<>;{}]*>[^<>;{}]*)*>")
_ANGLE = re.compile(r"\s*<")
_CLASS = re.compile(rf"\s*(?:(?:class|struct)\s+)?{_SCOPE}(\w+)\s*(?:\((.*)\)\s*)?", re.DOTALL)
_ENTRY = re.compile(rf"[\s&]*{_SCOPE}{_BUILD}{_TEMPLATE_ARGUMENTS.pattern}\s*")
_STARTS_LIST = re.compile(rf"[\s&]*{_SCOPE}{_BUILD}\s*<(?![^;]*?>\s*\()")

# Nearly every entry and declaration has one of these forms. The groups are the gap before it, all
# of it, and its class. The last branch takes the rest, so that a search ends at other code.
_PLAIN_CLASS = r"(ONNX_OPERATOR_[A-Z_]*(?<=KERNEL_CLASS_NAME)\([^)]*\))"
_PLAIN_ENTRIES = re.compile(rf"([ \t\n,]*)({_BUILD}<\s*{_PLAIN_CLASS}>)|.+", re.DOTALL)
_PLAIN_DECLARATIONS = re.compile(rf"([ \t\n;]*)(class {_PLAIN_CLASS})|.+", re.DOTALL)
# How many characters one search takes on. It is wasted from the first use of a wrapper on.
_PLAIN_REACH = 2**13
_WORD = re.compile(r"\w+")


class Surroundings(NamedTuple):
    """What surrounds a place that names a kernel class.

    Attributes:
        context: When it is compiled.
        undefined: A macro that has no definition in this context, though it has in others.
        table: The number of the list in braces that it is in, or 0 if it is in none.
    """

    context: Context
    undefined: str
    table: int


# A class as `MACRO(ARGUMENTS)`, and the offsets in `Code.text` at which its entry or declaration,
# or else its wrapper's use, starts and ends. Plain tuples can be made in bulk.
Mention = tuple[str, int, int, Surroundings]


class _TextOrigin(NamedTuple):
    """Where a text comes from: a region at `start`, or the expansion of `start` to `end`."""

    start: int
    context: Context
    end: int | None = None
    undefined: str = ""

    def in_file(self, start: int, end: int) -> tuple[int, int]:
        if self.end is None:
            return self.start + start, self.start + end
        return self.start, self.end


class KernelTables:
    """What a file's live code says of kernel classes.

    Attributes:
        entries: The classes that it registers.
        declarations: The classes that it declares.
        placeholders: The entries for `void`, which register nothing.
        expansions: The texts that each use of a wrapper can stand for, by the offset of its end.
        includes: The line of each `#include` in a table, and the name of its file.
    """

    def __init__(self, preprocessor: Preprocessor) -> None:
        self.entries: list[Mention] = []
        self.declarations: list[Mention] = []
        self.placeholders: list[Surroundings] = []
        self.expansions: dict[int, list[str]] = {}
        self.includes: list[tuple[int, str]] = []
        self._code, self._macros = preprocessor.code, preprocessor.macros
        self._names = self._macros.names()
        self._warned: set[str] = set()
        # How many braces of a table are open, and how many have been opened.
        self._depth = self._opened = 0
        depth_at_if: dict[int, int] = {}
        entered = set()
        for span, text in preprocessor.regions():
            for branch in span.context.branches:
                if branch not in entered:
                    entered.add(branch)
                    self._depth = depth_at_if.setdefault(branch.conditional, self._depth)
            if not span.directive:
                self._scan(text, _TextOrigin(span.start, span.context))
            elif span.directive == "include" and self._depth:
                name = re.split(r'[/"<>]', unmask(text).rstrip().rstrip('">'))[-1]
                self.includes.append((self._code.line(span.start), name))

    def refuse(self, start: int, setting: Surroundings, error: CodeError) -> None:
        """Raises an error about a mention, unless it is only in a build that lacks a macro."""
        if not setting.undefined:
            raise self._code.error(start, error.problem, error.remedy) from error
        if setting.undefined not in self._warned:
            self._warned.add(setting.undefined)
            self._code.source.warn(
                self._code.line(start),
                f"{setting.undefined} is defined only under some conditions, "
                "so its uses are read only for those",
                "Settle the conditions with --define or --undefine.",
            )

    def _setting(self, place: _TextOrigin) -> Surroundings:
        return Surroundings(place.context, place.undefined, self._opened if self._depth else 0)

    def _open(self, depth: int) -> None:
        self._depth = depth
        self._opened += 1

    def _scan(self, text: str, place: _TextOrigin) -> None:
        at = 0
        while True:
            while (end := self._read_plain(text, at, place)) > at:
                at = end
            name = _ITEM.search(text, at) if self._depth else self._next_name(text, at, place)
            if not name:
                return
            try:
                at = self._read(text, at, name, place)
            except CodeError as error:
                start = place.in_file(*name.span())[0]
                raise self._code.error(start, error.problem, error.remedy) from error

    def _read_plain(self, text: str, at: int, place: _TextOrigin) -> int:
        """Reads a series of plain entries or declarations, and returns where it ends."""
        pattern = _PLAIN_ENTRIES if self._depth else _PLAIN_DECLARATIONS
        found = pattern.findall(text, at, at + _PLAIN_REACH)
        if found and not any(found[-1]):
            found.pop()
        if not found:
            return at
        gaps, wholes, classes = zip(*found, strict=True)
        if not self._are_plain(classes, place):
            classes = tuple(itertools.takewhile(lambda one: self._are_plain([one], place), classes))
            if not classes:
                return at
        pieces = itertools.chain.from_iterable(zip(gaps[: len(classes)], wholes, strict=False))
        offsets = list(itertools.accumulate(map(len, pieces), initial=place.start + at))
        if place.end is None:
            starts, ends = offsets[1::2], offsets[2::2]
        else:
            starts, ends = [place.start] * len(classes), [place.end] * len(classes)
        mentions = zip(classes, starts, ends, itertools.repeat(self._setting(place)))
        (self.entries if self._depth else self.declarations).extend(mentions)
        return offsets[-1] - place.start

    def _are_plain(self, classes: Sequence[str], place: _TextOrigin) -> bool:
        """Tells whether no class has parentheses among its arguments, or a macro to expand."""
        text = "".join(classes)
        if text.count("(") > len(classes):
            return False
        may_have_macros = self._names and place.end is None
        return not may_have_macros or self._names.isdisjoint(_WORD.findall(text))

    def _next_name(self, text: str, at: int, place: _TextOrigin) -> re.Match[str] | None:
        """Finds the next keyword or macro outside a table, passing over function signatures."""
        return_type_end = -1
        for name in _NAME.finditer(text, at):
            word = name[1]
            wanted = word in _KEYWORDS or (word in self._names and place.end is None)
            if wanted and (return_type_end < 0 or text[return_type_end : name.start()].strip()):
                return name
            return_type_end = name.end() if word == "KernelCreateInfo" else -1
        return None

    def _read(self, text: str, at: int, name: re.Match[str], place: _TextOrigin) -> int:
        """Reads what starts at a name or a bracket, and returns where to go on."""
        word, (start, end) = name[1], name.span()
        if word is None:
            if name[0] == "{":
                self._open(self._depth + 1)
            else:
                self._depth = self._depth - 1 if name[0] == "}" else 0
            return end
        if word == _TABLE_TYPE:
            opening = _TABLE.match(text, end)
            if not opening:
                return end
            self._open(1)
            return opening.end()
        if word in ("class", "struct"):
            declared = _NAME.search(text, end)
            if not declared or text[end : declared.start()].strip():
                return end
            if declared[1] not in self._names and not re.fullmatch(_CLASS_MACRO, declared[1]):
                return end
            end = declared.end()
        end = _term_end(text, end)
        term = text[start:end]
        has_macros = place.end is None and not self._names.isdisjoint(_WORD.findall(term))
        variants = self._macros.expand(term, place.context) if has_macros else []
        if (
            not self._depth
            and place.end is None
            and any(map(_STARTS_LIST.match, [variant.text for variant in variants] or [term]))
            and (first := _list_start(text, at, start)) is not None
        ):
            self._open(1)
            return first
        depth, setting = self._depth, self._setting(place)
        first, last = place.in_file(start, end)
        for expansion, context, undefined in variants:
            self._depth = depth
            self.expansions.setdefault(last, []).append(expansion)
            self._scan(expansion, _TextOrigin(first, context, last, undefined))
        if not variants:
            try:
                self._read_term(word, term, first, last, setting)
            except CodeError as error:
                self.refuse(first, setting, error)
        return end

    def _read_term(self, word: str, term: str, start: int, end: int, setting: Surroundings) -> None:
        """Reads an entry or a declaration in which no macro is left to expand."""
        if word in ("class", "struct"):
            named = _CLASS.fullmatch(term)
            if named and named[2] is not None and re.fullmatch(_CLASS_MACRO, named[1]):
                self.declarations.append((f"{named[1]}({named[2]})", start, end, setting))
        elif word == _BUILD and "<" in term:
            inside = term[term.index("<") + 1 : term.rfind(">")]
            named = _CLASS.fullmatch(inside)
            if not named:
                raise _unknown_entry(term)
            if named[1] == "void":
                self.placeholders.append(setting)
            else:
                self.entries.append((f"{named[1]}({named[2] or ''})", start, end, setting))
        elif self._depth and word not in ("nullptr", "NULL", "0"):
            raise _unknown_entry(term)


def is_entry(text: str) -> bool:
    """Tells whether a text is one entry of a table, and no more."""
    return bool(_ENTRY.fullmatch(text))


def has_table(text: str) -> bool:
    """Tells whether a text has a kernel table or an entry, in live code or not."""
    return bool(
        re.search(rf"{_TABLE_TYPE}{_TABLE.pattern}", text)
        or re.search(rf"[{{,]\s*{_SCOPE}{_BUILD}\s*<", text)
    )


def _term_end(text: str, end: int) -> int:
    """Passes over the template arguments and the calls that follow a name."""
    angled = _TEMPLATE_ARGUMENTS.match(text, end)
    if angled and angled[0].count("(") == angled[0].count(")"):
        end = angled.end()
    elif text.endswith(_BUILD, 0, end) and _ANGLE.match(text, end):
        raise CodeError(
            "this entry's brackets do not close, or a directive cuts it",
            "Close them. If an #if cuts the entry, settle that with --define or --undefine.",
        )
    while (after := arguments_at(text, end)[1]) > end:
        end = after
    return end


def _list_start(text: str, at: int, entry: int) -> int | None:
    """Returns the start of the list that an entry is in, for a table whose type is not named."""
    mark = max(text.rfind(sign, at, entry) for sign in "{};")
    opens_here = text[mark] == "{" if mark >= 0 else at == 0
    if not opens_here:
        return None
    before = text[mark + 1 : entry].rstrip().rstrip("&").rstrip()
    is_list = before.count("(") == before.count(")") and before[-1:] in ("", ",")
    return mark + 1 if is_list else None


def _unknown_entry(term: str) -> CodeError:
    return CodeError(
        f"cannot tell which kernel the entry {excerpt(unmask(' '.join(term.split())))} registers",
        "Headers are not read. If it is a macro from one, copy its #define into this file, "
        "or give it with --define 'NAME(PARAMETERS)=BODY'.",
    )
