"""The value of an `#if` expression, as a formula over what the defines leave open."""

import contextlib
import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from opcov.model.errors import excerpt
from opcov.syntax.c.expansion import PROTECTED, Macros
from opcov.syntax.c.formulas import FALSE, TRUE, Context, Formula, Logic
from opcov.syntax.c.lexing import CodeError, unmask

MAX_TOKENS = 10_000
MAX_DEPTH = 200

_TOKEN = re.compile(r"\d[\w']*|\w*['\"][^\x00-\x7f]*|\w+|&&|\|\||<<|>>|[<>=!]=|\S")
_DEFINED = re.compile(r"\bdefined\b\s*(?:\(\s*)?(?=\w)")
_INTEGER = re.compile(r"(0x[0-9a-f]{1,16}|0b[01]{1,64}|0[0-7]{0,22}|[1-9][0-9]{0,19})[ulz]{0,3}")
_UNSIGNED = re.compile(r"\b\d[\w']{0,80}[uU]")
_SYNONYMS = {
    **{"and": "&&", "or": "||", "not": "!", "not_eq": "!=", "true": "1", "false": "0"},
    **{"bitand": "&", "bitor": "|", "xor": "^", "compl": "~"},
}
_LEVELS = ("?", "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}


def _divide(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "<<": lambda left, right: left << min(right, 64),
    ">>": operator.rshift,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - right * _divide(left, right),
}


class _UnknownNumber(NamedTuple):
    """A number that is not known: a text that identifies it, and when it is not zero."""

    text: str
    truth: Formula


_Value = int | _UnknownNumber


def evaluate(text: str, context: Context, macros: Macros, logic: Logic) -> Formula:
    """Returns when, within a context, an expression is true.

    Raises:
        CodeError: It is not an expression, or is past a limit.
    """
    formula = FALSE
    for variant in macros.expand(_DEFINED.sub(rf"\g<0>{PROTECTED}", text), context):
        truth = _ConditionParser(variant.text, variant.context, macros, logic).truth()
        formula = logic.either(formula, logic.both(variant.context.formula, truth))
    return formula


class _ConditionParser:
    def __init__(self, text: str, context: Context, macros: Macros, logic: Logic) -> None:
        self._text, self._context, self._macros, self._logic = text, context, macros, logic
        self._tokens = [_SYNONYMS.get(token, token) for token in reversed(_TOKEN.findall(text))]
        # Arithmetic that would wrap around is left open.
        self._numbers = range(0 if _UNSIGNED.search(text) else -(2**63), 2**63)

    def truth(self) -> Formula:
        value = self._expression(0, 0)
        self._take("")
        return self._truth(value)

    def _expression(self, level: int, depth: int) -> _Value:
        left = self._operand(depth + 1)
        while _PRECEDENCE.get(sign := self._peek(), -1) >= level:
            self._take()
            if sign == "?":
                yes = self._expression(0, depth + 1)
                self._take(":")
                left = self._select(left, yes, self._expression(0, depth + 1))
            else:
                left = self._apply(sign, left, self._expression(_PRECEDENCE[sign] + 1, depth + 1))
        return left

    def _operand(self, depth: int) -> _Value:
        if depth > MAX_DEPTH or len(self._tokens) > MAX_TOKENS:
            raise CodeError(
                f"the condition is past the limit of {MAX_TOKENS:,} tokens or {MAX_DEPTH} levels",
                "Simplify it.",
            )
        token = self._take()
        if token == "(":
            value = self._expression(0, depth)
            self._take(")")
            return value
        if token == "!":
            return self._boolean(self._logic.negation(self._truth(self._operand(depth + 1))))
        if token in ("+", "-", "~"):
            left, sign = (-1, "^") if token == "~" else (0, token)
            return self._apply(sign, left, self._operand(depth + 1))
        if number := _INTEGER.fullmatch(token.lower().replace("'", "")):
            return int(number[1], 8 if re.match(r"0\d", number[1]) else 0)
        if token.isidentifier():
            return self._name(token)
        if "'" in token:
            return self._unknown(token)
        raise self._error()

    def _name(self, name: str) -> _Value:
        if name == "defined":
            operand = "".join(self._group()[1:-1]) if self._peek() == "(" else self._take()
            if not operand.isidentifier():
                raise self._error()
            return self._boolean(self._macros.defined(operand, self._context))
        if self._peek() == "(":
            return self._unknown(name + " ".join(self._group()))
        defined = self._macros.defined(name, self._context)
        if defined == FALSE:
            return 0
        return _UnknownNumber(name, self._logic.both(defined, self._logic.unknown(name)))

    def _group(self) -> list[str]:
        tokens, depth = [self._take()], 1
        while depth:
            if not self._tokens:
                raise self._error()
            tokens.append(self._take())
            depth += (tokens[-1] == "(") - (tokens[-1] == ")")
        return tokens

    def _apply(self, sign: str, left: _Value, right: _Value) -> _Value:
        if sign in ("&&", "||"):
            join = self._logic.both if sign == "&&" else self._logic.either
            return self._boolean(join(self._truth(left), self._truth(right)))
        if isinstance(left, int) and isinstance(right, int):
            with contextlib.suppress(ZeroDivisionError, ValueError):
                if (result := int(_ARITHMETIC[sign](left, right))) in self._numbers:
                    return result
        return self._unknown(f"({_spell(left)} {sign} {_spell(right)})")

    def _select(self, test: _Value, yes: _Value, no: _Value) -> _Value:
        if isinstance(test, int):
            return yes if test else no
        truth = self._logic.choice(test.truth, self._truth(yes), self._truth(no))
        return _UnknownNumber(f"({test.text} ? {_spell(yes)} : {_spell(no)})", truth)

    def _unknown(self, text: str) -> _UnknownNumber:
        return _UnknownNumber(text, self._logic.unknown(text))

    def _boolean(self, formula: Formula) -> _Value:
        possible = self._logic.both(self._context.formula, formula)
        if possible in (FALSE, self._context.formula):
            return int(possible != FALSE)
        return _UnknownNumber(f"#{formula}", formula)

    def _truth(self, value: _Value) -> Formula:
        if isinstance(value, int):
            return TRUE if value else FALSE
        return value.truth

    def _peek(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _take(self, expected: str | None = None) -> str:
        token = self._tokens.pop() if self._tokens else ""
        if expected not in (None, token):
            raise self._error()
        return token

    def _error(self) -> CodeError:
        return CodeError(
            f"cannot read the condition {excerpt(unmask(self._text))}",
            "Make it an integer expression, and check the values of the macros in it.",
        )


def _spell(value: _Value) -> str:
    return str(value) if isinstance(value, int) else value.text
