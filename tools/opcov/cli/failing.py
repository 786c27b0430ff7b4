"""The findings and the leftovers that a user has chosen to fail on."""

import argparse
from collections.abc import Collection
from typing import TYPE_CHECKING

from opcov.cli import values
from opcov.model.reports import FINDING_KINDS, LEFTOVER
from opcov.proto.report_pb2 import Report
from opcov.render import findings, leftovers

if TYPE_CHECKING:
    from opcov.cli.report_table import ReportTable

EVERYTHING = (*FINDING_KINDS, LEFTOVER)


def add_flag(parser: argparse.ArgumentParser) -> None:
    """Adds `--fail-on`."""
    parser.add_argument(
        "--fail-on",
        action="extend",
        type=values.kinds,
        metavar="KIND[,KIND]",
        help=f"exit with 1 on any of {', '.join(FINDING_KINDS)}, or `all` of those, or `none`; "
        f"and on `{LEFTOVER}`, for whatever was read and counts in no cell",
    )


def kinds(flags: argparse.Namespace, table: "ReportTable | None") -> list[str] | None:
    """Returns the kinds that the flag names or else the project, or None if neither says."""
    return table.fail_on if table and flags.fail_on is None else flags.fail_on


def lines(report: Report, chosen: Collection[str]) -> list[str]:
    """Returns a line for each finding or leftover of these kinds."""
    found = [findings.line(finding) for finding in report.findings if finding.kind in chosen]
    for line in leftovers.lines(report.accounts) if LEFTOVER in chosen else ():
        found.append(str(line._replace(input=f"{line.input}: {LEFTOVER}")))
    return found
