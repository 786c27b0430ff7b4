"""Tells which API struct a macro, an accessor or a variable stands for, by its name."""

import re
from collections.abc import Sequence

from opcov.plugin import InputError, excerpt

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_FILLERS = frozenset("api get global instance pointer ptr c g k m p s".split())
_SHORTEST_ABBREVIATION = 4
_CALL = re.compile(r"(?:\w+::)*?((?:api::)?\w+)(?:!?[\[({]?@(\w+):?)?[-!.>()\[\]{}]*")


class ApiNames:
    """The names that stand for one struct: those that the user gave, or else the likely ones.

    The first word of `OrtModelEditorApi` is its library, and the next ones are its part of that
    library. A name is likely if it says that part, as `editor_api` does. One that says no part,
    such as `GetApi` or `ortsys`, stands for a struct that has none, such as `OrtApi`.
    """

    def __init__(self, struct: str, calls: Sequence[str]) -> None:
        self.struct = struct
        self._library, *self._part = _words(struct) or [""]
        self.given = {_parse_call(call) for call in calls}

    def is_telling(self, name: str) -> bool:
        """Tells whether a name is about an API, be it this one or another."""
        marked = any(word.lower().endswith("api") for word in _WORD.findall(name))
        whole = "".join(_words(name)) == self._library + "".join(self._part)
        return marked or (whole and bool(self._library)) or name in self.given

    def is_library(self, name: str) -> bool:
        """Tells whether a name is just that of the struct's library, as `Ort` is."""
        return name.lower() == self._library and name != self.struct

    def is_vague(self, name: str) -> bool:
        """Tells whether a name is about some API, and neither it nor the user says which."""
        return not self.given and self.is_telling(name) and self._library not in _words(name)

    def owns(self, name: str) -> bool:
        """Tells whether a name stands for the struct."""
        if name == self.struct or name in self.given:
            return True
        return not self.given and self.is_telling(name) and self._says_the_part(name)

    def owns_macro(self, name: str, tag: str) -> bool:
        """Tells whether Rust's `name![@tag: ...]`, with or without a tag, calls the struct."""
        if self.given:
            named = name in self.given and (not tag or self._says_the_part(tag))
            return named or f"{name}@{tag}" in self.given
        name = re.sub("sys$", "_api", name)
        if not tag:
            return self.owns(name)
        of_library = self.is_telling(name) and not self._rest(name)
        return (of_library or self.owns(name)) and self._says_the_part(tag)

    def _rest(self, name: str) -> str:
        return "".join(_words(name)).removeprefix(self._library)

    def _says_the_part(self, name: str) -> bool:
        rest = self._rest(name)
        return rest == "".join(self._part) or (
            len(rest) >= _SHORTEST_ABBREVIATION and any(w.startswith(rest) for w in self._part)
        )


def _words(name: str) -> list[str]:
    words = (word.lower() for word in _WORD.findall(name))
    return [word.removesuffix("api") for word in words if word not in _FILLERS]


def _parse_call(text: str) -> str:
    """Reads a name, with or without the punctuation that it has in code."""
    call = _CALL.fullmatch("".join(text.split()))
    if not call:
        raise InputError(
            "--call",
            f"{excerpt(text)} is not the name of a macro, an accessor or a variable",
            "Give one name to each --call, such as trainsys, ortsys@training, GetApi or api.",
        )
    return "@".join(filter(None, call.groups()))
