"""The gate on the checked-in copies of a report."""

import difflib
import itertools
import os
import pathlib
import re
from collections.abc import Mapping, Sequence

from opcov.gates import GateResult
from opcov.inputs.description import source_for
from opcov.model import writing
from opcov.model.errors import InputError, excerpt, printable
from opcov.model.settings import LAYOUTS, format_of
from opcov.model.source import Source
from opcov.proto.report_pb2 import Report
from opcov.render import formats
from opcov.render.recognizing import refuse_foreign

_BEGIN = re.compile(rb"^<!--\s*opcov:begin\b[ \t]*(\S*?)\s*-->[ \t]*(\r?\n)", re.MULTILINE | re.I)
_END = re.compile(rb"^<!--\s*opcov:end\s*-->", re.MULTILINE | re.I)
_DIFF_LINES = 30
_FOR_A_REGION = (
    "Give the copy another name. To keep just a marked region of this file, list it in "
    "`checked_in_regions` (--region)."
)


def stale_files(
    report: Report,
    copies: Sequence[pathlib.Path],
    regions: Sequence[pathlib.Path],
    inputs: Sequence[pathlib.Path],
) -> dict[pathlib.Path, bytes]:
    """Returns each file that is missing or out of date, with what it should hold.

    Args:
        report: The current report.
        copies: Files that are all report, in the format of their extension.
        regions: Markdown files with one marked region.
        inputs: The files that the report was read from, which can be neither.
    """
    if not (copies or regions):
        raise InputError(
            "opcov fresh", "there is no copy to check", "Give --file or --region, or `checked_in`."
        )
    for path in (*copies, *regions):
        writing.spare(inputs, path)
    wanted = {path: formats.render(report, _format_of(path)) for path in copies}
    wanted |= {path: _with_region(source_for(path), report) for path in regions}
    return {path: data for path, data in wanted.items() if not _holds(path, data)}


def check(stale: Mapping[pathlib.Path, bytes], update_command: str) -> GateResult:
    """Passes if no file is stale, and otherwise shows how each starts to differ."""
    lines = []
    for path, wanted in stale.items():
        if not os.path.exists(path):
            lines.append(f"{path} is missing.")
            continue
        found = _lines(source_for(path).data())
        diff = difflib.unified_diff(found, _lines(wanted), n=0, lineterm="")
        lines.append(f"{path} is stale.")
        lines += (f"  {printable(line[:200])}" for line in itertools.islice(diff, 2, _DIFF_LINES))
    if stale:
        lines.append(f"Refresh it: {update_command}")
    return GateResult(not stale, lines)


def update(stale: Mapping[pathlib.Path, bytes], copies: Sequence[pathlib.Path]) -> GateResult:
    """Rewrites the files that are stale or, if one of the whole copies is the user's own, none."""
    for path in copies:
        if path in stale:
            refuse_foreign(path, _format_of(path), _FOR_A_REGION)
    for path, wanted in stale.items():
        writing.write(wanted, path)
    return GateResult(True, [f"Wrote {path}." for path in stale])


def _format_of(copy: pathlib.Path) -> str:
    return format_of(copy, formats.FORMATS)


def _holds(path: pathlib.Path, wanted: bytes) -> bool:
    if not os.path.exists(path):
        return False
    found = source_for(path).data()
    return found == wanted if path.suffix.lower() == ".pb" else _lines(found) == _lines(wanted)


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
    if layout and layout not in LAYOUTS:
        raise source.error(
            body.count(b"\n", 0, begins[0].start()) + 1,
            f"{excerpt(layout)} is not a layout",
            f"The layouts are: {', '.join(LAYOUTS)}.",
        )
    region = formats.render(report, "md", layout).replace(b"\n", newline)
    return data[: start + begins[0].end()] + newline + region + newline + body[ends[0].start() :]
