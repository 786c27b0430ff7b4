"""A flag for each option that the roles and the families state, and the settings that they give."""

import argparse
import contextlib
from collections.abc import Iterable, Sequence
from typing import Any

from opcov.cli import values
from opcov.inputs import roles
from opcov.inputs.description import Setting
from opcov.inputs.registry import Registry, built_in
from opcov.inputs.roles import ROLES, Role
from opcov.model.errors import InputError, choose_among, excerpt
from opcov.model.options import Option

# These are given with the files.
_NO_FLAG = (roles.BACKEND, roles.BUILTIN)


def add_flag(
    group: argparse._ArgumentGroup, option: Option[Any], choices: Sequence[str] = ()
) -> None:
    """Adds the flag of one option."""

    def word(text: str) -> str:
        option.parse([text])
        return text

    help_ = (option.doc[0].lower() + option.doc[1:].rstrip(".")).replace("%", "%%")
    if option.default is True:
        group.add_argument(f"--{option.flag}", action=argparse.BooleanOptionalAction, help=help_)
    elif option.default is False:
        group.add_argument(f"--{option.flag}", action="store_true", default=None, help=help_)
    else:
        group.add_argument(
            f"--{option.flag}",
            action="store" if isinstance(option.default, str | int) else "append",
            type=values.checked(word),
            choices=None if isinstance(option.default, dict) else option.choices or None,
            metavar=option.metavar or None,
            help=f"{help_}: {', '.join(choices)}" if choices else help_,
        )


def add_flags(group: argparse._ArgumentGroup) -> None:
    """Adds the flags that `settings` takes."""
    registry, added = built_in(), {option.flag for option in _NO_FLAG}
    for role in ROLES.values():
        for option in registry.options_of(role).values():
            if option.flag not in added:
                added.add(option.flag)
                formats = registry.formats_of(role.kind) if option.name == "format" else []
                add_flag(group, option, [each.name for each in formats])
    values.add_repeated(
        group,
        "--option",
        "[ROLE.]NAME=VALUE",
        "any option by its name in opcov.toml, a plug-in's too, for all inputs or one role's",
        values.pair,
    )


def is_given(flags: argparse.Namespace, option: Option[Any]) -> bool:
    """Tells whether an option's own flag is on the command line."""
    return getattr(flags, option.flag.replace("-", "_"), None) is not None


def value_of(flags: argparse.Namespace, option: Option[Any]) -> Any:
    """Returns what an option's own flag gives, or else its default."""
    words = getattr(flags, option.flag.replace("-", "_"), None)
    if isinstance(words, bool):
        return words
    return option.parse([words] if isinstance(words, str) else words) if words else option.default


def settings(
    flags: argparse.Namespace, registry: Registry, role: Role, scope: str
) -> dict[str, Setting]:
    """Returns the options that the flags give for a role's inputs."""
    found = {
        name: Setting(value_of(flags, option), scope, f"--{option.flag}")
        for name, option in built_in().options_of(role).items()
        if option not in _NO_FLAG
    }
    options = registry.options_of(role)
    for name, words in _named(flags.option, role, options).items():
        try:
            found[name] = Setting(_parse(options[name], words), scope, name)
        except ValueError as error:
            raise InputError(scope, f"cannot use `{name}`: {error}", options[name].doc) from error
    return {name: each for name, each in found.items() if each.value != options[name].default}


def check_names(flags: argparse.Namespace, registry: Registry, scope: str) -> None:
    """Refuses an `--option` that no role takes."""
    for key, _ in flags.option:
        prefix, _, name = key.rpartition(".")
        meant = [role for role in ROLES.values() if prefix in ("", role.name, role.kind)]
        if not meant:
            raise InputError(scope, f"{excerpt(prefix)} is not a role", choose_among(prefix, ROLES))
        known = sorted({each for role in meant for each in registry.options_of(role)})
        if name not in known:
            raise InputError(scope, f"there is no option {excerpt(key)}", choose_among(name, known))


def _named(
    given: Iterable[tuple[str, str]], role: Role, known: Iterable[str]
) -> dict[str, list[str]]:
    words: dict[str, list[str]] = {}
    for key, word in given:
        prefix, _, name = key.rpartition(".")
        if prefix in ("", role.name, role.kind) and name in known:
            words.setdefault(name, []).append(word)
    return words


def _parse(option: Option[Any], words: list[str]) -> Any:
    """A rule's `options` are strings, so a list or a dict can come as JSON."""
    if not isinstance(option.default, str) and words[0].startswith(('["', '{"')):
        import json

        with contextlib.suppress(json.JSONDecodeError):
            return option.accept(json.loads(words[0]))
    return option.parse(words)
