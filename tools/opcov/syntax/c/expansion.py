"""The macros in force, and their expansion in every way that open conditions allow."""

import bisect
import collections
import functools
import re
from collections.abc import Iterable, Iterator, KeysView
from typing import NamedTuple

from opcov.syntax.c import formulas
from opcov.syntax.c.formulas import FALSE, TRUE, Context, Formula, Logic
from opcov.syntax.c.lexing import CodeError, arguments_at
from opcov.syntax.c.macros import Macro

MAX_DEPTH = 100
MAX_VARIANTS = 256
# The characters of expansion that a file may ask for: a fixed number, and more for each of its own.
BASE_BUDGET = 8 * 2**20
BUDGET_PER_CHARACTER = 64
_STEP_COST = 64
_FEW_NAMES = 32

# A letter put before a name to keep it from expanding.
PROTECTED = "\u01c2"

_WORD = re.compile(r"\w+")
_OPENING = re.compile(r"\s*\(")


class Variant(NamedTuple):
    """One way in which a text expands.

    Attributes:
        text: The expansion.
        context: When it is this one.
        undefined: A macro that other variants expand, but that the file does not define here.
    """

    text: str
    context: Context
    undefined: str = ""


class _Meaning(NamedTuple):
    """What a name stands for in a context. `stated` is false if nothing here says."""

    macro: Macro | None
    context: Context
    stated: bool = True


class _UndecidedError(Exception):
    """The expansion depends on which of its meanings a name has."""

    def __init__(self, name: str, meanings: list[_Meaning]) -> None:
        super().__init__(name)
        self.name = name
        self.meanings = meanings


