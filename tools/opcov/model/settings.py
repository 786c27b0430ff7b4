"""Reads what a user asks of a report, as a flag or a project file spells it.

Each parser raises `ValueError` with the problem.
"""

import pathlib
import re
from collections.abc import Collection, Iterable

from opcov.model.errors import InputError
from opcov.model.options import check_regex
from opcov.model.reports import FINDING_KINDS, LEFTOVER
from opcov.model.versions import parse_version
from opcov.proto.report_pb2 import State

# The Markdown pages. Each is a module `NAME_page` in `render.markdown`, with a `render(report)`.
LAYOUTS = ("matrix", "marks", "summary", "versions", "records", "suites", "kernels", "api")
# What a minimum can be of. Each is a count in a report's `Backend`.
MEASURES = ("registered", "passing", "verified")
_OTHER_EXTENSIONS = {"": "md", "markdown": "md", "txt": "md", "log": "md", "htm": "html"}


def pair(text: str) -> tuple[str, str]:
    """Reads `NAME=VALUE`."""
    name, _, value = text.partition("=")
    if not (name and value):
        raise ValueError(f"{text!r} needs a name and a value, joined by =")
    return name, value


def axis(text: str) -> tuple[str, str]:
    """Reads `AXIS=VALUE`. Axes are known by their names in lower case."""
    name, value = pair(text)
    return name.strip().lower(), value.strip()


def lenders(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Gathers the backends that each backend builds on, in order, as `Settings` holds them."""
    found: dict[str, list[str]] = {}
    for backend, lender in pairs:
        found.setdefault(backend, []).append(lender)
    return {backend: ", ".join(own) for backend, own in found.items()}


def excluded_rows(text: str) -> tuple[str, str]:
    """Reads `SUITE=REGEX`."""
    suite, pattern = pair(text)
    check_regex(pattern)
    return suite, pattern


def opset(text: str) -> tuple[str, int]:
    """Reads `[DOMAIN=]NUMBER`."""
    domain, _, number = text.rpartition("=")
    if not (version := parse_version(number)):
        raise ValueError("opsets start at 1")
    return domain, version


def mark(text: str) -> tuple[str, str]:
    """Reads `STATE=MARKUP`."""
    state, markup = pair(text)
    states = [*map(str.lower, State.keys()), "composite"]
    if state not in states:
        raise ValueError(f"the states are: {', '.join(states)}")
    return state, markup


def kinds(text: str) -> list[str]:
    """Reads the kinds of finding to fail on. `all` is every kind but the leftovers."""
    listed, known = text.lower().replace(",", " ").split(), (*FINDING_KINDS, LEFTOVER)
    if unknown := [kind for kind in listed if kind not in (*known, "all", "none")]:
        raise ValueError(
            f"{unknown[0]!r} is not a kind of finding. The kinds are: {', '.join(known)}"
        )
    return [*listed, *FINDING_KINDS] if "all" in listed else listed


def minimum(text: str) -> tuple[str, str]:
    """Reads `BACKEND=PERCENT`."""
    name, value = pair(text)
    least = value.strip().removesuffix("%")
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,9})?", least) or float(least) > 100:
        raise ValueError(f"{value!r} is not a percentage from 0 to 100")
    return name, least


def format_of(path: pathlib.Path | None, formats: Collection[str], remedy: str = "") -> str:
    """Returns the one of some formats that a file's extension implies. `md` is any plain text.

    Raises:
        InputError: The extension is that of none of them.
    """
    extension = path.suffix.lstrip(".").lower() if path else ""
    implied = _OTHER_EXTENSIONS.get(extension, extension)
    if implied not in formats:
        known = ", ".join(f".{name}" for name in formats)
        raise InputError(
            str(path),
            f"this command writes no .{extension} files",
            f"Use one of the extensions {known}. {remedy}".strip(),
        )
    return implied
