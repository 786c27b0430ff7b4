"""The section of a page that says why cases fail."""

from collections.abc import Iterator

from opcov.model.errors import some_of
from opcov.model.ops import spell_op
from opcov.proto.facts_pb2 import Result
from opcov.proto.report_pb2 import Report
from opcov.render import failures
from opcov.render.markdown import markup as md
from opcov.render.words import plural

# How many cases with one reason the page names. The JSON and the HTML page have them all.
_CASES_SHOWN = 10


def section(report: Report) -> Iterator[str]:
    """Yields a folded table for each backend that has a reason for any failure."""
    blocks = []
    for column, title in enumerate(md.backend_titles(report) if report.reasons else ()):
        found = [
            (row, group)
            for row in report.rows
            if (cell := row.cells[column]).failed and not cell.waivers
            for group in failures.groups(report, cell)
            # A claim has no cause beyond itself.
            if group.outcome == Result.FAILED and not group.cases[0][0].claims
        ]
        if any(group.reason for _, group in found):
            lines = (
                [md.text(spell_op(row.op, report.conventions)), _reason(group), _cases(group)]
                for row, group in found
            )
            count = plural(sum(len(group.cases) for _, group in found), "failing case")
            blocks += [f"### {title}", md.folded(count, md.table(["Op", "Reason", "Cases"], lines))]
    if blocks:
        yield "## Why cases fail"
        yield from blocks


def _reason(group: failures.Group) -> str:
    listed = f"<br>Listed as: {md.text(group.listed_reason)}" * bool(group.listed_reason)
    return md.text(group.reason or "The inputs do not say.") + listed


def _cases(group: failures.Group) -> str:
    names = [md.text(failures.name(*each)) for each in group.cases[:_CASES_SHOWN]]
    return some_of(names, len(group.cases))
