"""The classes and records of one TableGen file, with their values left as tokens."""

from collections.abc import Iterator
from typing import NamedTuple

from opcov.families.mlir import loops
from opcov.families.mlir.tokens import Token, read, split
from opcov.plugin import Options, Source, excerpt

_STATEMENTS = {"class", "def", "defm", "multiclass", "defvar", "foreach"}
_NAMING_FIELDS = ("name", "opName", "cppNamespace")

_Fields = dict[str, list[Token]]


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
        fields: Each `let`, with its value if that helps to name an op. Or a `defvar`'s value.
        within: The `multiclass`, or the `foreach` or `if` that was not evaluated, round it.
    """

    keyword: str
    name: str
    line: int
    parameters: _Fields
    parents: list[Parent]
    fields: _Fields
    within: str


def definitions_of(source: Source, options: Options) -> list[Definition]:
    """Returns what a file defines, in order."""
    return list(_block(source, loops.expanded(source, read(source, options)), "", {}))


def _block(source: Source, tokens: list[Token], within: str, lets: _Fields) -> Iterator[Definition]:
    """A statement runs from its keyword to a `;` or a block. A `let ... in` can come first."""
    statement: list[Token] = []
    before: list[Token] = []
    repeated = within
    for token in tokens:
        if token.text in ("foreach", "multiclass", "if", "else") and not statement:
            repeated = repeated or token.text
        elif token.text == ";" and not statement:
            before, repeated = [], within
        elif token.text in _STATEMENTS:
            if statement:
                break
            statement = [token]
        elif token.text == "{" and not statement:
            yield from _block(source, token.inner, repeated, lets | _outer_lets(before))
            before = []
            # The braces may be those of `foreach i = {0-3} in`.
            if not token.inner or not token.inner[0].text.isdigit():
                repeated = within
        elif statement and token.text in (";", "{"):
            yield from _define(statement, token.inner, repeated, lets | _outer_lets(before))
            statement, before, repeated = [], [], within
        elif statement:
            statement.append(token)
        else:
            before.append(token)
    if statement:
        words = excerpt(" ".join(each.text for each in statement[:2]))
        raise source.error(statement[0].line, f"{words} never ends", "End it with `;` or a body.")


def _define(
    statement: list[Token], body: list[Token], within: str, lets: _Fields
) -> Iterator[Definition]:
    keyword, *rest = statement
    if keyword.text == "defvar":
        for name, value in _assignments([rest]).items():
            yield Definition("defvar", name, keyword.line, {}, [], {name: value}, within)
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
    fields = lets | _assignments(split(body, ";"))
    yield Definition(
        keyword.text,
        "".join(each.text.strip('"') for each in head if each.text not in ("<", "#")),
        keyword.line,
        {left[-1].text: right[0] if right else [] for left, *right in parameters if left},
        parents,
        {name: value if name in _NAMING_FIELDS else [] for name, value in fields.items()},
        within,
    )


def _outer_lets(before: list[Token]) -> _Fields:
    """Reads each `let a = 1, b = 2 in`."""
    clauses = (split(each, "in")[0] for each in split(before, "let")[1:])
    return _assignments([each for clause in clauses for each in split(clause, ",")])


def _assignments(statements: list[list[Token]]) -> _Fields:
    sides = (split(each, "=") for each in statements)
    return {left[-1].text: right[0] for left, *right in sides if left and right}
