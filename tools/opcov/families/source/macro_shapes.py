"""A user's description of a registration macro, such as `MY_KERNEL(op, _, start, end)`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from opcov.plugin import InputError, excerpt
from opcov.plugin.c import unmask

_FIELDS = ("op", "domain", "backend", "start", "end", "version", "type", "types")
_REPEATABLE = "type"
# `NO_GPU(op) supported=no` describes a macro that says what a backend lacks.
SUPPORTED = "supported"
_REST = ("...", "types")

_DESCRIPTION = re.compile(r"\s*([\w{}]+)\s*\((.*)\)[\s;]*((?:\w+\s*=\s*[^\s=()]+\s*)*)", re.DOTALL)
_DEFAULT = re.compile(r"(\w+)\s*=\s*(\S+)")
_TOKEN = re.compile(r'"\w+"|(?:\w*\{\w*\})\w*|\w+|\.\.\.|\S')
_BRACED = re.compile(r"(\w*)\{(\w*)\}(\w*)")
_MARK = re.compile(r"->|[()\[\]{}<>,]|\.+")
_SCOPE = r"(?:::\s*)?(?:\w+\s*::\s*)*"
_STRINGS = r'(?:"[\uf000-\uf07f\x80-\uefff]*\s*)+'
_ANY = ".*?"


class _Link(NamedTuple):
    """An argument, or one call in a chain such as `Name(op).Device(backend)`."""

    pattern: re.Pattern[str]
    fields: tuple[str, ...]


class MacroShape(NamedTuple):
    """One way to call a macro.

    Attributes:
        name: The macro's name.
        arguments: The links of each argument.
        takes_rest: The last argument stands for all that are left.
        defaults: The fields that the call itself does not give.
        prefix: What each op's name starts with in a call, or a quote if it is a string.
    """

    name: str
    arguments: tuple[tuple[_Link, ...], ...]
    takes_rest: bool
    defaults: dict[str, str]
    prefix: str

    @classmethod
    def parse(cls, description: str, presets: Iterable[str]) -> "MacroShape":
        """Reads a description, which the user may have meant for one of the presets.

        Raises:
            InputError: It is not one.
        """
        try:
            return cls._parse(description)
        except ValueError as error:
            raise InputError(
                f"--macro {excerpt(description)}",
                str(error),
                f"Write it as in MY_KERNEL(op, _, start, end). The names are {', '.join(_FIELDS)}; "
                f"_ skips an argument, and ... the rest. Presets: {', '.join(sorted(presets))}.",
            ) from error

    @classmethod
    def _parse(cls, description: str) -> "MacroShape":
        match = _DESCRIPTION.fullmatch(description)
        if not match or not _balances(match[2]):
            raise ValueError("this is neither a preset nor a macro with its arguments")
        written = _split(match[2], ",")
        if "..." in written[:-1]:
            raise ValueError("... can only be the last argument")
        arguments = tuple(tuple(map(_link, _split(each, "."))) for each in written)
        defaults = dict(_DEFAULT.findall(match[3]))
        fields = [field for links in arguments for link in links for field in link.fields]
        fields += re.findall(r"\{(\w*)\}", match[1])
        for field in (*fields, *defaults.keys() - {SUPPORTED}):
            if field not in _FIELDS:
                raise ValueError(f"{excerpt(field)} is not a name for an argument")
            if field != _REPEATABLE and fields.count(field) > 1:
                raise ValueError(f"{field} is named twice")
        if defaults.get(SUPPORTED, "no").lower() not in ("no", "false"):
            raise ValueError(f"{SUPPORTED} can only be no")
        if "op" not in fields:
            raise ValueError("no argument is named op")
        prefix = re.search(r'(\w+)\{op\}|(")op"|$', match[2])
        assert prefix
        return cls(
            match[1], arguments, written[-1] in _REST, defaults, prefix[1] or prefix[2] or ""
        )

    @property
    def names(self) -> str:
        """A regex for the macro's name, parts of which can be fields."""
        return re.sub(r"\{(\w+)\}", r"(?P<\1>[A-Za-z0-9]+)", self.name)

    def named(self, name: str) -> "MacroShape":
        """Returns it for one macro whose name fits."""
        found = re.fullmatch(self.names, name)
        return self._replace(
            name=name, defaults=self.defaults | (found.groupdict() if found else {})
        )

    def spread(self, written: str) -> list[str]:
        """Returns a call's arguments once for each op, where they have a list in the op's place."""
        given = _split(written, ",")
        for index, (links, argument) in enumerate(zip(self.arguments, given, strict=False)):
            is_list = (
                links[0].fields == ("op",) and argument.startswith("{") and argument[-1] == "}"
            )
            if is_list and not links[0].pattern.fullmatch(argument):
                ops = filter(None, _split(argument[1:-1], ","))
                return [", ".join([*given[:index], op, *given[index + 1 :]]) for op in ops]
        return [written]

    def match(self, written: str) -> dict[str, str] | None:
        """Returns the fields in what a call has between its parentheses, if it has this shape."""
        given, count = _split(written, ","), len(self.arguments)
        if self.takes_rest and len(given) >= count - 1:
            given[count - 1 :] = [", ".join(given[count - 1 :])]
        if len(given) != count:
            return None
        found: list[tuple[str, str]] = []
        for links, argument in zip(self.arguments, given, strict=True):
            chained = len(links) > 1
            calls = _split(argument, ".") if chained else [argument]
            for link in links:
                matches = [match for call in calls if (match := link.pattern.fullmatch(call))]
                if not matches and not (chained and link.fields == (_REPEATABLE,)):
                    return None
                for match in matches:
                    found += zip(link.fields, map(_value, match.groups()), strict=True)
        return self._completed(found)

    def _completed(self, found: list[tuple[str, str]]) -> dict[str, str]:
        fields = {**self.defaults, **dict(found)}
        slots = [value for field, value in found if field == _REPEATABLE]
        if "type" in fields:
            fields["types"] = f"({', '.join(slots or [fields['type']])})"
        elif "types" in fields:
            fields["types"] = fields["types"].strip("{} ")
        if "version" in fields:
            fields = {"start": fields["version"], "end": fields["version"], **fields}
        return fields


