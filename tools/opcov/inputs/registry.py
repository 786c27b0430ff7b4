"""What the families and the user's plug-ins state, taken together."""

import collections
import functools
import importlib
from collections.abc import Mapping
from typing import Any, cast

from opcov.families import FAMILIES
from opcov.inputs.roles import ROLES, Role
from opcov.model.errors import InputError, choose_among, excerpt
from opcov.model.formats import Format, Unsupported, lazy
from opcov.model.options import Option
from opcov.plugin import Facts, Family, Settings

_KINDS = list(dict.fromkeys(role.kind for role in ROLES.values()))
_FACTS = Format("binary", ["facts"], [".pb", "*"], lazy("opcov.inputs.stored"))


class Registry:
    """Has each attribute of `Family`, for all of them. Where two clash, a plug-in's counts.

    Attributes:
        devices: Those of opcov's own families come first, starting with `cpu` and `cuda`.
    """

    def __init__(self, plugins: Mapping[str, Family] | None = None) -> None:
        """Takes the family of each plug-in, by its file."""
        plugins = plugins or {}
        own: list[Family] = [
            importlib.import_module(f"opcov.families.{name}").FAMILY for name in FAMILIES
        ]
        self.formats = [*(each for family in own for each in family.formats), _FACTS]
        for file, family in reversed(list(plugins.items())):
            for format_ in reversed(family.formats):
                self._check(file, format_)
                self.formats.insert(0, format_)
        every = [*own, *reversed(list(plugins.values()))]
        self._unsupported = [each for f in (*plugins.values(), *own) for each in f.unsupported]
        self.conventions = [each for family in every for each in family.conventions]
        self.devices = tuple(dict.fromkeys(each for family in every for each in family.devices))
        self._linkers = {key: each for f in every for key, each in f.linkers.items()}
        self._finishers = [each for family in every for each in family.finishers]
        self.models = {key: each for f in every for key, each in f.models.items()}
        self.installed = {key: each for f in every for key, each in f.installed.items()}
        self.listings = {key: each for f in every for key, each in f.listings.items()}
        self.dumps = {key: each for f in every for key, each in f.dumps.items()}
        self.probers = {key: each for f in every for key, each in f.probers.items()}
        self.starters = [family.starter for family in (*plugins.values(), *own)]
        self.reducer = [family.reducer for family in every if family.reducer][-1]
        self.presets: dict[str, dict[str, Any]] = {}
        for family in every:
            for option, known in family.presets.items():
                self.presets.setdefault(option, {}).update(cast(Mapping[str, Any], known))

    def formats_of(self, kind: str) -> list[Format]:
        """Returns the formats that have a role."""
        return [format_ for format_ in self.formats if kind in format_.roles]

    def unsupported(self, kind: str) -> list[Unsupported]:
        """Returns the kinds of file that users give in a role, and that no format reads."""
        return [each for each in self._unsupported if kind in each.roles]

    def options_of(self, role: Role) -> dict[str, Option[Any]]:
        """Returns all that an input in a role can take, by name."""
        own = (each for format_ in reversed(self.formats_of(role.kind)) for each in format_.options)
        found: dict[str, Option[Any]] = {}
        for option in (*role.options, *own):
            found.setdefault(option.name, option)
        return found

    def link(self, facts: Facts, settings: Settings) -> None:
        """Has the families finish the facts that depend on several files, each read alone."""
        data = collections.defaultdict(set)
        for each in facts.deferred:
            data[each.linker].add(each.data)
        del facts.deferred[:]
        for name in sorted(data):
            if name not in self._linkers:
                problem = f"some facts need the linker {name}"
                raise InputError("opcov", problem, "Extract them again.")
            self._linkers[name](facts, sorted(data[name]), settings)
        for finish in self._finishers:
            finish(facts, settings)

    def _check(self, file: str, format_: Format) -> None:
        def refuse(problem: str, remedy: str) -> InputError:
            return InputError(file, f"the format {excerpt(format_.name)} {problem}", remedy)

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
