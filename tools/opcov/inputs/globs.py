"""Globs for paths: `*` and `?` stay within a name, and `**` stands for any folders."""

import fnmatch
import functools
import posixpath
from collections.abc import Sequence


def is_glob(text: str) -> bool:
    """Tells a glob from a plain path."""
    return any(mark in text for mark in "*?[")


def matches(glob: str, path: str, *, at_any_depth: bool = False) -> bool:
    """Tells whether a glob matches a path, or a folder above it."""
    parts = _parts(glob)
    return _progress(("**", *parts) if at_any_depth else parts, path.split("/")) is True


def may_match_below(glob: str, folder: str) -> bool:
    """Tells whether a folder is worth searching for a glob."""
    return _progress(_parts(glob), folder.split("/")) is not False


@functools.cache
def _parts(glob: str) -> tuple[str, ...]:
    return tuple(posixpath.normpath(glob.strip().replace("\\", "/")).strip("/").split("/"))


def _progress(parts: Sequence[str], names: Sequence[str]) -> bool | None:
    """Returns whether the names match, or None if that depends on what follows them."""
    reached = {0}
    for name in (*names, None):
        for at in range(len(parts)):
            if at in reached and parts[at] == "**":
                reached.add(at + 1)
        if len(parts) in reached:
            return True
        if name is not None:
            reached = {
                at if parts[at] == "**" else at + 1
                for at in reached
                if fnmatch.fnmatchcase(name, parts[at])
            }
    return None if reached else False
