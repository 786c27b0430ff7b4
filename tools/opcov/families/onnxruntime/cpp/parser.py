"""Parses the plain C++ in which tables are built. All other code becomes `Unreadable`."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from opcov.families.onnxruntime.cpp import nodes
from opcov.families.onnxruntime.cpp.nodes import (
    Declaration,
    Expression,
    Literal,
    Name,
    Statement,
    Unreadable,
)
from opcov.families.onnxruntime.units import LINE
from opcov.plugin.c import unmask

_Node = TypeVar("_Node")

_TOKEN = re.compile(rf"""\w*["'][^\x00-\x7f]*|{LINE}?\w+|::|->|&&|\|\||[=!<]=|>=(?!\s*\{{)|\S""")
_NUMBER = re.compile(r"([0-9]{1,18})[uUlL]*")
_PAIRS = {"(": ")", "[": "]", "{": "}"}
_LITERALS = {"true": 1, "false": 0, "nullptr": None, "nullopt": None}
_QUALIFIERS = frozenset("const constexpr static inline extern typename class struct".split())
_KEYWORDS = frozenset("if else for while do switch return break continue goto try new".split())
_LEVELS = ("=", "?", "||", "&&", "|", "&", "== !=", "< > <= >=", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_NOT_IN_TEMPLATES = frozenset((";", "{", "}", ")", "]", "&&", "||", "?", "=", "."))
_TEMPLATE_REACH = 1000
_NOTHING = nodes.Block(())


class _UnreadableError(Exception):
    pass


@functools.lru_cache(maxsize=2**13)
def expression(text: str) -> Expression:
    """Parses one expression or type."""
    parser = _Parser(text)
    return parser.whole(parser.expression, 0, parser.size)


@functools.lru_cache(maxsize=2**10)
def statements(text: str) -> Statement:
    """Parses any number of statements."""
    parser = _Parser(text)
    return parser.block(0, parser.size)


@functools.lru_cache(maxsize=2**10)
def parameters(text: str) -> list[Declaration]:
    """Parses what is between a function's parentheses."""
    parser = _Parser(text)
    return parser.parameters(0, parser.size)


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens: list[str] = _TOKEN.findall(text)
        self._lines: list[int] = []
        if LINE in text:
            self._take_out_lines()
        self.size = len(self._tokens)
        self._at, self._end = 0, self.size
        self._closing: dict[int, int] = {}
        opened: list[int] = []
        for index, token in enumerate(self._tokens):
            if token in _PAIRS:
                opened.append(index)
            elif opened and token == _PAIRS[self._tokens[opened[-1]]]:
                self._closing[opened.pop()] = index

    def whole(self, read: Callable[[], _Node], start: int, end: int) -> _Node | Unreadable:
        """Reads all the tokens from `start` to `end` as one thing."""
        saved = self._at, self._end
        self._at, self._end = start, end
        try:
            node = read()
            if self._at == end:
                return node
        except _UnreadableError:
            pass
        finally:
            self._at, self._end = saved
        return Unreadable(self._tokens[start:end])

    def block(self, start: int, end: int) -> Statement:
        found = []
        while start < end:
            stop = self._statement_end(start, end)
            found.append(self._statement_at(start, stop))
            start = stop
        return nodes.Block(found)

    def parameters(self, start: int, end: int) -> list[Declaration]:
        found = (self.whole(self._declaration, *each) for each in self._commas(start, end))
        unnamed = Declaration(Name("", ""), "", False, None)
        return [each if isinstance(each, Declaration) else unnamed for each in found]

    def expression(self, level: int = 0) -> Expression:
        left = self._operand()
        while _PRECEDENCE.get(sign := self._peek(), -1) >= level:
            self._at += 1
            if sign == "?":
                yes = self.expression()
                self._expect(":")
                left = nodes.Operation(sign, (left, yes, self.expression()))
            else:
                left = nodes.Operation(sign, (left, self.expression(_PRECEDENCE[sign] + 1)))
        return left

    def _take_out_lines(self) -> None:
        tokens, line = [], 0
        for token in self._tokens:
            if token[0] == LINE and _NUMBER.fullmatch(token, 1):
                line = int(token[1:])
            else:
                tokens.append(token)
                self._lines.append(line)
        self._tokens = tokens

    def _peek(self, ahead: int = 0) -> str:
        return self._tokens[self._at + ahead] if self._at + ahead < self._end else ""

    def _accept(self, token: str) -> bool:
        if self._peek() != token:
            return False
        self._at += 1
        return True

    def _expect(self, token: str) -> None:
        if not self._accept(token):
            raise _UnreadableError

    def _group(self) -> tuple[int, int]:
        """Passes over a pair of brackets, and returns what is between them."""
        start, end = self._at + 1, self._closing.get(self._at, self._end)
        if end >= self._end:
            raise _UnreadableError
        self._at = end + 1
        return start, end

    def _template_end(self, opening: int, end: int) -> int:
        """Returns where the `>` of a `<` is, or zero if that is a comparison."""
        at, depth, end = opening, 0, min(end, opening + _TEMPLATE_REACH)
        while at < end and (token := self._tokens[at]) not in _NOT_IN_TEMPLATES:
            depth += (token == "<") - (token == ">")
            if not depth:
                return at
            at = self._closing.get(at, at) + 1
        return 0

    def _commas(self, start: int, end: int) -> list[tuple[int, int]]:
        parts, at, tokens = [], start, self._tokens
        while at < end:
            if tokens[at] == ",":
                parts.append((start, at))
                start = at + 1
            elif tokens[at] == "<":
                at = self._template_end(at, end) or at
            at = self._closing.get(at, at) + 1
        return [part for part in (*parts, (start, end)) if part[0] < part[1]]

    def _listed(self, start: int, end: int) -> list[Expression]:
        return [self.whole(self.expression, *each) for each in self._commas(start, end)]

    def _name(self) -> Name:
        while self._peek() in _QUALIFIERS:
            self._at += 1
        self._accept("::")
        scope = ""
        while True:
            word = self._peek()
            if not word.isidentifier() or word in _KEYWORDS:
                raise _UnreadableError
            self._at += 1
            templates: list[Expression] = []
            if self._peek() == "<" and (end := self._template_end(self._at, self._end)):
                templates, self._at = self._listed(self._at + 1, end), end + 1
            if not self._accept("::"):
                return Name(scope, word, templates)
            scope = word

    def _operand(self) -> Expression:
        token = self._peek()
        if token in ("*", "&"):
            self._at += 1
            return self._operand()
        if token in ("!", "-"):
            self._at += 1
            return nodes.Operation(token, (self._operand(),))
        node = self._primary()
        while True:
            token = self._peek()
            if token == "(":
                node = nodes.Call(node, self._listed(*self._group()))
            elif token in (".", "->"):
                self._at += 1
                node = nodes.MemberAccess(node, self._name().word)
            elif token == "{" and isinstance(node, Name):
                node = nodes.Braces(self._listed(*self._group()))
            else:
                return node

    def _primary(self) -> Expression:
        token = self._peek()
        if token == "(":
            inner = self.whole(self.expression, *self._group())
            is_cast = isinstance(inner, Name) and self._peek().isidentifier()
            return self._operand() if is_cast else inner
        if token == "{":
            return nodes.Braces(self._listed(*self._group()))
        if token == "[":
            return self._lambda()
        if '"' in token:
            pieces = []
            while '"' in (token := self._peek()):
                pieces.append(unmask(token.partition('"')[2])[:-1])
                self._at += 1
            return Literal("".join(pieces))
        if number := _NUMBER.fullmatch(token):
            self._at += 1
            return Literal(int(number[1]))
        name = self._name()
        return Literal(_LITERALS[name.word]) if name.word in _LITERALS else name

    def _lambda(self) -> Expression:
        self._group()
        listed = self.parameters(*self._group()) if self._peek() == "(" else []
        while self._peek() not in ("{", ""):
            self._at += 1
        return nodes.Lambda(listed, functools.cache(functools.partial(self.block, *self._group())))

    def _declaration(self) -> Declaration:
        type_, shared = self._name(), False
        while (token := self._peek()) in ("const", "*", "&", "&&"):
            shared |= token != "const"
            self._at += 1
        word = token if token.isidentifier() and self._accept(token) else ""
        if self._peek() == "[":
            self._group()
        value: Expression | None = None
        if self._accept("=") or self._peek() == "{":
            value = self.whole(self.expression, self._at, self._end)
            self._at = self._end
        elif self._peek() == "(":
            value = nodes.Call(type_, self._listed(*self._group()))
        return Declaration(type_, word, shared, value)

    def _statement_end(self, at: int, end: int) -> int:
        tokens = self._tokens
        while at < end and tokens[at] in ("if", "for", "while", "switch"):
            is_if = tokens[at] == "if"
            at += 2 if tokens[at + 1 : at + 2] == ["constexpr"] else 1
            at = self._statement_end(self._closing.get(at, end) + 1, end)
            if not (is_if and at < end and tokens[at] == "else"):
                return at
            at += 1
        if at < end and tokens[at] == "{":
            return min(end, self._closing.get(at, end) + 1)
        while at < end and tokens[at] != ";":
            at = self._closing.get(at, at) + 1
        return min(end, at + 1)

    def _statement_at(self, start: int, end: int) -> Statement:
        statement = self.whole(self._statement, start, end)
        return nodes.Located(statement, self._lines[start]) if self._lines else statement

    def _rest(self, end: int) -> Statement:
        if self._at >= end:
            raise _UnreadableError
        statement, self._at = self._statement_at(self._at, end), end
        return statement

    def _statement(self) -> Statement:
        start, end = self._at, self._end
        if self._peek() == "{":
            return self.block(*self._group())
        if self._accept("if"):
            self._accept("constexpr")
            first, last = self._group()
            test = self.whole(self.expression, first, last)
            then = self._rest(self._statement_end(self._at, end))
            otherwise = self._rest(end) if self._accept("else") else _NOTHING
            return nodes.If(test, spell(self._tokens[first:last]), then, otherwise)
        if self._accept("for"):
            return self._loop(Unreadable(self._tokens[start:end]))
        self._at = end
        last = end - 1 if self._tokens[end - 1] == ";" else end
        if self._tokens[start] == "return":
            return nodes.Return(self.whole(self.expression, start + 1, last))
        declared = self.whole(self._declaration, start, last)
        if isinstance(declared, Declaration) and declared.word:
            return declared
        return self.whole(self.expression, start, last)

    def _loop(self, whole: Unreadable) -> Statement:
        first, last = self._group()
        head = self._tokens[first:last]
        if ":" not in head or ";" in head:
            raise _UnreadableError
        colon = first + head.index(":")
        variable = self.whole(self._declaration, first, colon)
        if not isinstance(variable, Declaration):
            raise _UnreadableError
        items = self.whole(self.expression, colon + 1, last)
        return nodes.ForEach(variable, items, self._rest(self._end), whole)


def spell(tokens: Sequence[str]) -> str:
    """Joins tokens, with a space only between words and round operators."""
    text = " ".join(tokens)
    return unmask(re.sub(r" ?(::|->|[.(]) ?| (?=[),])|(?<=!) ", r"\1", text))
