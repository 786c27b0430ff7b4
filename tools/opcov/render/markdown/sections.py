"""The sections that say more of a report's cases and findings, below its tables of ops."""

import html
import itertools
from collections.abc import Iterator

from opcov.model.errors import place, some_of
from opcov.model.ops import spell_op
from opcov.proto.facts_pb2 import Result
from opcov.proto.report_pb2 import Report, Row
from opcov.render import case_shares, failures, links, wording
from opcov.render.findings import problem_of
from opcov.render.markdown import markup as md
from opcov.render.words import plural

# How many cases with one reason the page names. The JSON and the HTML page have them all.
_CASES_SHOWN = 10


def by_axis(report: Report) -> Iterator[str]:
    """Yields the share of cases that pass, in a table for each axis, if any case has one."""
    if not (found := case_shares.of(report)):
        return
    titles = md.backend_titles(report)
    yield f"## {wording.of(report).case_shares}"
    yield md.table(["Cases", *titles], [["All", *map(md.share, found.overall)]])
    for axis, lines, left_out in found.breakdowns:
        yield md.table(
            ["Element type" if axis is None else md.text(axis), *titles],
            ([md.text(value), *map(md.share, shares)] for value, shares in lines),
        )
        yield left_out


def findings(report: Report) -> Iterator[str]:
    """Yields a folded table for each kind of finding."""
    if report.findings:
        yield "## Findings"
    for kind, group in itertools.groupby(report.findings, key=lambda finding: finding.kind):
        lines = [
            [
                md.text(finding.backend),
                md.text(problem_of(finding, report.conventions.default_domain)),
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


def reasons(report: Report) -> list[str]:
    """Returns a folded table for each backend that has a reason for any failure."""
    if not report.reasons:
        return []
    columns: list[list[tuple[Row, failures.CaseGroup]]] = [[] for _ in report.backends]
    for row in report.rows:
        for found, cell in zip(columns, row.cells[:], strict=True):
            if cell.failed and not cell.waivers:
                found += [(row, g) for g in failures.groups(report, cell) if _has_cause(g)]
    blocks = []
    for title, found in zip(md.backend_titles(report), columns, strict=True):
        if any(group.reason for _, group in found):
            lines = (
                [md.text(spell_op(row.op, report.conventions)), _reason(group), _cases(group)]
                for row, group in found
            )
            count = plural(sum(len(group.cases) for _, group in found), "failing case")
            blocks += [f"### {title}", md.folded(count, md.table(["Op", "Reason", "Cases"], lines))]
    return md.section("## Why cases fail", blocks)


def _has_cause(group: failures.CaseGroup) -> bool:
    """A refused claim of support never ran, so there is no more to say of why it fails."""
    test, _ = group.cases[0]
    return group.outcome == Result.FAILED and not test.claims


def _reason(group: failures.CaseGroup) -> str:
    reason = md.text(group.reason or "The inputs do not say.")
    if group.listed_reason:
        return f"{reason}<br>Listed as: {md.text(group.listed_reason)}"
    return reason


def _cases(group: failures.CaseGroup) -> str:
    names = [md.text(failures.with_axes(*each)) for each in group.cases[:_CASES_SHOWN]]
    # The axes of one case have commas between them.
    if any(case.axes for _, case in group.cases[:_CASES_SHOWN]):
        return md.some_lines(names, len(group.cases))
    return some_of(names, len(group.cases))
