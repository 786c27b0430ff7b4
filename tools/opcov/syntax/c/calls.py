"""Finds the calls of chosen macros in a C file, through the file's own wrappers."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from opcov.syntax.c.expansion import MAX_DEPTH, Macros
from opcov.syntax.c.formulas import Context
from opcov.syntax.c.lexing import Code, CodeError, arguments_at, closings
from opcov.syntax.c.preprocessor import LiveCode, Preprocessor

_WORD = re.compile(r"\w+")
_OPENING = re.compile(r"\s*\(")
_PASTED = re.compile(r"\b(\w+) ?##")
_CALLER = re.compile(r"\b(\w+)\s*\((?:[^();]*,)?\s*\Z")
_CALLER_REACH = 200


class Call(NamedTuple):
    """A use of a macro.

    Attributes:
        name: The macro's name.
        arguments: What is between its parentheses, or None if it is only passed to another macro.
        offset: Where it, or the outermost wrapper around it, is in `Code.text`.
        context: When it is compiled.
        stand_ins: The unknown macros to which a wrapper was passed, as in `FOR_ALL(WRAPPER)`.
            The wrapper was expanded with such a name for each argument.
    """

    name: str
    arguments: str | None
    offset: int
    context: Context
    stand_ins: tuple[str, ...]


class CallFinder:
    """One pass over a file."""

    def __init__(
        self,
        code: Code,
        names: Collection[str],
        defines: Mapping[str, str],
        undefines: Collection[str],
        opaque: Collection[str],
    ) -> None:
        """Looks for `names`. The file's own `#define` of one counts, unless it is in `opaque`."""
        self._code, self._names = code, names
        self._preprocessor = Preprocessor(code, defines, undefines, opaque)
        self._macros = self._preprocessor.macros
        self._leads = _leads(names, LiveCode(Preprocessor(code, defines, undefines, opaque)).macros)

    def calls(self) -> Iterator[Call]:
        """Yields the calls in live code, in order."""
        for span, text in self._preprocessor.regions():
            if not span.directive:
                yield from self._in_region(text, span.start, span.context)

    def _in_region(self, text: str, start: int, context: Context) -> Iterator[Call]:
        end, closed = 0, closings(text, "(", ")")
        for word in _WORD.finditer(text):
            if word.start() < end or not (
                word[0] in self._leads or word[0] in self._macros.names()
            ):
                continue
            place = Call("", None, start + word.start(), context, ())
            with self._code.errors_at(place.offset):
                # Only the arguments of a lead have to be whole.
                opening, end = _OPENING.match(text, word.end()), word.end()
                if opening and (opening.end() in closed or word[0] in self._leads):
                    _, end = arguments_at(text, end)
                term = text[word.start() : end]
                if not self._leads.isdisjoint(_WORD.findall(term)):
                    yield from self._expand(term, _caller(text, word), place)

    def _expand(self, term: str, caller: str, place: Call) -> Iterator[Call]:
        if len(place.stand_ins) > MAX_DEPTH:
            raise CodeError(
                f"wrappers here are passed on more than the limit of {MAX_DEPTH} times",
                "Look for a wrapper that passes itself on.",
            )
        for text, context, _ in self._macros.expand(term, place.context):
            for word in _WORD.finditer(text):
                if word[0] in self._leads:
                    at = place._replace(name=word[0], context=context)
                    yield from self._at_lead(text, word, _caller(text, word) or caller, at)

    def _at_lead(self, text: str, word: re.Match[str], caller: str, place: Call) -> Iterator[Call]:
        """Yields what a lead that is left in expanded text stands for."""
        if _OPENING.match(text, word.end()):
            if word[0] in self._names:
                yield place._replace(arguments=arguments_at(text, word.end())[0])
        elif caller and (wrapper := self._macros.latest(word[0])) and wrapper.parameters:
            use = f"{wrapper.name}({', '.join([caller] * len(wrapper.parameters))})"
            yield from self._expand(use, "", place._replace(stand_ins=(*place.stand_ins, caller)))
        elif caller and word[0] in self._names:
            yield place


def _caller(text: str, word: re.Match[str]) -> str:
    """Returns the name of the call that a word is an argument of, if there is one."""
    found = _CALLER.search(text, max(0, word.start() - _CALLER_REACH), word.start())
    return found[1] if found else ""


def _leads(names: Collection[str], macros: Macros) -> set[str]:
    """Returns the names, and every macro that may expand to one of them or paste one together."""
    every = macros.every()
    starts = {name[:length] for name in names for length in range(1, len(name))}
    starts |= {macro.name[:length] for macro in every for length in range(1, len(macro.name[:80]))}
    pasting = (each.name for each in every if not starts.isdisjoint(_PASTED.findall(each.body)))
    return macros.leading_to([*names, *pasting])
