"""Writes a saved report in another format.

example:
  opcov render coverage.json --output coverage.md
"""

import argparse
import pathlib

from opcov.cli import output
from opcov.readers.formats import source_for
from opcov.readers.stored import read_report


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument("report", type=pathlib.Path, help="a report, as json or pb")
    output.add_flags(parser)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    output.write_report(read_report(source_for(flags.report)), flags)
    return 0
