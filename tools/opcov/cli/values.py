"""Parsers for the values of flags. Each is an argparse `type`."""

import argparse
import os
import pathlib
import re

from opcov.model.options import check_regex
from opcov.model.reports import FINDING_KINDS, LEFTOVER
from opcov.model.versions import parse_version
from opcov.proto.report_pb2 import State

# Starts a path that Bazel gave with $(rlocationpath ...).
RUNFILES = "runfiles:"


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


def pair(text: str) -> tuple[str, str]:
    """Reads `NAME=VALUE`."""
    name, _, value = text.partition("=")
    if not (name and value):
        raise argparse.ArgumentTypeError(f"{text!r} needs a name and a value, joined by =")
    return name, value


def regex(text: str) -> str:
    """Checks a regular expression."""
    try:
        check_regex(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    return text


def opset(text: str) -> tuple[str, int]:
    """Reads `[DOMAIN=]NUMBER`."""
    domain, _, number = text.rpartition("=")
    try:
        version = parse_version(number)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error
    if not version:
        raise argparse.ArgumentTypeError("opsets start at 1")
    return domain, version


def mark(text: str) -> tuple[str, str]:
    """Reads `STATE=MARKUP`."""
    state, markup = pair(text)
    states = [*map(str.lower, State.keys()), "composite"]
    if state not in states:
        raise argparse.ArgumentTypeError(f"the states are: {', '.join(states)}")
    return state, markup


def kinds(text: str) -> list[str]:
    """Reads the kinds of finding to fail on. `all` is every kind but the leftovers."""
    listed, known = text.lower().replace(",", " ").split(), (*FINDING_KINDS, LEFTOVER)
    if unknown := [kind for kind in listed if kind not in (*known, "all", "none")]:
        raise argparse.ArgumentTypeError(
            f"{unknown[0]!r} is not a kind of finding. The kinds are: {', '.join(known)}"
        )
    return [*listed, *FINDING_KINDS] if "all" in listed else listed


def minimum(text: str) -> tuple[str, str]:
    """Reads `BACKEND=PERCENT`."""
    name, value = pair(text)
    least = value.strip().removesuffix("%")
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,9})?", least) or float(least) > 100:
        raise argparse.ArgumentTypeError(f"{value!r} is not a percentage from 0 to 100")
    return name, least
