"""The files below a folder."""

import os
import pathlib
from collections.abc import Iterator

from absl import logging

from opcov.model.errors import InputError


def files_below(folder: pathlib.Path, ends: tuple[str, ...]) -> Iterator[pathlib.Path]:
    """Yields the files with any of these endings, in the order of their paths."""
    pending = _entries(folder)
    while pending:
        entry = pending.pop()
        if entry.is_dir(follow_symlinks=False):
            pending += _entries(entry)
        elif entry.is_symlink() and os.path.isdir(entry):
            if not entry.name.startswith("bazel-"):
                _leave_out(entry, "a link to a folder", "To read it, name it too.")
        elif entry.name.lower().endswith(ends):
            if entry.is_file(follow_symlinks=False) or os.path.isfile(entry):
                yield pathlib.Path(entry.path)
            else:
                _leave_out(entry, "a broken link or a special file", "Mend it, or remove it.")


def _entries(folder: os.PathLike[str]) -> list[os.DirEntry[str]]:
    """Returns what is in a folder and is not hidden, last first."""
    try:
        with os.scandir(folder) as entries:
            shown = [entry for entry in entries if not entry.name.startswith(".")]
    except OSError as error:
        raise InputError(
            os.fspath(folder),
            f"cannot search the folder: {error.strerror}",
            "Check that you may read it, or name the files themselves.",
        ) from error
    return sorted(shown, key=lambda entry: entry.name, reverse=True)


def _leave_out(entry: os.DirEntry[str], what: str, remedy: str) -> None:
    logging.warning("%s", InputError(entry.path, f"left out {what}", remedy))
