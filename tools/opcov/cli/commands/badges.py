"""Writes a badge for each backend of a saved report, as BACKEND.svg.

example:
  opcov badges coverage.json --output-dir docs/badges
"""

import argparse
import pathlib
import urllib.parse

from opcov.cli import reports
from opcov.model import writing
from opcov.model.reports import narrow
from opcov.render import formats


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    reports.add_argument(parser)
    parser.add_argument(
        "--output-dir",
        type=pathlib.Path,
        required=True,
        metavar="FOLDER",
        help="where to write them",
    )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    report, _ = reports.saved_or_made(flags)
    for backend in report.backends:
        path = flags.output_dir / f"{urllib.parse.quote(backend.name, safe='')}.svg"
        writing.write(formats.render(narrow(report, backend.name), "svg"), path, flags.files_read)
    return 0
