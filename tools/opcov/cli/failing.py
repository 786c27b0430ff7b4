"""The findings and the leftovers that a user has chosen to fail on."""

import argparse
import pathlib
from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

from opcov.cli import values
from opcov.model.reports import FINDING_KINDS, LEFTOVER
from opcov.proto.report_pb2 import Finding, Report
from opcov.render import findings, leftovers

if TYPE_CHECKING:
    from opcov.cli.report_table import ReportTable

EVERYTHING = (*FINDING_KINDS, LEFTOVER)


def add_flag(parser: argparse.ArgumentParser) -> None:
    """Adds `--fail-on` and `--known-findings`."""
    parser.add_argument(
        "--fail-on",
        action="extend",
        type=values.kinds,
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


def kinds(flags: argparse.Namespace, table: "ReportTable | None") -> list[str] | None:
    """Returns the kinds that the flag names or else the project, or None if neither says."""
    return table.fail_on if table and flags.fail_on is None else flags.fail_on


def known_file(flags: argparse.Namespace, table: "ReportTable | None") -> pathlib.Path | None:
    """Returns the file of known findings that the flag names or else the project, if any."""
    return flags.known_findings or (table.known_findings if table else None)


def new_findings(
    report: Report, flags: argparse.Namespace, table: "ReportTable | None"
) -> Sequence[Finding]:
    """Returns the findings that are not known, and warns of known ones that are gone."""
    path = known_file(flags, table)
    if not path:
        return report.findings
    from opcov.cli import known_findings

    flags.files_read.append(path)
    return known_findings.besides(report.findings, path)


def lines(report: Report, new: Iterable[Finding], chosen: Collection[str]) -> list[str]:
    """Returns a line for each of some findings, and each leftover, of the chosen kinds."""
    domain = report.conventions.default_domain
    found = [findings.line(finding, domain) for finding in new if finding.kind in chosen]
    for line in leftovers.lines(report.accounts) if LEFTOVER in chosen else ():
        found.append(str(line._replace(input=f"{line.input}: {LEFTOVER}")))
    return found
