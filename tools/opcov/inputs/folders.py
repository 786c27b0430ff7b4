"""The files below a folder."""

import os
import pathlib
from collections.abc import Callable, Iterator

from opcov.model.errors import InputError


def paths_below(
    folder: pathlib.Path, ends: tuple[str, ...], enter: Callable[[str], bool]
) -> Iterator[tuple[pathlib.Path, str]]:
    """Yields the files with any of these endings, in order, and the links that are not followed.

    Args:
        folder: Where to look.
        ends: In lower case.
        enter: Tells whether to look in a folder below it.

    Yields:
        Each path and, unless it is a file, what it is instead.
    """
    pending = _entries(folder)
    while pending:
        entry = pending.pop()
        if entry.is_dir(follow_symlinks=False):
            if enter(entry.path):
                pending += _entries(entry)
        elif entry.is_symlink() and os.path.isdir(entry):
            if not entry.name.startswith("bazel-") and enter(entry.path):
                yield pathlib.Path(entry.path), "a link to a folder"
        elif entry.name.lower().endswith(ends):
            is_file = entry.is_file(follow_symlinks=False) or os.path.isfile(entry)
            yield pathlib.Path(entry.path), "" if is_file else "a broken link or a special file"


def _entries(folder: os.PathLike[str]) -> list[os.DirEntry[str]]:
    """Returns what is in a folder and is not hidden, last first."""
    try:
        with os.scandir(folder) as entries:
            shown = [entry for entry in entries if not entry.name.startswith(".")]
    except OSError as error:
        raise InputError(
            os.fspath(folder),
            f"cannot search the folder: {error.strerror}",
            "Check that you may read it, or exclude it.",
        ) from error
    return sorted(shown, key=lambda entry: entry.name, reverse=True)
