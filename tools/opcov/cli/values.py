"""The kinds of flag that many commands have, and the parsers of their values."""

import argparse
import os
import pathlib
from collections.abc import Callable
from typing import TypeVar

from opcov.model import settings

_Value = TypeVar("_Value")

# Starts a path that Bazel gave with $(rlocationpath ...).
RUNFILES = "runfiles:"


def add_repeated(
    parser: argparse._ActionsContainer,
    flag: str,
    metavar: str,
    help_: str,
    parse: Callable[[str], object] = str,
) -> None:
    """Adds a flag whose value is a list, with an item for each time that it is given."""
    parser.add_argument(
        flag, action="append", default=[], type=checked(parse), metavar=metavar, help=help_
    )


def add_path(
    parser: argparse._ActionsContainer,
    flag: str,
    metavar: str,
    help_: str,
    *,
    required: bool = False,
) -> None:
    """Adds a flag that names one file or folder."""
    parser.add_argument(flag, type=path, required=required, metavar=metavar, help=help_)


def checked(parse: Callable[[str], _Value]) -> Callable[[str], _Value]:
    """Has argparse show a parser's own message, where it would only say "invalid value"."""

    def flag_type(text: str) -> _Value:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return flag_type


pair = checked(settings.pair)


def path(text: str) -> pathlib.Path:
    """Reads a path, which is looked up in the program's runfiles if it starts with `runfiles:`."""
    if not text.startswith(RUNFILES):
        return pathlib.Path(text)
    # Only gates and `bazel run` need this, and every action would pay for the import.
    import runfiles

    files = runfiles.Create()
    found = files and files.Rlocation(text.removeprefix(RUNFILES), source_repo="")
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is not in the runfiles")
    return pathlib.Path(found)


def named_path(text: str) -> tuple[str, pathlib.Path]:
    """Reads `[NAME=]PATH`. A file that exists under the whole text is taken as it is."""
    name, equals, rest = text.partition("=")
    if not equals or "/" in name or os.path.lexists(text):
        return "", path(text)
    return name, path(rest)
