"""What is known at a place in a file about the conditions that the defines leave open."""

import re
from typing import NamedTuple

from opcov.proto.facts_pb2 import Condition
from opcov.syntax.c.lexing import CodeError

MAX_UNKNOWNS = 400
MAX_STEPS = 500_000

# The number of a node in a binary decision diagram. Equivalent formulas have the same number.
Formula = int
FALSE, TRUE = 0, 1


class Branch(NamedTuple):
    """A branch of a conditional, which may or may not be compiled.

    Attributes:
        text: What must hold for it to be compiled.
        conditional: The line of the opening `#if`.
        number: Counts from 0 along `#if`, `#elif`, ..., `#else`.
        formula: The meaning of `text`.
    """

    text: str
    conditional: int
    number: int
    formula: Formula


class Context(NamedTuple):
    """The open branches that a piece of code depends on, and the formula for all of them."""

    branches: tuple[Branch, ...] = ()
    formula: Formula = TRUE


class Logic:
    """Builds the boolean formulas of one file."""

    def __init__(self) -> None:
        self._unknowns: dict[str, int] = {}
        # Each node is an unknown, the formula when that is true, and the one when it is false.
        self._nodes = [(-1, FALSE, FALSE), (-1, TRUE, TRUE)]
        self._numbers: dict[tuple[int, Formula, Formula], Formula] = {}
        self._choices: dict[tuple[Formula, Formula, Formula], Formula] = {}

    def unknown(self, text: str) -> Formula:
        """Returns a formula that can be true or false, whatever all others are."""
        return self._node(self._unknowns.setdefault(text, len(self._unknowns)), TRUE, FALSE)

    def negation(self, formula: Formula) -> Formula:
        """Returns `!formula`."""
        return self.choice(formula, FALSE, TRUE)

    def both(self, left: Formula, right: Formula) -> Formula:
        """Returns `left && right`."""
        return self.choice(left, right, FALSE)

    def either(self, left: Formula, right: Formula) -> Formula:
        """Returns `left || right`."""
        return self.choice(left, TRUE, right)

    def within(self, context: Context, *branches: Branch) -> Context:
        """Narrows a context to these branches, and notes those that it does not already imply."""
        for branch in branches:
            formula = self.both(context.formula, branch.formula)
            if formula != context.formula:
                context = Context((*context.branches, branch), formula)
        return context

    def choice(self, test: Formula, yes: Formula, no: Formula, depth: int = 0) -> Formula:
        """Returns `test ? yes : no`.

        Raises:
            CodeError: The formula is past a limit.
        """
        if test == TRUE or yes == no:
            return yes
        if test == FALSE:
            return no
        key = test, yes, no
        if key not in self._choices:
            if depth > MAX_UNKNOWNS or len(self._choices) > MAX_STEPS:
                raise CodeError(
                    f"the open conditions are past the limit of {MAX_UNKNOWNS} names at one place "
                    f"or {MAX_STEPS:,} steps to compare",
                    "Settle some of their names with --define or --undefine.",
                )
            top = max(self._nodes[formula][0] for formula in key)
            tests, yeses, noes = (self._cases(formula, top) for formula in key)
            self._choices[key] = self._node(
                top,
                self.choice(tests[0], yeses[0], noes[0], depth + 1),
                self.choice(tests[1], yeses[1], noes[1], depth + 1),
            )
        return self._choices[key]

    def _cases(self, formula: Formula, unknown: int) -> tuple[Formula, Formula]:
        top, yes, no = self._nodes[formula]
        return (yes, no) if top == unknown else (formula, formula)

    def _node(self, unknown: int, yes: Formula, no: Formula) -> Formula:
        if yes == no:
            return yes
        node = unknown, yes, no
        if node not in self._numbers:
            self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
        return self._numbers[node]


def conditions(context: Context) -> list[Condition]:
    """Returns the open branches of a context, as a fact keeps them."""
    return [
        Condition(text=branch.text, conditional=branch.conditional, branch=branch.number)
        for branch in context.branches
    ]


def spell_negation(text: str) -> str:
    """Spells the opposite of a condition."""
    simple = re.fullmatch(r"(!?) ?(defined ?\( ?\w+ ?\)|(?:defined )?\w+)", text)
    if not simple:
        return f"!({text})"
    return simple[2] if simple[1] else f"!{text}"


def spell_all(texts: list[str]) -> str:
    """Spells the condition that all of these hold."""
    if len(texts) == 1:
        return texts[0]
    return " && ".join(f"({text})" if _binds_loosely(text) else text for text in texts)


def _binds_loosely(text: str) -> bool:
    depth = 0
    for mark in re.findall(r"[()?]|\|\||\bor\b", text):
        if mark in "()":
            depth += 1 if mark == "(" else -1
        elif not depth:
            return True
    return False
