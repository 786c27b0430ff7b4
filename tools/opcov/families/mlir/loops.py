"""Writes out each `foreach` over literal strings or numbers, once for each of them."""

import re
from collections.abc import Iterable, Iterator, Mapping

from opcov.families.mlir.tokens import Token, split
from opcov.plugin import Source

MAX_TOKENS = 1_000_000

_NUMBERS = re.compile(r"([0-9]{1,6})(?:(?:-|\.\.\.)([0-9]{1,6}))?")
_RANGE = re.compile(r"(?:([0-9]{1,6}),)?([0-9]{1,6})")
_LONGEST_HEAD = 16
_DEEPEST = 8

_Values = Mapping[str, list[Token]]


def expanded(source: Source, tokens: list[Token]) -> list[Token]:
    """Returns statements with their loops written out. Any other loop stays as it is."""
    return list(_Expander(source).statements(tokens, {}))


class _Expander:
    def __init__(self, source: Source) -> None:
        self._source, self._left = source, MAX_TOKENS

    def statements(self, tokens: list[Token], outer: _Values) -> Iterator[Token]:
        """Within a loop, a `defvar` is replaced as the loop's own variable is."""
        values, at = dict(outer), 0
        self._spend(len(values), tokens)
        while at < len(tokens):
            end = _end_of_statement(tokens, at)
            statement, at = tokens[at:end], end
            *head, last = statement
            if values and statement[0].text == "defvar" and len(head) > 3:
                value = self._filled(head[3:], values)
                # Variables that wrap one another could nest without limit.
                values[head[1].text] = (
                    value if _is_shallow(value, _DEEPEST) else [Token("?", 0, [])]
                )
            elif statement[0].text == "foreach" and (loop := self._loop(statement, values)):
                for item in loop[1]:
                    self._spend(1, statement)
                    own = {head[1].text: [Token(item, last.line, [])]}
                    yield from self.statements(loop[0], values | own)
            elif statement[0].text == "let" and last.text == "{" and head[-1].text == "in":
                yield from self._filled(head, values)
                yield last._replace(inner=list(self.statements(last.inner, values)))
            else:
                yield from self._filled(statement, values) if values else statement

    def _loop(
        self, statement: list[Token], values: _Values
    ) -> tuple[list[Token], Iterable[str]] | None:
        """Returns a loop's body and items. With an `if`, not every item may give a record."""
        texts = [token.text for token in statement[:_LONGEST_HEAD]]
        if "in" not in texts[4:-1] or texts[2] != "=":
            return None
        at = texts.index("in", 4)
        body = statement[at + 1].inner if texts[at + 1] == "{" else statement[at + 1 :]
        items = self._items(self._filled(statement[3:at], values))
        if items is None or texts[at + 1] not in ("{", "def") or (items and _has_if(body)):
            return None
        return body, items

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
        if text == ";" or before == "include" or (text == "{" and before != "="):
            return at + 1
    return len(tokens)


def _is_shallow(tokens: list[Token], depth: int) -> bool:
    return not tokens or (depth > 0 and all(_is_shallow(each.inner, depth - 1) for each in tokens))


def _has_if(tokens: list[Token]) -> bool:
    return any(token.text == "if" or _has_if(token.inner) for token in tokens)


def _joined(tokens: list[Token]) -> str:
    return "".join(token.text.strip('"') for token in tokens)
