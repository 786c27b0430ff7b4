"""Where a command's result goes."""

import argparse
import os
import pathlib
import sys

from opcov.model.errors import InputError
from opcov.proto.report_pb2 import Report
from opcov.render import formats


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the flags that `write_report` takes."""
    group = parser.add_argument_group("output")
    group.add_argument(
        "--format", choices=formats.FORMATS, help="by default, the extension of --output, or md"
    )
    group.add_argument(
        "--output", type=pathlib.Path, metavar="FILE", help="by default, the standard output"
    )


def write_report(report: Report, flags: argparse.Namespace) -> None:
    """Renders a report in the format, and to the place, that the flags name."""
    extension = flags.output.suffix.lstrip(".").lower() if flags.output else ""
    format_name = flags.format or (extension if extension in formats.FORMATS else "md")
    write(formats.render(report, format_name), flags.output)


def write(data: bytes, path: pathlib.Path | None) -> None:
    """Writes to the standard output, or replaces a file in one step so that it is never partial."""
    if path is None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        return
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A device or a pipe, which must not be replaced.
        else:
            _replace(path.resolve(), data)
    except OSError as error:
        raise InputError(
            str(path),
            f"cannot write the file: {error.strerror}",
            "Check that its folder exists and that you may write to it.",
        ) from error


def _replace(path: pathlib.Path, data: bytes) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
