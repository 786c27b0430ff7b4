"""The gate on findings and leftovers, and the CSV file of those that are accepted for now."""

import csv
import io
import os
import pathlib
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from opcov.gates import GateResult
from opcov.inputs.description import source_for
from opcov.model import writing
from opcov.model.errors import InputError, choose_among, excerpt
from opcov.model.reports import FINDING_KINDS, LEFTOVER
from opcov.model.source import Source
from opcov.proto.report_pb2 import Finding, Report
from opcov.render import leftovers
from opcov.render.findings import line as line_of
from opcov.syntax import table


class KnownFinding(NamedTuple):
    """A finding, by what stays the same when its file is edited."""

    kind: str
    backend: str
    domain: str
    op: str
    subject: str

    @classmethod
    def of(cls, finding: Finding) -> "KnownFinding":
        """Returns what stands for a finding."""
        subject = f"opset {finding.subject}" if finding.subject else finding.problem
        return cls(
            finding.kind, finding.backend.casefold(), finding.op.domain, finding.op.name, subject
        )


def lines(report: Report, found: Iterable[Finding], kinds: Collection[str]) -> list[str]:
    """Returns a line for each of some findings, and each leftover, of the chosen kinds."""
    domain = report.conventions.default_domain
    chosen = [line_of(finding, domain) for finding in found if finding.kind in kinds]
    if LEFTOVER in kinds:
        for line in leftovers.lines(report.accounts):
            chosen.append(str(line._replace(input=f"{line.input}: {LEFTOVER}")))
    return chosen


def new(findings: Sequence[Finding], path: pathlib.Path | None) -> Sequence[Finding]:
    """Returns the findings that a file does not list, and warns of those that only it has."""
    if not path:
        return findings
    if not os.path.exists(path):
        raise InputError(str(path), "there is no such file", "Write it with `opcov lint --update`.")
    source = source_for(path)
    known = _read(source)
    if gone := sorted(known[each] for each in known.keys() - set(map(KnownFinding.of, findings))):
        more = f", and so are {len(gone) - 1} more" if len(gone) > 1 else ""
        source.warn(
            gone[0], f"this finding is gone{more}", "Update the file, so that it cannot come back."
        )
    return [finding for finding in findings if KnownFinding.of(finding) not in known]


def _read(source: Source) -> dict[KnownFinding, int]:
    """Returns the findings in a file, each with its line."""
    known = {}
    for row in table.rows(source, KnownFinding._fields[:1], KnownFinding._fields[1:]):
        kind, backend, *rest = (row[column] for column in KnownFinding._fields)
        if kind.lower() not in FINDING_KINDS:
            raise row.error(
                f"{excerpt(kind)} is not a kind of finding", choose_among(kind, FINDING_KINDS)
            )
        known[KnownFinding(kind.lower(), backend.casefold(), *rest)] = row.line
    return known


def update_known(
    findings: Iterable[Finding], path: pathlib.Path | None, inputs: Sequence[pathlib.Path]
) -> GateResult:
    """Writes the file that accepts these findings, unless that is one of the inputs."""
    if not path:
        raise InputError(
            "opcov lint --update",
            "there is no file of known findings",
            "Give --known-findings, or `known_findings`.",
        )
    writing.spare(inputs, path)
    # With a column or a comment of the user's, more than findings would be lost.
    ours = ",".join(KnownFinding._fields).encode() + rb"(?:\n(?!#).*)*\Z"
    writing.refuse_foreign(path, ours, "Keep your own columns and comments in another file.")
    text = io.StringIO()
    rows = sorted(set(map(KnownFinding.of, findings)))
    csv.writer(text, lineterminator="\n").writerows([KnownFinding._fields, *rows])
    writing.write(text.getvalue().encode(), path)
    return GateResult(True, [f"Wrote {path}."])
