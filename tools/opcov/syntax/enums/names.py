"""Chooses among the enums of one name, in a file and across files."""

import itertools
import json
import re
import unicodedata
from collections.abc import Collection, Sequence
from typing import NamedTuple

from absl import logging

from opcov.model.errors import InputError, choose_among, excerpt
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Deferred, Facts
from opcov.proto.report_pb2 import Settings

_LISTED = 20


class Member(NamedTuple):
    """A member. Its `value` is the text after its `=`, if it has one."""

    line: int
    name: str
    value: str | None


class Enum(NamedTuple):
    """An enum that was read.

    Attributes:
        path: The names of what holds it, and then its own.
        line: Where it starts.
        members: Its members, in order.
    """

    path: tuple[str, ...]
    line: int
    members: list[Member]


def parts(name: str) -> tuple[str, ...]:
    """Splits a qualified name. One that starts at the outermost scope has an empty first part."""
    return tuple(part.strip() for part in re.split(r"::|\.", name))


def fits(path: Sequence[str], name: str) -> bool:
    """Tells whether a name is the end of a path."""
    wanted = parts(unicodedata.normalize("NFC", name))
    return wanted == tuple(unicodedata.normalize("NFC", p) for p in ("", *path)[-len(wanted) :])


def no_such(source: Source, what: str, name: str, there: Collection[str]) -> InputError:
    """Returns the error for a file that has only other enums."""
    listed = (
        choose_among(name, sorted(there), _LISTED) if there else "Give the file that has its body."
    )
    return source.error(0, f"the file defines no {what} {excerpt(name)}", listed)


def several(source: Source, name: str, first: Enum, second: Enum) -> InputError:
    """Returns the error for two enums of one file that a name fits."""
    return source.error(
        second.line,
        f"{name} is defined here and on line {first.line}",
        _choose(first.path, second.path) or "Put one under an #if, or use a `pattern`.",
    )


def _choose(*paths: Sequence[str]) -> str:
    names = dict.fromkeys("::" + "::".join(path) for path in paths)
    return f"Say which one: `{'` or `'.join(names)}`." if len(names) > 1 else ""


class _Sighting(NamedTuple):
    """An enum, after what it was asked for as."""

    asked: list[str]
    file: str
    line: int
    path: list[str]
    members: list[str]
    searched: bool


def sighting(source: Source, name: str, domain: str, enum: Enum) -> Deferred:
    """Returns what `link` needs to know of an enum."""
    members = sorted({member.name for member in enum.members})
    asked = [source.label, name, domain]
    seen = _Sighting(asked, source.name, enum.line, list(enum.path), members, source.searched)
    return Deferred(linker="enum", data=json.dumps(seen).encode())


def link(_facts: Facts, data: Sequence[bytes], _settings: Settings) -> None:
    """Refuses to merge the different enums of several files, unless the user can only mean that."""
    for first, second in itertools.pairwise(sorted(_Sighting(*json.loads(each)) for each in data)):
        if first.asked != second.asked or first.members == second.members:
            continue
        place = f"{second.file}:{second.line}"
        problem = (
            f"{second.asked[1]} is defined here and, with other members, at "
            f"{first.file}:{first.line}"
        )
        choice = _choose(first.path, second.path)
        if choice or first.searched or second.searched:
            raise InputError(place, problem, choice or "Exclude one of the files.")
        logging.warning("%s", InputError(place, problem, "The members of both count as ops."))
