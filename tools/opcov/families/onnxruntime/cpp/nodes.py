"""The expressions and statements that `parser` knows."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Literal(NamedTuple):
    """A number, a string or a truth value. None stands for `nullptr` and `std::nullopt`."""

    value: int | str | None


class Name(NamedTuple):
    """A name or a type, as in `scope::word<templates>`. Only the innermost scope is kept."""

    scope: str
    word: str
    templates: Sequence["Expression"] = ()


class MemberAccess(NamedTuple):
    """`target.word` or `target->word`."""

    target: "Expression"
    word: str


class Call(NamedTuple):
    """`callee(arguments)`."""

    callee: "Expression"
    arguments: Sequence["Expression"]


class Braces(NamedTuple):
    """`{items}`, with or without a type before it."""

    items: Sequence["Expression"]


class Operation(NamedTuple):
    """An operator with its one, two or three operands."""

    sign: str
    operands: Sequence["Expression"]


class Unreadable(NamedTuple):
    """Code of any other form."""

    tokens: Sequence[str]


class Declaration(NamedTuple):
    """A variable or a parameter.

    Attributes:
        type: Its type, less `const`, `*` and `&`.
        word: Its name, which a parameter can lack.
        shared: It is a pointer or a reference.
        value: Its first or default value. For `Type word(arguments)`, a call of the type.
    """

    type: Name
    word: str
    shared: bool
    value: "Expression | None"


class Lambda(NamedTuple):
    """A lambda. Its body is parsed only if it is asked for."""

    parameters: Sequence[Declaration]
    body: Callable[[], "Statement"]


class Return(NamedTuple):
    """`return value;`."""

    value: "Expression"


class Block(NamedTuple):
    """Statements in braces."""

    statements: Sequence["Statement"]


class If(NamedTuple):
    """An `if`. `text` is its test as it is written."""

    test: "Expression"
    text: str
    then: "Statement"
    otherwise: "Statement"


class ForEach(NamedTuple):
    """`for (variable : items) body`. `whole` stands for it if the items are not known."""

    variable: Declaration
    items: "Expression"
    body: "Statement"
    whole: Unreadable


class Located(NamedTuple):
    """A statement, and the line that it starts on, or zero if that is not known."""

    statement: "Statement"
    line: int


Expression = Literal | Name | MemberAccess | Call | Braces | Operation | Lambda | Unreadable
Statement = Expression | Declaration | Return | Block | If | ForEach | Located
