"""The classes and records of one TableGen file, with their values left as tokens."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from opcov.model.errors import excerpt
from opcov.plugin import InputError, Source

MAX_BYTES = 16 * 2**20
MAX_DEPTH = 100

_TOKEN = re.compile(
    r"""
    (?P<blank> //[^\n]* | \#(?:ifdef|ifndef|define|else|endif)\b[^\n/]* )
    | (?P<comment> /\* )
    | (?P<code> \[\{ )
    | "[^"\\\n]*(?:\\.[^"\\\n]*)*" | [!$]?\w+ | \S
    """,
    re.VERBOSE,
)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_CLOSING = {"<": ">", "(": ")", "[": "]", "{": "}"}
_STATEMENTS = {"class", "def", "defm", "multiclass", "defvar", "foreach"}


class Token(NamedTuple):
    """A word, a literal or a sign. An opening bracket holds all that is inside it."""

    text: str
    line: int
    inner: "list[Token]"


class Parent(NamedTuple):
    """A class that something derives from, with its template arguments."""

    name: str
    arguments: list[list[Token]]


class Definition(NamedTuple):
    """A `class`, a `def`, a `defm` or a `defvar`.

    Attributes:
        keyword: Which of those it is.
        name: It is empty for an anonymous one.
        line: That of the keyword.
        parameters: A class's, each with the tokens of its default.
        parents: What it derives from.
        fields: The value of each `let` in its body, or that of a `defvar`.
        within: `foreach` or `multiclass`, if one of those repeats it.
    """

    keyword: str
    name: str
    line: int
    parameters: dict[str, list[Token]]
    parents: list[Parent]
    fields: dict[str, list[Token]]
    within: str


class File:
    """What one file defines. Every branch of an `if` or an `#ifdef` counts.

    Attributes:
        definitions: In their order.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self.definitions: list[Definition] = []
        if len(source.data()) > MAX_BYTES:
            raise source.error(
                0, "the file is larger than the limit of 16 MiB for TableGen", "Split it."
            )
        self._read(self._nested(self._tokens()), "")

    def _tokens(self) -> Iterator[Token]:
        text, end, line, counted = self._source.text(), 0, 1, 0
        while found := _TOKEN.search(text, end):
            line += text.count("\n", counted, found.start())
            counted, end = found.span()
            if found.lastgroup == "comment":
                end = self._comment_end(text, counted, line)
            elif found.lastgroup == "code":
                if (end := text.find("}]", end) + 2) < 2:
                    raise self._unclosed(line, "[{")
                yield Token("[{}]", line, [])
            elif found[0] == '"':
                raise self._unclosed(line, '"')
            elif not found.lastgroup:
                yield Token(found[0], line, [])

    def _comment_end(self, text: str, start: int, line: int) -> int:
        depth = 0
        for mark in _COMMENT_MARK.finditer(text, start):
            depth += 1 if mark[0] == "/*" else -1
            if not depth:
                return mark.end()
        raise self._unclosed(line, "/*")

    def _nested(self, tokens: Iterator[Token]) -> list[Token]:
        stack = [Token("", 0, [])]
        for token in tokens:
            if token.text == _CLOSING.get(stack[-1].text):
                stack.pop()
            elif token.text in _CLOSING.values():
                opened = f" the {stack[-1].text} of line {stack[-1].line}" * (len(stack) > 1)
                raise self._source.error(
                    token.line,
                    f"this {token.text} does not close{opened or ' anything'}",
                    "Balance the brackets.",
                )
            else:
                stack[-1].inner.append(token)
                if token.text in _CLOSING:
                    stack.append(token)
            if len(stack) > MAX_DEPTH + 1:
                raise self._source.error(
                    token.line, f"brackets nest deeper than the limit of {MAX_DEPTH}", "Use fewer."
                )
        if len(stack) > 1:
            raise self._unclosed(stack[-1].line, stack[-1].text)
        return stack[0].inner

    def _read(self, tokens: list[Token], within: str) -> None:
        """A statement runs from its keyword to a `;` or a block. What comes before it is passed."""
        statement: list[Token] = []
        repeated = within
        for token in tokens:
            if token.text in ("foreach", "multiclass") and not statement:
                repeated = repeated or token.text
            elif token.text in _STATEMENTS:
                if statement:
                    raise self._unended(statement)
                statement = [token]
            elif token.text == "{" and not statement:
                self._read(token.inner, repeated)
                # The braces may be those of `foreach i = {0-3} in`.
                if not token.inner or not token.inner[0].text.isdigit():
                    repeated = within
            elif statement and token.text in (";", "{"):
                self._define(statement, token.inner, repeated)
                statement, repeated = [], within
            elif statement:
                statement.append(token)
        if statement:
            raise self._unended(statement)

    def _define(self, statement: list[Token], body: list[Token], within: str) -> None:
        keyword, *rest = statement
        if keyword.text == "defvar":
            self.definitions += (
                Definition("defvar", name, keyword.line, {}, [], {name: value}, within)
                for name, value in _assignments([rest]).items()
            )
            return
        head, *tails = split(rest, ":")
        listed = [each.inner for each in head if each.text == "<"]
        parameters = (split(each, "=") for inner in listed for each in split(inner, ","))
        parents = [
            Parent(each[0].text, split(each[1].inner, ",") if each[1:] and each[1].inner else [])
            for tail in tails
            for each in split(tail, ",")
            if each
        ]
        self.definitions.append(
            Definition(
                keyword.text,
                "".join(each.text for each in head if each.text != "<"),
                keyword.line,
                {left[-1].text: right[0] if right else [] for left, *right in parameters if left},
                parents,
                _assignments(split(body, ";")),
                within,
            )
        )

    def _unclosed(self, line: int, opening: str) -> InputError:
        return self._source.error(line, f"this {opening} is never closed", "Close it.")

    def _unended(self, statement: list[Token]) -> InputError:
        words = " ".join(each.text for each in statement[:2])
        return self._source.error(
            statement[0].line, f"{excerpt(words)} never ends", "End it with `;` or a body."
        )


def split(tokens: list[Token], separator: str) -> list[list[Token]]:
    """Splits tokens at a sign that is outside all brackets."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text == separator:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _assignments(statements: list[list[Token]]) -> dict[str, list[Token]]:
    sides = (split(each, "=") for each in statements)
    return {left[-1].text: right[0] for left, *right in sides if left and right}
