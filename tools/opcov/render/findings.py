"""Findings, for a terminal and for a page."""

import html
import itertools
from collections.abc import Iterator

from opcov.model.errors import place, printable
from opcov.proto.report_pb2 import Finding, Report
from opcov.render import links
from opcov.render.markdown import markup as md


def line(finding: Finding) -> str:
    """Returns `file:line: kind: message`, with the remedy at the end of the message."""
    where = place(finding.origins[0]) if finding.origins else ""
    return printable(f"{where or 'opcov'}: {finding.kind}: {finding.problem}. {finding.remedy}")


def section(report: Report) -> Iterator[str]:
    """Yields the blocks of a page's section, with a folded table for each kind."""
    if report.findings:
        yield "## Findings"
    for kind, group in itertools.groupby(report.findings, key=lambda finding: finding.kind):
        lines = [
            [
                md.text(finding.backend),
                md.text(finding.problem),
                md.text(finding.remedy),
                ", ".join(
                    md.link(md.text(place(origin)), links.source_url(origin, report.settings))
                    for origin in finding.origins[:1]
                ),
            ]
            for finding in group
        ]
        table = md.table(["Backend", "Problem", "Remedy", "Place"], lines)
        yield md.folded(f"{html.escape(kind)} ({len(lines)})", table)