def _link(written: str) -> _Link:
    if not written:
        raise ValueError("an argument is empty")
    if written.isidentifier() and written not in (*_FIELDS, "_") and written.islower():
        raise ValueError(f"{excerpt(written)} is not a name for an argument")
    parts, fields = [], []
    for token in _TOKEN.findall(written):
        if braced := _BRACED.fullmatch(token):
            field, part = braced[2], rf"{_SCOPE}{braced[1]}(\w+){braced[3]}"
        elif token in _FIELDS:
            field, part = token, _field_pattern(token)
        elif token.startswith('"') and token[1:-1] in _FIELDS:
            field, part = token[1:-1], f"({_STRINGS})"
        elif token in ("_", "..."):
            field, part = None, _ANY
        elif token.startswith('"'):
            raise ValueError(f"{token} is not a name for an argument")
        else:
            field, part = None, (_SCOPE if token.isidentifier() else "") + re.escape(token)
        parts.append(part)
        if field is not None:
            fields.append(field)
    return _Link(re.compile(" ?".join(parts), re.DOTALL), tuple(fields))


def _field_pattern(field: str) -> str:
    if field == "backend":
        return rf"({_STRINGS}|\{{[^{{}}]*\}}|\w+(?:::\w+)*(?: ?\| ?\w+(?:::\w+)*)*)"
    if field in ("op", "domain"):
        return rf"({_STRINGS}|\w+(?:::\w+)*)"
    return f"({_ANY})" if field == "types" else "(.+?)"


def _value(captured: str) -> str:
    """Returns an argument as plain text, with strings unquoted and adjacent ones joined."""
    text = unmask(captured.strip())
    return re.sub(r'"\s*"|"', "", text)


def _balances(text: str, opening: str = "([{", closing: str = ")]}") -> bool:
    marks = _MARK.findall(text)
    return sum(mark in opening for mark in marks) == sum(mark in closing for mark in marks)


def _split(text: str, separator: str) -> list[str]:
    """Splits outside brackets, and evens out spaces. `<` and `>` are brackets if they pair up."""
    text = " ".join(text.split())
    steps = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
    if _balances(text, "<", ">"):
        steps |= {"<": 1, ">": -1}
    parts, depth, start = [], 0, 0
    for mark in _MARK.finditer(text):
        depth += steps.get(mark[0], 0)
        if mark[0] == separator and not depth:
            parts.append(text[start : mark.start()].strip())
            start = mark.end()
    return [*parts, text[start:].strip()]
