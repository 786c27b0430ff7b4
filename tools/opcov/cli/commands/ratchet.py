"""Checks that no cell has gone backwards since a baseline, or rewrites the baseline.

It exits with 1 on a regression. Gains do not fail it, and count once the baseline is updated.

example:
  opcov ratchet coverage.json --baseline docs/baseline.json
"""

import argparse
import os
import pathlib

from opcov.cli import output, reports, workspace
from opcov.compare.baseline import baseline
from opcov.compare.changes import changes
from opcov.model.errors import InputError
from opcov.render import json_report
from opcov.render.markdown import diff_page


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    workspace.add_flags(parser)
    parser.add_argument(
        "--baseline",
        type=pathlib.Path,
        metavar="FILE",
        help="a JSON file; by default, the project's",
    )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    report, table = reports.saved_or_made(flags)
    flags.baseline = flags.baseline or (table and table.baseline)
    if not flags.baseline:
        raise InputError("opcov ratchet", "there is no baseline", "Give --baseline, or `baseline`.")
    workspace.enter(flags)
    if flags.update:
        if flags.baseline.suffix == ".pb":
            raise InputError(
                str(flags.baseline), "a baseline is JSON", "Give it a name that ends in .json."
            )
        output.write(
            json_report.render_by_row(baseline(report)).encode(), flags.baseline, flags.files_read
        )
        print(f"Wrote {flags.baseline}.")
        return 0
    if not os.path.exists(flags.baseline):
        print(f"{flags.baseline} is missing.\nWrite it: {flags.update_command}")
        return 1
    old = reports.read(flags, flags.baseline)
    found = changes(old, report)
    print(diff_page.render(old, report, found))
    if any(change.regression for change in found):
        print(f"Coverage fell below {flags.baseline}.\nTo accept that: {flags.update_command}")
        return 1
    if found:
        aim = "keep these gains" if any(change.gain for change in found) else "record these changes"
        print(f"To {aim}: {flags.update_command}")
    return 0
