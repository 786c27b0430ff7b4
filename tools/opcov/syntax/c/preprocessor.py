"""Follows a file's directives, to say which parts of it may be compiled, and when."""

import bisect
import dataclasses
import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from opcov.model.errors import InputError
from opcov.syntax.c import expressions, formulas
from opcov.syntax.c.expansion import Macros, Variant
from opcov.syntax.c.formulas import FALSE, Branch, Context
from opcov.syntax.c.lexing import Code, CodeError, mask, unmask
from opcov.syntax.c.macros import Macro

MAX_NESTING = 200
MAX_BRANCHES = 256

_DIRECTIVE = re.compile(r"#[^\S\n]*(\w*)(.*)")
_NAME = re.compile(r"\s*(\w+)")
_GUARD = re.compile(r"#\s*(?:ifndef|if\s*!\s*defined)[\s(]+(\w+)[\s)]*#\s*define\s+\1\b")
_STRING = re.compile(r'"((?:[^"\\]|\\.)*"?)')
_PUSH_OR_POP = re.compile(r'\s*(push|pop)_macro\s*\(\s*"(\w+)"')
_OPENERS = ("if", "ifdef", "ifndef")
_ALTERNATIVES = ("elif", "elifdef", "elifndef", "else")
_DEAD = Context((), FALSE)


class Stretch(NamedTuple):
    """A part of `Code.text` that may be compiled.

    Attributes:
        start: Its first offset.
        end: The offset just past it.
        context: When it is compiled.
        directive: "define", "undef", "include" or "pragma" if it is such a line. Empty for code.
        macro: What a `#define` defines.
    """

    start: int
    end: int
    context: Context
    directive: str = ""
    macro: Macro | None = None


@dataclasses.dataclass
class _Conditional:
    """An `#if` whose `#endif` is still to come. `rest` is when no branch so far is compiled."""

    line: int
    outer: Context
    rest: formulas.Formula
    refused: list[str] = dataclasses.field(default_factory=list)
    branches: int = 0
    has_else: bool = False


class Preprocessor:
    """One pass over a C or C++ file. It reads no `#include`.

    Attributes:
        code: The file.
        macros: The macros in force at the span or region that was yielded last.
    """

    def __init__(
        self,
        code: Code,
        defines: Mapping[str, str],
        undefines: Collection[str],
        opaque: Collection[str] = (),
    ) -> None:
        """Starts a pass. A `#define` of a name in `opaque` is ignored: the caller knows it."""
        self.code, self._opaque = code, opaque
        self._logic = formulas.Logic()
        self._open: list[_Conditional] = []
        self._context = Context()
        # The conditions that have been met since a macro last changed. Files repeat theirs.
        self._evaluated: dict[tuple[str, formulas.Formula], formulas.Formula] = {}
        self._directives = list(directives_in(code.text))
        self.macros = Macros(self._logic, len(code.text))
        for name in (*include_guard(code.text, self._directives), *undefines):
            self.macros.record(name, None, self._context)
        for name, value in defines.items():
            body = _STRING.sub(lambda string: '"' + mask(string[1]), value or "1")
            try:
                macro = Macro.parse(f"{name} {body}")
            except CodeError as error:
                raise InputError("--define", error.problem, "Write NAME or NAME=VALUE.") from error
            self.macros.record(macro.name, macro, self._context)

    def spans(self) -> Iterator[Stretch]:
        """Yields the live parts in order. A directive takes effect after it is yielded."""
        end = 0
        for directive in self._directives:
            if self._context.formula != FALSE:
                yield Stretch(end, directive.start(), self._context)
            try:
                yield from self._obey(directive)
            except CodeError as error:
                raise self.code.error(directive.start(), error.problem, error.remedy) from error
            end = directive.end()
        if self._open:
            raise self.code.source.error(
                self._open[-1].line, "this #if has no #endif", "Add the #endif."
            )
        yield Stretch(end, len(self.code.text), self._context)

    def regions(self) -> Iterator[tuple[Stretch, str]]:
        """Yields spans with their text, joined where only settled conditionals divide them."""
        run: list[Stretch] = []
        for span in self.spans():
            if run and (span.directive or span.context != run[0].context):
                yield run[0]._replace(end=run[-1].end), _text_of(self.code, run, run[0].start)
                run = []
            if span.directive:
                yield span, self.code.text[span.start : span.end]
            else:
                run.append(span)
        yield run[0]._replace(end=run[-1].end), _text_of(self.code, run, run[0].start)

    def _obey(self, directive: re.Match[str]) -> Iterator[Stretch]:
        word, rest = directive.groups()
        self.macros.offset = directive.end()
        if word in _OPENERS:
            if len(self._open) >= MAX_NESTING:
                raise CodeError(
                    f"conditionals nest deeper than the limit of {MAX_NESTING}", "Flatten them."
                )
            line = self.code.line(directive.start())
            self._open.append(_Conditional(line, self._context, self._context.formula))
            self._context = self._enter(self._open[-1], word, rest)
        elif word in _ALTERNATIVES or word == "endif":
            if not self._open:
                raise CodeError(f"this #{word} has no #if", "Remove it, or add the #if.")
            if word == "endif":
                self._context = self._open.pop().outer
            else:
                self._context = self._enter(self._open[-1], word, rest)
        elif word in ("define", "undef", "include") and self._context.formula != FALSE:
            macro = Macro.parse(rest) if word == "define" else None
            yield Stretch(*directive.span(), self._context, word, macro)
            if word != "include" and (name := _name(word, rest)) not in self._opaque:
                self.macros.record(name, macro, self._context)
                self._evaluated.clear()
        elif word == "pragma" and self._context.formula != FALSE:
            saving = _PUSH_OR_POP.match(unmask(rest))
            if saving and saving[2] not in self._opaque:
                yield Stretch(*directive.span(), self._context, word)
                if saving[1] == "push":
                    self.macros.push(saving[2], self._context)
                else:
                    self.macros.pop(saving[2], self._context)
                    self._evaluated.clear()

    def _enter(self, conditional: _Conditional, word: str, rest: str) -> Context:
        """Returns the context of a conditional's next branch."""
        if conditional.has_else:
            raise CodeError(f"this #{word} follows an #else", "Move the #else to the end.")
        conditional.has_else = word == "else"
        conditional.branches += 1
        if conditional.rest == FALSE:
            return _DEAD
        logic, text = self._logic, _expression(word, rest)
        refused = formulas.spell_all(conditional.refused)
        before = Branch(refused, conditional.line, conditional.branches - 1, conditional.rest)
        formula = self._evaluate(text, logic.within(conditional.outer, before))
        if formula == FALSE:
            return _DEAD
        if formula == conditional.rest:
            branch = before
        else:
            branch = before._replace(
                text=formulas.spell_all([*conditional.refused, unmask(text)]), formula=formula
            )
            conditional.refused.append(formulas.spell_negation(unmask(text)))
        if len(conditional.refused) > MAX_BRANCHES:
            raise CodeError(
                f"this conditional has more than the limit of {MAX_BRANCHES} open branches",
                "Settle some of their names with --define or --undefine.",
            )
        conditional.rest = logic.both(conditional.rest, logic.negation(formula))
        return logic.within(conditional.outer, branch)

    def _evaluate(self, text: str, context: Context) -> formulas.Formula:
        key = text, context.formula
        if key not in self._evaluated:
            self._evaluated[key] = expressions.evaluate(text, context, self.macros, self._logic)
        return self._evaluated[key]


