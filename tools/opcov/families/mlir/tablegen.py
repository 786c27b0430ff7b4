"""The classes and records of one TableGen file, with their values left as tokens."""

from typing import NamedTuple

from opcov.families.mlir import loops
from opcov.families.mlir.tokens import Token, read, split
from opcov.plugin import InputError, Source, excerpt

_STATEMENTS = {"class", "def", "defm", "multiclass", "defvar", "foreach"}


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
        within: `multiclass`, or a `foreach` that could not be expanded, if one repeats it.
    """

    keyword: str
    name: str
    line: int
    parameters: dict[str, list[Token]]
    parents: list[Parent]
    fields: dict[str, list[Token]]
    within: str


class TableGenFile:
    """What one file defines. Every branch of an `if` or an `#ifdef` counts.

    Attributes:
        definitions: In their order.
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self.definitions: list[Definition] = []
        self._read(loops.expanded(source, read(source)), "", {})

    def _read(self, tokens: list[Token], within: str, lets: dict[str, list[Token]]) -> None:
        """A statement runs from its keyword to a `;` or a block. A `let ... in` can come first."""
        statement: list[Token] = []
        before: list[Token] = []
        repeated = within
        for token in tokens:
            if token.text in ("foreach", "multiclass") and not statement:
                repeated = repeated or token.text
            elif token.text in _STATEMENTS:
                if statement:
                    raise self._unended(statement)
                statement = [token]
            elif token.text == "{" and not statement:
                self._read(token.inner, repeated, lets | _outer_lets(before))
                before = []
                # The braces may be those of `foreach i = {0-3} in`.
                if not token.inner or not token.inner[0].text.isdigit():
                    repeated = within
            elif statement and token.text in (";", "{"):
                self._define(statement, token.inner, repeated, lets | _outer_lets(before))
                statement, before, repeated = [], [], within
            elif statement:
                statement.append(token)
            else:
                before.append(token)
        if statement:
            raise self._unended(statement)

    def _define(
        self, statement: list[Token], body: list[Token], within: str, lets: dict[str, list[Token]]
    ) -> None:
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
                "".join(each.text.strip('"') for each in head if each.text not in ("<", "#")),
                keyword.line,
                {left[-1].text: right[0] if right else [] for left, *right in parameters if left},
                parents,
                lets | _assignments(split(body, ";")),
                within,
            )
        )

    def _unended(self, statement: list[Token]) -> InputError:
        words = " ".join(each.text for each in statement[:2])
        return self._source.error(
            statement[0].line, f"{excerpt(words)} never ends", "End it with `;` or a body."
        )


def _outer_lets(before: list[Token]) -> dict[str, list[Token]]:
    """Reads each `let a = 1, b = 2 in`."""
    clauses = (split(each, "in")[0] for each in split(before, "let")[1:])
    return _assignments([each for clause in clauses for each in split(clause, ",")])


def _assignments(statements: list[list[Token]]) -> dict[str, list[Token]]:
    sides = (split(each, "=") for each in statements)
    return {left[-1].text: right[0] for left, *right in sides if left and right}
