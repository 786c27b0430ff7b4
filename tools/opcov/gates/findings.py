"""The gate on the findings and the leftovers that a user has chosen to fail on."""

import pathlib
from collections.abc import Collection, Iterable, Sequence

from opcov.model.reports import LEFTOVER
from opcov.proto.report_pb2 import Finding, Report
from opcov.render import findings, leftovers


def new(report: Report, known: pathlib.Path | None) -> Sequence[Finding]:
    """Returns the findings that a file of known ones does not list."""
    if not known:
        return report.findings
    from opcov.gates import known_findings

    return known_findings.besides(report.findings, known)


def lines(report: Report, found: Iterable[Finding], kinds: Collection[str]) -> list[str]:
    """Returns a line for each of some findings, and each leftover, of the chosen kinds."""
    domain = report.conventions.default_domain
    chosen = [findings.line(finding, domain) for finding in found if finding.kind in kinds]
    if LEFTOVER in kinds:
        for line in leftovers.lines(report.accounts):
            chosen.append(str(line._replace(input=f"{line.input}: {LEFTOVER}")))
    return chosen
