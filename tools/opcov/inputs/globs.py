"""Globs for paths: `*` and `?` stay within a name, and `**` stands for any folders."""

import fnmatch
import functools
import posixpath
from collections.abc import Iterator, Sequence


def is_glob(text: str) -> bool:
    """Tells a glob from a plain path."""
    return any(mark in text for mark in "*?[")


def matches(glob: str, path: str, *, at_any_depth: bool = False) -> bool:
    """Tells whether a glob matches a path, or a folder above it."""
    parts = ("**", *_parts(glob)) if at_any_depth else _parts(glob)
    return any(len(parts) in reached for reached in _progress(parts, path))


def matches_whole(glob: str, path: str) -> bool:
    """Tells whether a glob matches a path itself."""
    *_, reached = _progress(_parts(glob), path)
    return len(_parts(glob)) in reached


def may_match_below(glob: str, folder: str) -> bool:
    """Tells whether a folder is worth searching for a glob."""
    *_, reached = _progress(_parts(glob), folder)
    return bool(reached - {len(_parts(glob))})


@functools.cache
def _parts(glob: str) -> tuple[str, ...]:
    return tuple(posixpath.normpath(glob.strip().replace("\\", "/")).strip("/").split("/"))


def _progress(parts: Sequence[str], path: str) -> Iterator[set[int]]:
    """Yields how many of a glob's parts can be used up: at first, and after each name of a path."""
    reached = {0}
    for name in (*path.split("/"), ""):
        for at, part in enumerate(parts):
            if at in reached and part == "**":
                reached.add(at + 1)
        yield reached
        reached = {
            at if parts[at] == "**" else at + 1
            for at in reached - {len(parts)}
            if fnmatch.fnmatchcase(name, parts[at])
        }
