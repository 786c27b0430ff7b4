"""Checks that checked-in copies of a report are current, or rewrites them. Exits 1 if one is stale.

A --region is the part of a Markdown file between these two lines. The word after `begin` is the
layout, and is optional.

  <!-- opcov:begin summary -->
  <!-- opcov:end -->

example:
  opcov fresh coverage.json --file docs/operators.md --region README.md --update
"""

import argparse
import pathlib

from opcov.cli import output, reports, values, workspace
from opcov.gates import fresh


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    reports.add_argument(parser)
    workspace.add_flags(parser)
    values.add_repeated(
        parser, "--file", "FILE", "a whole copy, in the format of its extension", pathlib.Path
    )
    values.add_repeated(
        parser, "--region", "FILE", "a Markdown file with one marked region", pathlib.Path
    )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    report, table = reports.saved_or_made(flags)
    if flags.file or flags.region:
        table = table._replace(checked_in=flags.file, regions=flags.region)
    workspace.enter(flags)
    stale = fresh.stale_files(report, table.checked_in, table.regions, flags.files_read)
    if flags.update:
        return output.conclude(fresh.update(stale, table.checked_in))
    return output.conclude(fresh.check(stale, flags.update_command))
