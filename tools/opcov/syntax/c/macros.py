"""One `#define`: its parameters, and its body with arguments put in their places."""

import dataclasses
import functools
import itertools
import re
from collections.abc import Callable, Iterator

from opcov.model.errors import excerpt
from opcov.syntax.c.lexing import CodeError, arguments_at, mask, split_arguments, unmask

_DEFINITION = re.compile(r"([^\W\d]\w*)(?:\(([^()]*)\)|(?![\w(])) ?(.*)")
_TOKEN = re.compile(r"( ?## ?|# ?\w+|\w+)")
_OPTIONAL = re.compile(r"\b__VA_OPT__ ?(?=\()")

# Plain text, or the number of an argument and its use: "" to expand it, "#" to quote it, "##" to
# paste it as written, and "," to put a comma before it unless it is empty.
_Part = str | tuple[int, str]


@dataclasses.dataclass(frozen=True)
class Macro:
    """A macro. One that is object-like has `None` for its parameters."""

    name: str
    parameters: tuple[str, ...] | None
    variadic: bool
    body: str

    @classmethod
    def parse(cls, text: str) -> "Macro":
        """Reads what follows `#define`.

        Raises:
            CodeError: It is not a definition.
        """
        match = _DEFINITION.fullmatch(" ".join(text.split()))
        if not match:
            raise CodeError(
                f"cannot read the definition {excerpt(unmask(text.strip()))}",
                "Write it as NAME BODY or NAME(PARAMETERS) BODY.",
            )
        name, listed, body = match.groups()
        if listed is None:
            return cls(name, None, False, body)
        names = split_arguments(listed) if listed.strip() else []
        parameters = tuple(each.rstrip(". ") or "__VA_ARGS__" for each in names)
        return cls(name, parameters, listed.rstrip().endswith("..."), body)

    def substitute(self, written: str, expand: Callable[[str], str]) -> Iterator[str]:
        """Yields the pieces of the body, given what a call has between its parentheses.

        Raises:
            CodeError: The call has too many or too few arguments.
        """
        arguments = self._arguments(written)
        has_extra = self.variadic and expand(arguments[-1]).strip()
        for part in self._parts_with_extra if has_extra else self._parts:
            if isinstance(part, str):
                yield part
                continue
            argument, use = arguments[part[0]], part[1]
            if use == "#":
                yield '"' + mask(" ".join(argument.split()) + '"')
            elif use == ",":
                yield f",{argument}" if argument else ""
            else:
                yield argument if use else expand(argument)

    def _arguments(self, written: str) -> list[str]:
        count = len(self.parameters or ())
        arguments = split_arguments(written) if count or written.strip() else []
        if self.variadic and len(arguments) >= count - 1:
            return [*arguments[: count - 1], ", ".join(arguments[count - 1 :])]
        if len(arguments) != count:
            wanted = f"at least {count - 1}" if self.variadic else count
            raise CodeError(
                f"{self.name} takes {wanted} arguments, but is given {len(arguments)}",
                "Make the call agree with the macro's #define.",
            )
        return arguments

    @functools.cached_property
    def _parts(self) -> list[_Part]:
        return self._split(_settle_optional(self.body, keep=False))

    @functools.cached_property
    def _parts_with_extra(self) -> list[_Part]:
        return self._split(_settle_optional(self.body, keep=True))

    def _split(self, body: str) -> list[_Part]:
        numbers = {name: number for number, name in enumerate(self.parameters or ())}
        tokens = ["", "", *filter(None, _TOKEN.split(body)), ""]
        parts: list[_Part] = []
        for at in range(2, len(tokens) - 1):
            token, before, after = tokens[at], tokens[at - 1].strip(), tokens[at + 1].strip()
            number = numbers.get(token.lstrip("# "))
            if number is None:
                parts.append("" if token.strip() == "##" else token)
            elif token.startswith("#"):
                parts.append((number, "#"))
            elif before == "##" and tokens[at - 2].endswith(",") and self._is_extra(number):
                parts[-2:] = tokens[at - 2][:-1], (number, ",")
            else:
                parts.append((number, "##" if "##" in (before, after) else ""))
        return _join_text(parts)

    def _is_extra(self, number: int) -> bool:
        return self.variadic and number == len(self.parameters or ()) - 1


def _settle_optional(body: str, keep: bool) -> str:
    """Replaces each `__VA_OPT__(text)` with its text, or with nothing."""
    pieces, end = [], 0
    while optional := _OPTIONAL.search(body, end):
        pieces.append(body[end : optional.start()])
        text, end = arguments_at(body, optional.end())
        pieces.append(f"{text} " if keep else " ")
    return "".join(pieces) + body[end:]


def _join_text(parts: list[_Part]) -> list[_Part]:
    joined: list[_Part] = []
    for is_text, run in itertools.groupby(parts, lambda part: isinstance(part, str)):
        group = list(run)
        joined.extend(["".join(map(str, group))] if is_text else group)
    return joined