class Macros:
    """Every `#define` and `#undef` so far. Each method can raise `CodeError`.

    Attributes:
        offset: The directives up to here are in force. It can be set back once all are known.
    """

    def __init__(self, logic: Logic, file_size: int) -> None:
        self._logic = logic
        self.offset = 0
        # What the directives about each name have made it, and their offsets.
        self._history: dict[str, list[_Meaning]] = {}
        self._offsets: dict[str, list[int]] = {}
        # What each `#pragma push_macro` saved, and when it is compiled.
        self._pushed: dict[str, list[tuple[list[_Meaning], Context]]] = {}
        self._limit = BASE_BUDGET + BUDGET_PER_CHARACTER * file_size
        self._spent = 0

    def names(self) -> KeysView[str]:
        """Returns a live view of the names that may be macros."""
        return self._history.keys()

    def latest(self, name: str) -> Macro | None:
        """Returns what the last directive about a name defined, under whatever condition."""
        return self._history[name][-1].macro if name in self._history else None

    def every(self) -> list[Macro]:
        """Returns all that was ever defined."""
        return [each.macro for own in self._history.values() for each in own if each.macro]

    def leading_to(self, words: Iterable[str]) -> set[str]:
        """Returns some words, and each macro that has one of them in its body, at any remove."""
        users = collections.defaultdict(list)
        for macro in self.every():
            for word in _WORD.findall(macro.body):
                users[word].append(macro.name)
        found, pending = set(), list(words)
        while pending:
            if (word := pending.pop()) not in found:
                found.add(word)
                pending += users[word]
        return found

    def record(self, name: str, macro: Macro | None, context: Context, stated: bool = True) -> None:
        """Defines a name in a context or, given no macro, undefines it."""
        self._history.setdefault(name, []).append(_Meaning(macro, context, stated))
        self._offsets.setdefault(name, []).append(self.offset)

    def push(self, name: str, context: Context) -> None:
        """Saves what a name means in a context, as `#pragma push_macro` does."""
        self._pushed.setdefault(name, []).append((self._meanings(name, context), context))

    def pop(self, name: str, context: Context) -> None:
        """Gives a name what was saved last, wherever both that and this are compiled."""
        logic, stack = self._logic, self._pushed.get(name, [])
        for index in reversed(range(len(stack))):
            meanings, where = stack[index]
            both = logic.both(context.formula, where.formula)
            if both == FALSE:
                continue
            for macro, when, stated in meanings:
                there = logic.within(context, *when.branches)
                if there.formula != FALSE:
                    self.record(name, macro, there, stated)
            if both == where.formula:
                del stack[index]
            else:
                stack[index] = meanings, logic.within(where, self._opposite(context))
            if both == context.formula:
                return
            context = logic.within(context, self._opposite(where))

    def defined(self, name: str, context: Context) -> Formula:
        """Returns when, within a context, a name is defined."""
        logic, formula = self._logic, FALSE
        for meaning in self._meanings(name, context):
            if meaning.macro:
                formula = logic.either(formula, meaning.context.formula)
            elif not meaning.stated:
                outside = logic.both(meaning.context.formula, logic.unknown(f"defined({name})"))
                formula = logic.either(formula, outside)
        return formula

    def expand(self, text: str, context: Context) -> list[Variant]:
        """Expands a text once for each choice among the definitions that it may meet."""
        variants: list[Variant] = []
        pending = [(context, "")]
        while pending:
            context, undefined = pending.pop()
            try:
                expanded = self._expand(context, (), 0, text)
            except _UndecidedError as fork:
                pending += [
                    (meaning.context, undefined if meaning.macro else fork.name)
                    for meaning in fork.meanings
                ]
                _check_variants(len(variants) + len(pending))
            else:
                variants.append(Variant(expanded.replace(PROTECTED, ""), context, undefined))
        return variants

    def _expand(self, context: Context, active: tuple[str, ...], depth: int, text: str) -> str:
        if not self._may_expand(text):
            return text
        if depth > MAX_DEPTH:
            raise CodeError(
                f"macros here nest deeper than the limit of {MAX_DEPTH}", "Use fewer wrappers."
            )
        self._spend(len(text))
        expand_argument = functools.partial(self._expand, context, active, depth + 1)
        pieces, end = [], 0
        for word in _WORD.finditer(text):
            if word[0] not in self._history or word.start() < end:
                continue
            pieces.append(text[end : word.start()])
            name, end = word[0], word.end()
            while name not in active and (macro := self._lookup(name, context)):
                written, end = ("", end) if macro.parameters is None else arguments_at(text, end)
                if written is None:
                    break
                body = self._join(macro.substitute(written, expand_argument))
                body = self._expand(context, (*active, name), depth + 1, body)
                # A body can end in the name of a macro whose arguments follow the call.
                body, name = _split_last_word(body) if _OPENING.match(text, end) else (body, "")
                pieces.append(body)
            pieces.append(PROTECTED + name if name in active else name)
            if _WORD.match(text, end, end + 1):
                pieces.append(" ")
        pieces.append(text[end:])
        return "".join(pieces)

    def _may_expand(self, text: str) -> bool:
        # With few names, looking for each is quicker than splitting the text into words.
        if len(self._history) <= _FEW_NAMES and not any(map(text.__contains__, self._history)):
            return False
        return not self._history.keys().isdisjoint(_WORD.findall(text))

    def _join(self, pieces: Iterator[str]) -> str:
        taken = []
        self._spend(_STEP_COST)
        for piece in pieces:
            self._spend(len(piece) + 1)
            taken.append(piece)
        return "".join(taken)

    def _in_force(self, name: str) -> int:
        """Counts the directives about a name, up to `offset`."""
        return bisect.bisect_right(self._offsets.get(name, ()), self.offset)

    def _lookup(self, name: str, context: Context) -> Macro | None:
        if not (count := self._in_force(name)):
            return None
        latest = self._history[name][count - 1]
        if latest.context.formula in (TRUE, context.formula):
            return latest.macro
        meanings = self._meanings(name, context)
        if any(meaning.macro != meanings[0].macro for meaning in meanings):
            raise _UndecidedError(name, meanings)
        return meanings[0].macro

    def _meanings(self, name: str, context: Context) -> list[_Meaning]:
        """Divides a context by which directive about a name is the last to be compiled."""
        logic, meanings = self._logic, []
        remaining = context.formula
        skipped: list[formulas.Branch] = []
        for index in reversed(range(self._in_force(name))):
            macro, where, stated = self._history[name][index]
            self._spend(_STEP_COST * (1 + len(skipped)))
            if logic.both(remaining, where.formula) == FALSE:
                continue
            meanings.append(
                _Meaning(macro, logic.within(context, *where.branches, *skipped), stated)
            )
            _check_variants(len(meanings))
            remaining = logic.both(remaining, logic.negation(where.formula))
            if remaining == FALSE:
                return meanings
            skipped.insert(0, self._opposite(where))
        return [*meanings, _Meaning(None, logic.within(context, *skipped), stated=False)]

    def _opposite(self, context: Context) -> formulas.Branch:
        """Returns all that is outside a context, as if it were the next branch."""
        text = formulas.spell_all([branch.text for branch in context.branches])
        last = context.branches[-1]
        formula = self._logic.negation(context.formula)
        return formulas.Branch(
            formulas.spell_negation(text), last.conditional, last.number + 1, formula
        )

    def _spend(self, characters: int) -> None:
        self._spent += characters
        if self._spent > self._limit:
            raise CodeError(
                f"macros expand past this file's limit of {self._limit // 2**20} MiB",
                "Look for wrappers that multiply each other, or split the file.",
            )


def _check_variants(count: int) -> None:
    if count > MAX_VARIANTS:
        raise CodeError(
            f"open conditions give the macros here more than the limit of {MAX_VARIANTS} meanings",
            "Settle some of their names with --define or --undefine.",
        )


def _split_last_word(text: str) -> tuple[str, str]:
    text = text.rstrip()
    word = _WORD.match(text[::-1])
    start = len(text) - (word.end() if word else 0)
    return text[:start], text[start:]
