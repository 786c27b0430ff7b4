"""Parsers for the values of flags. Each is an argparse `type`."""

import argparse
import pathlib
import re

from opcov.model.versions import parse_version


def named_path(text: str) -> tuple[str, pathlib.Path]:
    """Reads `[NAME=]PATH`. A file that exists under the whole text is taken as it is."""
    name, equals, path = text.partition("=")
    if not equals or "/" in name or pathlib.Path(text).exists():
        return "", pathlib.Path(text)
    return name, pathlib.Path(path)


def pair(text: str) -> tuple[str, str]:
    """Reads `NAME=VALUE`."""
    name, _, value = text.partition("=")
    if not (name and value):
        raise argparse.ArgumentTypeError(f"{text!r} needs a name and a value, joined by =")
    return name, value


def regex(text: str) -> str:
    """Checks a regular expression."""
    try:
        re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise argparse.ArgumentTypeError(f"{text!r} is not a valid regex: {error}") from error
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
