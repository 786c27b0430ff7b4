"""The flags that choose which findings fail a command."""

import argparse

from opcov.cli import values
from opcov.model import settings
from opcov.model.reports import FINDING_KINDS, LEFTOVER
from opcov.project.report_table import ReportTable


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the flags that `over` takes."""
    parser.add_argument(
        "--fail-on",
        action="extend",
        type=values.checked(settings.kinds),
        metavar="KIND[,KIND]",
        help=f"exit with 1 on any of {', '.join(FINDING_KINDS)}, or `all` of those, or `none`; "
        f"and on `{LEFTOVER}`, for whatever was read and counts in no cell",
    )
    parser.add_argument(
        "--known-findings",
        type=values.path,
        metavar="FILE",
        help="a CSV file of findings that are accepted for now, which `opcov lint --update` writes",
    )


def over(table: ReportTable, flags: argparse.Namespace) -> ReportTable:
    """Returns a project's table, with what the flags give in place of its own."""
    return table._replace(
        fail_on=table.fail_on if flags.fail_on is None else flags.fail_on,
        known_findings=flags.known_findings or table.known_findings,
    )
