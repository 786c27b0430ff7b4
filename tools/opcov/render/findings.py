"""Findings, as plain text."""

from opcov.model.errors import place, printable
from opcov.proto.report_pb2 import Finding


def line(finding: Finding, default_domain: str = "") -> str:
    """Returns `file:line: kind: message`, with the remedy at the end of the message."""
    where = place(finding.origins[0]) if finding.origins else ""
    problem = problem_of(finding, default_domain)
    return printable(f"{where or 'opcov'}: {finding.kind}: {problem}. {finding.remedy}")


def problem_of(finding: Finding, default: str) -> str:
    """Adds the op's domain where its bare name would pass for an op of the default one."""
    domain = finding.op.domain
    is_clear = default in ("", domain) or domain in finding.problem
    return finding.problem if is_clear else f"{finding.problem} (in {domain})"
