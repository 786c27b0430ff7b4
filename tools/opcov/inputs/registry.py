"""The formats that there are: those of the families, and those of the user's plug-ins."""

import functools
import importlib
import types
from collections.abc import Iterator, Sequence
from typing import Any

from opcov.families import FAMILIES
from opcov.inputs.roles import ROLES, Role
from opcov.model.errors import InputError, choose_among, excerpt
from opcov.model.formats import Format, Unsupported, lazy
from opcov.model.options import Option

_KINDS = list(dict.fromkeys(role.kind for role in ROLES.values()))
_FACTS = Format("binary", ["facts"], [".pb", "*"], lazy("opcov.inputs.stored"))


class Registry:
    """What the families and some plug-ins state. A plug-in's formats come first.

    Attributes:
        formats: Every format.
        foreign: Those of the plug-ins.
        presets: What is known for each option, by the option's name.
    """

    def __init__(self, plugins: Sequence[types.ModuleType] = ()) -> None:
        families = [importlib.import_module(f"opcov.families.{name}") for name in FAMILIES]
        self._modules = [*plugins, *families]
        self.formats: list[Format] = [*self.stated("FORMATS", families), _FACTS]
        self.foreign: set[Format] = set()
        for plugin in reversed(plugins):
            for format_ in reversed(plugin.FORMATS):
                self._check(plugin, format_)
                self.formats.insert(0, format_)
                self.foreign.add(format_)
        self.presets: dict[str, dict[str, Any]] = {}
        for module in reversed(self._modules):
            for option, known in getattr(module, "PRESETS", {}).items():
                self.presets.setdefault(option, {}).update(known)

    def stated(self, name: str, modules: Sequence[types.ModuleType] | None = None) -> Iterator[Any]:
        """Yields what the modules list under a name, such as `CONVENTIONS`."""
        for module in self._modules if modules is None else modules:
            yield from getattr(module, name, ())

    def named(self, name: str) -> dict[str, Any]:
        """Returns what the modules have in a dict of this name, such as `LINKERS`."""
        dicts = (getattr(module, name, {}) for module in reversed(self._modules))
        return {key: value for each in dicts for key, value in each.items()}

    def formats_of(self, kind: str) -> list[Format]:
        """Returns the formats that have a role."""
        return [format_ for format_ in self.formats if kind in format_.roles]

    def unsupported(self, kind: str) -> list[Unsupported]:
        """Returns the kinds of file that users give in a role, and that no format reads."""
        return [each for each in self.stated("UNSUPPORTED") if kind in each.roles]

    def options_of(self, role: Role) -> dict[str, Option[Any]]:
        """Returns all that an input in a role can take, by name."""
        own = (each for format_ in reversed(self.formats_of(role.kind)) for each in format_.options)
        found: dict[str, Option[Any]] = {}
        for option in (*role.options, *own):
            found.setdefault(option.name, option)
        return found

    def _check(self, plugin: types.ModuleType, format_: Format) -> None:
        def refuse(problem: str, remedy: str) -> InputError:
            return InputError(
                plugin.__file__ or plugin.__name__,
                f"the format {excerpt(format_.name)} {problem}",
                remedy,
            )

        for field in ("roles", "suffixes"):
            if isinstance(getattr(format_, field), str):
                raise refuse(f"has a string for its {field}", "Give a list of strings.")
        for suffix in format_.suffixes:
            if suffix != "*" and (not suffix.startswith(".") or suffix != suffix.lower()):
                raise refuse(f"has the suffix {excerpt(suffix)}", "Write it like `.ops`.")
        if format_.when and format_.when not in format_.options:
            raise refuse("has a `when` that is not one of its options", "List it in `options` too.")
        for kind in format_.roles or [""]:
            if kind not in _KINDS:
                raise refuse(f"has the unknown role {excerpt(kind)}", choose_among(kind, _KINDS))
            if any(other.name == format_.name for other in self.formats_of(kind)):
                raise refuse(f"is not the only one of that name for {kind}", "Rename it.")
            taken = self.options_of(next(role for role in ROLES.values() if role.kind == kind))
            for option in format_.options:
                if type(taken.get(option.name, option).default) is not type(option.default):
                    raise refuse(
                        f"has an option {option.name}, which others take as another kind of value",
                        "Rename the option.",
                    )


@functools.cache
def built_in() -> Registry:
    """Returns the registry of the families alone."""
    return Registry()
