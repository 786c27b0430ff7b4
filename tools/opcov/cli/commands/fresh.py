"""Checks that checked-in copies of a report are current, or rewrites them. Exits 1 if one is stale.

A --region is the part of a Markdown file between these two lines. The word after `begin` is the
layout, and is optional.

  <!-- opcov:begin summary -->
  <!-- opcov:end -->

example:
  opcov fresh coverage.json --file docs/operators.md --region README.md --update
"""

import argparse
import difflib
import itertools
import os
import pathlib
import re
from collections.abc import Iterator

from opcov.cli import output, reports, workspace
from opcov.inputs.description import source_for
from opcov.model.errors import InputError, excerpt
from opcov.model.source import Source
from opcov.proto.report_pb2 import Report
from opcov.render import formats

_BEGIN = re.compile(rb"^<!--\s*opcov:begin\b[ \t]*(\S*?)\s*-->[ \t]*(\r?\n)", re.MULTILINE | re.I)
_END = re.compile(rb"^<!--\s*opcov:end\s*-->", re.MULTILINE | re.I)
_DIFF_LINES = 30


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    workspace.add_flags(parser)
    for flag, help_ in (
        ("--file", "a whole copy, in the format of its extension"),
        ("--region", "a Markdown file with one marked region"),
    ):
        parser.add_argument(
            flag, action="append", default=[], type=pathlib.Path, metavar="FILE", help=help_
        )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    report, table = reports.saved_or_made(flags)
    if table and not (flags.file or flags.region):
        flags.file, flags.region = table.checked_in, table.regions
    if not (flags.file or flags.region):
        raise InputError(
            "opcov fresh", "there is no copy to check", "Give --file or --region, or `checked_in`."
        )
    workspace.enter(flags)
    for path in (*flags.file, *flags.region):
        output.spare(flags.files_read, path)
    stale = False
    for path, wanted in list(_wanted(report, flags)):
        found = source_for(path).data() if os.path.exists(path) else None
        if found is not None and _lines(found) == _lines(wanted):
            continue
        if flags.update:
            output.write(wanted, path, ())
            print(f"Wrote {path}.")
            continue
        stale = True
        diff = difflib.unified_diff(_lines(found or b""), _lines(wanted), n=0, lineterm="")
        print(f"{path} is {'missing' if found is None else 'stale'}.")
        for line in itertools.islice(diff, 2, _DIFF_LINES) if found else ():
            print(f"  {line[:200]}")
    if stale:
        print(f"Refresh it: {flags.update_command}")
    return int(stale)


def _wanted(report: Report, flags: argparse.Namespace) -> Iterator[tuple[pathlib.Path, bytes]]:
    for path in flags.file:
        yield path, formats.render(report, output.format_of(path))
    for path in flags.region:
        yield path, _with_region(source_for(path), report)


def _lines(data: bytes) -> list[str]:
    """A checkout's line endings do not make a copy stale."""
    return data.decode("utf-8-sig", "replace").splitlines()


def _with_region(source: Source, report: Report) -> bytes:
    """Returns the file with its region rewritten, and every other byte as it was."""
    data = source.data()
    start = len(data) - len(data.removeprefix(b"\xef\xbb\xbf"))
    body = data[start:]
    begins, ends = list(_BEGIN.finditer(body)), list(_END.finditer(body))
    if len(begins) != 1 or len(ends) != 1 or ends[0].start() < begins[0].end():
        raise source.error(
            0,
            "the file does not have exactly one marked region",
            "Put a line `<!-- opcov:begin -->` and, after it, a line `<!-- opcov:end -->` in it.",
        )
    layout, newline = begins[0][1].decode(errors="replace").lower(), begins[0][2]
    if layout and layout not in formats.LAYOUTS:
        raise source.error(
            body.count(b"\n", 0, begins[0].start()) + 1,
            f"{excerpt(layout)} is not a layout",
            f"The layouts are: {', '.join(formats.LAYOUTS)}.",
        )
    region = formats.render(report, "md", layout).replace(b"\n", newline)
    return data[: start + begins[0].end()] + newline + region + newline + body[ends[0].start() :]
