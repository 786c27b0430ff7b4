"""What a user can say of an input that the input does not say itself."""

import dataclasses
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, TypeVar, cast

from opcov.model.errors import excerpt

_Value = TypeVar("_Value")

_YES, _NO = ("true", "yes", "on", "1"), ("false", "no", "off", "0")


@dataclasses.dataclass(eq=False, repr=False)
class Option(Generic[_Value]):
    """One option: a key of opcov.toml, an attribute of a rule, and a flag.

    Attributes:
        name: The key and the attribute, such as `open_end`.
        doc: What it means, in a sentence or two.
        default: Its value if it is not given, which also tells its kind: a `str`, a `bool`, an
            `int`, a `tuple` of strings, or a `dict` from string to string.
        flag: The flag, less `--`. By default, the name with `-` for `_`.
        metavar: What the help calls a value.
        choices: The values that a string can have, if they are few.
        check: Is given each string, and raises `ValueError` if it is bad.
    """

    name: str
    doc: str
    default: _Value
    flag: str = ""
    metavar: str = ""
    choices: Sequence[str] = ()
    check: Callable[[str], object] | None = None

    def __post_init__(self) -> None:
        self.flag = self.flag or self.name.replace("_", "-")

    def accept(self, value: object) -> _Value:
        """Returns a value as a project file has it. One string stands for a list of it.

        Raises:
            ValueError: It is not of this option's kind, or is not allowed.
        """
        kind: type = type(self.default)
        if kind in (tuple, list):
            value = [value] if isinstance(value, str) else value
            if not isinstance(value, list | tuple):
                raise ValueError("it must be a list of strings")
            if "" in value:
                raise ValueError("one of its strings is empty")
            return cast(_Value, tuple(map(self._string, value)))
        if kind is dict:
            if not isinstance(value, dict):
                raise ValueError('it must be a table, such as {name = "value"}')
            return cast(_Value, {key: self._string(each) for key, each in value.items()})
        if kind is str:
            return cast(_Value, self._string(value))
        if type(value) is not kind:
            raise ValueError(f"it must be {'true or false' if kind is bool else 'a whole number'}")
        return cast(_Value, value)

    def parse(self, words: Sequence[str]) -> _Value:
        """Returns a value as flags spell it, given each use of the flag.

        Raises:
            ValueError: As for `accept`.
        """
        kind: type = type(self.default)
        last = words[-1].strip().lower()
        if kind is dict:
            if not all(all(word.partition("=")) for word in words):
                raise ValueError("it needs a name and a value, joined by =")
            return self.accept(dict(word.partition("=")[::2] for word in words))
        if kind is bool and last in (*_YES, *_NO):
            return self.accept(last in _YES)
        if kind is int and re.fullmatch(r"-?[0-9]{1,18}", last):
            return self.accept(int(last))
        return self.accept(list(words) if kind in (tuple, list) else words[-1])

    def _string(self, value: object) -> str:
        if not isinstance(value, str):
            raise ValueError(f"{excerpt(str(value))} must be a string, in quotes")
        if "\0" in value:
            raise ValueError(f"{excerpt(value)} holds a NUL")
        if self.choices and value and value not in self.choices:
            raise ValueError(f"{excerpt(value)} is not one of: {', '.join(self.choices)}")
        if self.check:
            self.check(value)
        return value


def check_regex(text: str) -> None:
    """Raises `ValueError` unless a text is a regular expression."""
    try:
        re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"{excerpt(text)} is not a valid regex: {error}") from error


class Options:
    """The options of one input. `options[OPTION]` is what the user gave, or else its default.

    Attributes:
        role: What the file was given as, such as `kernels`.
        backend: The backend that the user gave for it, if any.
    """

    def __init__(
        self,
        role: str,
        values: Mapping[str, Any],
        presets: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        self.role = role
        self.backend: str = values.get("backend", "")
        self._values, self._presets = values, presets or {}

    def __getitem__(self, option: Option[_Value]) -> _Value:
        return cast(_Value, self._values.get(option.name, option.default))

    def presets(self, option: Option[Any]) -> Mapping[str, Any]:
        """Returns what the families and the plug-ins know for an option, by name."""
        return self._presets.get(option.name, {})
