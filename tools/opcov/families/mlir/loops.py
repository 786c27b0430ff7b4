"""Writes out each `foreach` over strings or numbers, and the branch that each `if` takes."""

import collections
import contextlib
import itertools
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from opcov.families.mlir.tokens import MAX_DEPTH, Token, split
from opcov.plugin import Source

MAX_TOKENS = 1_000_000

_NUMBERS = re.compile(r"([0-9]{1,6})(?:(?:-|\.\.\.)([0-9]{1,6}))?")
_RANGE = re.compile(r"(?:([0-9]{1,6}),)?([0-9]{1,6})")
_LONGEST_HEAD = 16
_DEEPEST = 8
_TRUTHS = {"true": "1", "false": "0"}
_OPERATORS: dict[str, Callable[..., int | str]] = {
    **{f"!{name}": getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")},
    "!not": operator.not_,
    "!and": operator.and_,
    "!or": operator.or_,
    "!tolower": str.lower,
    "!toupper": str.upper,
}

_Values = Mapping[str, list[Token]]


def expanded(source: Source, tokens: list[Token]) -> list[Token]:
    """Returns statements written out. A loop or an `if` that cannot be evaluated stays as it is."""
    return list(_Expander(source).statements(tokens, {}))


class _Expander:
    def __init__(self, source: Source) -> None:
        self._source, self._left = source, MAX_TOKENS
        self._globals: dict[str, list[Token]] = {}

    def statements(self, tokens: list[Token], outer: _Values, depth: int = 0) -> Iterator[Token]:
        """Within a loop or a branch, a `defvar` is replaced as a loop's own variable is."""
        values, at = dict(outer), 0
        known = collections.ChainMap(values, self._globals)
        self._spend(len(values), tokens)
        while at < len(tokens):
            end = _end_of_statement(tokens, at)
            statement, at = tokens[at:end], end
            *head, last = statement
            keyword = statement[0].text if depth < MAX_DEPTH else ""
            if keyword == "defvar" and len(head) > 3:
                value = self._filled(head[3:], known)
                # Variables that wrap one another could nest without limit.
                (values if depth else self._globals)[head[1].text] = (
                    value if _is_shallow(value, _DEEPEST) else [Token("?", 0, [])]
                )
                yield from () if depth else statement
            elif keyword == "foreach" and (loop := self._loop(statement, known)):
                for item in loop[1]:
                    self._spend(1, statement)
                    own = {head[1].text: [Token(item, last.line, [])]}
                    yield from self.statements(loop[0], values | own, depth + 1)
            elif keyword == "if" and (branch := self._branch(statement, known)) is not None:
                yield from self.statements(branch, values, depth + 1)
            elif keyword == "let" and last.text == "{" and head[-1].text == "in":
                yield from self._filled(head, values)
                yield last._replace(inner=list(self.statements(last.inner, values, depth)))
            else:
                yield from self._filled(statement, values) if values else statement

    def _loop(
        self, statement: list[Token], values: _Values
    ) -> tuple[list[Token], Iterable[str]] | None:
        """Returns a loop's body and items."""
        texts = [token.text for token in statement[:_LONGEST_HEAD]]
        if "in" not in texts[4:-1] or texts[2] != "=":
            return None
        at = texts.index("in", 4)
        items = self._items(self._filled(statement[3:at], values))
        return None if items is None else (_body(statement[at + 1 :]), items)

    def _branch(self, statement: list[Token], values: _Values) -> list[Token] | None:
        """Returns the statements that an `if` chooses. An `else` is of the nearest `if`."""
        self._spend(len(statement), statement)
        condition, *_ = split(statement[1:], "then")
        value, rest = _value(self._filled(condition, values)), statement[len(condition) + 2 :]
        if not isinstance(value, int):
            return None
        opened = itertools.accumulate((t.text == "if") - (t.text == "else") for t in rest)
        at = next((at for at, count in enumerate(opened) if count < 0), len(rest))
        return _body(rest[:at] if value else rest[at + 1 :])

    def _items(self, tokens: list[Token]) -> list[str] | None:
        """Numbers are given as strings, which is what pasting makes of them."""
        first, last = tokens[0], tokens[-1]
        if first.text == "!range":
            found = _RANGE.fullmatch(_joined(last.inner)) if len(tokens) == 2 else None
            return self._quoted(int(found[1] or 0), int(found[2]), tokens) if found else None
        is_list = len(tokens) == 1 and first.text in ("[", "{")
        items = []
        for part in filter(None, split(first.inner if is_list else tokens, ",")):
            if len(part) == 1 and part[0].text.startswith('"'):
                items.append(part[0].text)
            elif found := _NUMBERS.fullmatch(_joined(part)):
                start, end = sorted((int(found[1]), int(found[2] or found[1])))
                items += self._quoted(start, end + 1, tokens)
            else:
                return None
        return items

    def _quoted(self, start: int, stop: int, tokens: list[Token]) -> list[str]:
        self._spend(max(stop - start, 0), tokens)
        return [f'"{number}"' for number in range(start, stop)]

    def _filled(self, tokens: list[Token], values: _Values) -> list[Token]:
        """A name that is assigned to, or that follows a dot, is no variable."""
        filled = []
        texts = ["", *(token.text for token in tokens), ""]
        for before, token, after in zip(texts, tokens, texts[2:], strict=False):
            if token.text in values and before != "." and after != "=":
                filled += self._filled(values[token.text], {})
            else:
                filled.append(token._replace(inner=self._filled(token.inner, values)))
        self._spend(len(filled), tokens)
        return filled

    def _spend(self, count: int, tokens: list[Token]) -> None:
        self._left -= count
        if self._left < 0:
            problem = f"the loops make more than the limit of {MAX_TOKENS:,} tokens"
            raise self._source.error(tokens[0].line if tokens else 0, problem, "Split the file.")


def _end_of_statement(tokens: list[Token], start: int) -> int:
    """It ends with `;`, a file to include or a block, unless that is a range, as in `= {0-3}`."""
    for at in range(start, len(tokens)):
        before = tokens[at - 1].text if at > start else ""
        text = tokens[at].text
        if at + 1 < len(tokens) and tokens[at + 1].text == "else":
            continue
        if text == ";" or before == "include" or (text == "{" and before != "="):
            return at + 1
    return len(tokens)


def _is_shallow(tokens: list[Token], depth: int) -> bool:
    return not tokens or (depth > 0 and all(_is_shallow(each.inner, depth - 1) for each in tokens))


def _body(tokens: list[Token]) -> list[Token]:
    return tokens[0].inner if [token.text for token in tokens] == ["{"] else tokens


def _value(tokens: list[Token]) -> int | str | None:
    """Evaluates literals and the usual operators. A loop's numbers are strings of digits."""
    if len(tokens) == 1:
        text = _TRUTHS.get(tokens[0].text, tokens[0].text)
        if re.fullmatch(r"0|[1-9][0-9]{0,17}", bare := text.strip('"')):
            return int(bare)
        return bare if bare != text and "\\" not in text else None
    if len(tokens) == 2 and (function := _OPERATORS.get(tokens[0].text)):
        arguments = list(map(_value, split(tokens[1].inner, ",")))
        with contextlib.suppress(TypeError):
            return None if None in arguments else function(*arguments)
    return None


def _joined(tokens: list[Token]) -> str:
    return "".join(token.text.strip('"') for token in tokens)
