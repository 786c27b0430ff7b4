"""Writes a file whole or not at all, and never over one of the command's inputs."""

import os
import pathlib
import re
import shutil
import sys
from collections.abc import Iterable

from opcov.model.errors import InputError
from opcov.model.source import Source


def write(data: bytes, path: pathlib.Path | None, inputs: Iterable[pathlib.Path] = ()) -> None:
    """Writes to the standard output, or replaces a file in one step so that it is never partial.

    Args:
        data: What to write.
        path: Where, or None for the standard output.
        inputs: The files that the command has read, none of which is replaced.
    """
    if path is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    spare(inputs, path)
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            path.write_bytes(data)  # A device or a pipe, which must not be replaced.
        else:
            _replace(pathlib.Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(
            str(path),
            f"cannot write the file: {error.strerror}",
            "Check that you may write to its folder.",
        ) from error


def write_lines(
    lines: Iterable[str], path: pathlib.Path | None = None, inputs: Iterable[pathlib.Path] = ()
) -> None:
    """Writes lines of text as `write` does."""
    write("".join(f"{line}\n" for line in lines).encode(), path, inputs)


def spare(inputs: Iterable[pathlib.Path], path: pathlib.Path) -> None:
    """Refuses an output that is one of the inputs, under whatever name."""
    if os.path.isfile(path) and _identity(path) in map(_identity, inputs):
        raise InputError(
            str(path), "this file is also an input, and would be replaced", "Write to another file."
        )


def _identity(path: pathlib.Path) -> tuple[int, int] | None:
    """Returns what all the names of one file have in common, or None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def refuse_foreign(path: pathlib.Path, ours: bytes, remedy: str) -> None:
    """Refuses to replace a file that opcov did not write. Only `--output` may name such a file.

    Args:
        path: The file, which need not exist, and may be blank.
        ours: A regex that the start of ours matches, whatever its BOM and its line endings.
        remedy: What the user can do, other than delete it.
    """
    if os.path.isfile(path):
        data = Source(path, path.name).data().removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        if data.strip() and not re.match(ours, data):
            raise foreign(path, remedy)


def foreign(path: pathlib.Path, remedy: str) -> InputError:
    """Returns the error for a file of the user's that is in the way."""
    return InputError(
        str(path),
        "this is not as opcov wrote it, so it is not replaced",
        f"{remedy} Or, if you do not need it, delete it.",
    )


def _replace(path: pathlib.Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(data)
        if os.path.exists(path):
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
