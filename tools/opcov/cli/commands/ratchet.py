"""Checks that no cell has gone backwards since a baseline, or rewrites the baseline.

It exits with 1 on a regression. Gains do not fail it, and count once the baseline is updated.

example:
  opcov ratchet coverage.json --baseline docs/baseline.json
"""

import argparse

from opcov.cli import output, reports, values, workspace
from opcov.gates import ratchet
from opcov.model.errors import InputError


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    reports.add_argument(parser)
    workspace.add_flags(parser)
    values.add_path(parser, "--baseline", "FILE", "a JSON file; by default, the project's")


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    report, table = reports.saved_or_made(flags)
    if not (path := flags.baseline or table.baseline):
        raise InputError("opcov ratchet", "there is no baseline", "Give --baseline, or `baseline`.")
    workspace.enter(flags)
    if flags.update:
        return output.conclude(ratchet.update(report, path, flags.files_read))
    return output.conclude(ratchet.check(report, path, flags.update_command))
