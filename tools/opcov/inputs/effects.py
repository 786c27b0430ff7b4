"""Keeps track of what each option of an input came to."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from opcov.inputs.description import Setting
from opcov.inputs.roles import (
    BACKEND,
    BUILTIN,
    EXCLUDE,
    EXCLUDE_OPS,
    NAME_PATTERN,
    RENAME,
    STRIP_PREFIX,
)
from opcov.model.axes import AXIS_KEYS
from opcov.model.options import Option
from opcov.proto.facts_pb2 import OptionUse

# These are of use only if they match something. Each glob of a list counts on its own.
_MATCHING = {
    each.name for each in (EXCLUDE, EXCLUDE_OPS, NAME_PATTERN, STRIP_PREFIX, RENAME, AXIS_KEYS)
}
# These say what the input is, and need no account.
_INHERENT = {BACKEND.name, BUILTIN.name}


class Effects:
    """The options that were given, none of which is taken at first."""

    def __init__(self, settings: Mapping[str, Setting]) -> None:
        self._settings = {name: each for name, each in settings.items() if name not in _INHERENT}
        self._effects = {
            (name, part): OptionUse.NOT_TAKEN
            for name, setting in self._settings.items()
            for part in _parts(name, setting.value)
        }

    def take(self, options: Iterable[Option[Any]]) -> None:
        """Notes that some options apply to a file."""
        names = {option.name for option in options}
        for (name, part), effect in self._effects.items():
            if name in names:
                least = OptionUse.MATCHED_NOTHING if name in _MATCHING else OptionUse.USED
                self._effects[name, part] = max(effect, least)

    def matched(self, option: Option[Any], part: str) -> None:
        """Notes that an option's value, or one of its globs, matched something."""
        self._effects[option.name, part] = OptionUse.USED

    def uses(self) -> Iterator[OptionUse]:
        """Yields what each came to."""
        for (name, part), effect in sorted(self._effects.items()):
            _, scope, spelling = self._settings[name]
            yield OptionUse(scope=scope, option=f"{spelling} {part}".rstrip(), effect=effect)


def _parts(name: str, value: Any) -> Iterable[str]:
    if name not in _MATCHING:
        return [""]
    return [value] if isinstance(value, str) else list(value)
