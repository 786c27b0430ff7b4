"""The findings that a project has accepted for now, in a CSV file."""

import csv
import io
import os
import pathlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from opcov.inputs.description import source_for
from opcov.model.errors import InputError, choose_among, excerpt
from opcov.model.reports import FINDING_KINDS
from opcov.model.source import Source
from opcov.proto.report_pb2 import Finding
from opcov.syntax import table


class Known(NamedTuple):
    """A finding, by what stays the same when its file is edited."""

    kind: str
    backend: str
    domain: str
    op: str
    subject: str

    @classmethod
    def of(cls, finding: Finding) -> "Known":
        """Returns what stands for a finding."""
        subject = f"opset {finding.subject}" if finding.subject else finding.problem
        return cls(
            finding.kind, finding.backend.casefold(), finding.op.domain, finding.op.name, subject
        )


def besides(findings: Sequence[Finding], path: pathlib.Path) -> list[Finding]:
    """Returns the findings that a file does not list, and warns of those that only it has."""
    if not os.path.exists(path):
        raise InputError(str(path), "there is no such file", "Write it with `opcov lint --update`.")
    source = source_for(path)
    known = _read(source)
    if gone := sorted(known[each] for each in known.keys() - set(map(Known.of, findings))):
        more = f", and so are {len(gone) - 1} more" * (len(gone) > 1)
        source.warn(
            gone[0], f"this finding is gone{more}", "Update the file, so that it cannot come back."
        )
    return [finding for finding in findings if Known.of(finding) not in known]


def _read(source: Source) -> dict[Known, int]:
    """Returns the findings in a file, each with its line."""
    known = {}
    for row in table.rows(source, Known._fields[:1], Known._fields[1:]):
        kind, backend, *rest = (row[column] for column in Known._fields)
        if kind.lower() not in FINDING_KINDS:
            raise row.error(
                f"{excerpt(kind)} is not a kind of finding", choose_among(kind, FINDING_KINDS)
            )
        known[Known(kind.lower(), backend.casefold(), *rest)] = row.line
    return known


def spell(findings: Iterable[Finding]) -> bytes:
    """Returns the file that accepts these findings."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [Known._fields, *sorted(set(map(Known.of, findings)))]
    )
    return text.getvalue().encode()
