"""Writes what was gained and lost between two reports, as Markdown for a pull request comment.

It exits with 1 on a regression: a lost op, version, type combination or record, or a pass that
became a failure or a skip.

example:
  opcov diff main.json branch.json --output comment.md
"""

import argparse

from opcov.cli import output, reports, values
from opcov.compare.changes import changes
from opcov.model import writing
from opcov.render.markdown import diff_page


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument("old", type=values.path, help="a report or a baseline")
    parser.add_argument("new", type=values.path, help="a report")
    output.add_file_flag(parser)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    old, new = reports.read(flags, flags.old), reports.read(flags, flags.new)
    output.chosen_format(flags, ["md"])
    found = changes(old, new)
    writing.write(diff_page.render(old, new, found).encode(), flags.output, flags.files_read)
    return 1 if any(change.regression for change in found) else 0