class LiveCode:
    """All of a file that may be compiled, after one pass over it.

    Attributes:
        code: The file.
        macros: All that it defines.
        spans: Its live parts, in order.
        text: `Code.text` with dead branches blank, and directives too unless they are asked for.
    """

    def __init__(self, preprocessor: Preprocessor, *, directives: bool = False) -> None:
        self.code, self.macros = preprocessor.code, preprocessor.macros
        self.spans = list(preprocessor.spans())
        self._starts = [span.start for span in self.spans]
        self.text = _text_of(self.code, [s for s in self.spans if directives or not s.directive])

    def span_at(self, offset: int) -> Stretch:
        """Returns the part that a live offset is in."""
        return self.spans[bisect.bisect_right(self._starts, offset) - 1]

    def code_between(self, start: int, end: int) -> Iterator[Stretch]:
        """Yields the parts that are no directives, cut to some offsets."""
        first = bisect.bisect_right(self._starts, start) - 1
        for span in self.spans[first : bisect.bisect_left(self._starts, end)]:
            if not span.directive:
                yield Stretch(max(start, span.start), min(end, span.end), span.context)

    def expand(self, text: str, offset: int) -> list[Variant]:
        """Expands a text with the macros that are in force at an offset."""
        self.macros.offset = offset
        return self.macros.expand(text, self.span_at(offset).context)


def _text_of(code: Code, spans: list[Stretch], start: int = 0) -> str:
    """Returns the text from `start` to the end of the spans, blank where they leave gaps."""
    pieces: list[str] = []
    for span in spans:
        pieces += " " * (span.start - start), code.text[span.start : span.end]
        start = span.end
    return "".join(pieces)


def directives_in(text: str) -> Iterator[re.Match[str]]:
    """Yields each directive. Its groups are its word and the rest of its line."""
    end = 0
    # `find` is many times faster than a search by `re`.
    while (start := text.find("#", end)) >= 0 and (found := _DIRECTIVE.match(text, start)):
        end = found.end()
        if not text[text.rfind("\n", 0, start) + 1 : start].strip():
            yield found


def include_guard(text: str, directives: list[re.Match[str]]) -> list[str]:
    """Returns the name, if any, that guards all from the first conditional to the file's end."""
    depth, guard = 0, None
    for directive in directives:
        word = directive[1]
        if word in _OPENERS and not depth:
            guard = _GUARD.match(text, directive.start())
        depth += (word in _OPENERS) - (word == "endif")
        if word in _ALTERNATIVES and depth == 1:
            break
        if word == "endif" and not depth:
            return [guard[1]] if guard and not text[directive.end() :].strip() else []
    return []


def _expression(word: str, rest: str) -> str:
    if word == "else":
        return "1"
    if word.endswith("def"):
        return f"{'!' if word.endswith('ndef') else ''}defined({_name(word, rest)})"
    return " ".join(rest.split())


def _name(word: str, rest: str) -> str:
    name = _NAME.match(rest)
    if not name:
        raise CodeError(f"this #{word} names no macro", "Add the name.")
    return name[1]
