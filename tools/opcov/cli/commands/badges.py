"""Writes a badge for each backend of a saved report, as BACKEND.svg.

example:
  opcov badges coverage.json --output-dir docs/badges
"""

import argparse

from opcov.cli import reports, values
from opcov.gates import badges


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    reports.add_argument(parser)
    values.add_path(parser, "--output-dir", "FOLDER", "where to write them", required=True)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    report, _ = reports.saved_or_made(flags)
    badges.write(report, flags.output_dir, flags.files_read)
    return 0
