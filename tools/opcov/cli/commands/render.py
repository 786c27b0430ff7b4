"""Writes a saved report in another format.

example:
  opcov render coverage.json --output coverage.md
"""

import argparse

from opcov.cli import output, reports, values
from opcov.model.reports import narrow
from opcov.model.settings import LAYOUTS


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument("report", type=values.path, help="a report, as json or pb")
    parser.add_argument("--backend", metavar="NAME", help="leave out every other column")
    parser.add_argument("--layout", choices=LAYOUTS, help="in place of the report's own")
    output.add_flags(parser)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    report = reports.read(flags, flags.report)
    report.settings.layout = flags.layout or report.settings.layout
    if flags.backend:
        report = narrow(report, flags.backend)
    output.write_report(report, flags)
    return 0
