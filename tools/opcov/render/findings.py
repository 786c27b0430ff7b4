"""Findings, for a terminal and for a page."""

import html
import itertools
from collections.abc import Iterator

from opcov.model.errors import place, printable
from opcov.proto.report_pb2 import Finding, Report
from opcov.render import links
from opcov.render.markdown import markup as md


def line(finding: Finding, default_domain: str = "") -> str:
    """Returns `file:line: kind: message`, with the remedy at the end of the message."""
    where = place(finding.origins[0]) if finding.origins else ""
    problem = _problem(finding, default_domain)
    return printable(f"{where or 'opcov'}: {finding.kind}: {problem}. {finding.remedy}")


def _problem(finding: Finding, default: str) -> str:
    """Adds the op's domain where its bare name would pass for an op of the default one."""
    domain = finding.op.domain
    is_clear = default in ("", domain) or domain in finding.problem
    return finding.problem if is_clear else f"{finding.problem} (in {domain})"


def section(report: Report) -> Iterator[str]:
    """Yields the blocks of a page's section, with a folded table for each kind."""
    if report.findings:
        yield "## Findings"
    for kind, group in itertools.groupby(report.findings, key=lambda finding: finding.kind):
        lines = [
            [
                md.text(finding.backend),
                md.text(_problem(finding, report.conventions.default_domain)),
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
