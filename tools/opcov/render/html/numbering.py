"""Numbers for values, so that the page holds each value once."""

from collections.abc import Hashable
from typing import TypeVar

_Value = TypeVar("_Value", bound=Hashable)


class Numbering(dict[_Value, int]):
    """Gives each new key the next number. Iterating gives the values in that order."""

    def __missing__(self, value: _Value) -> int:
        number = self[value] = len(self)
        return number
