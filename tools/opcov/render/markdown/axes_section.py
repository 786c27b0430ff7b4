"""The section of a page that gives the share of cases that pass, by element type and by axis."""

from collections.abc import Iterator

from opcov.proto.report_pb2 import Report
from opcov.render import case_shares, wording
from opcov.render.markdown import markup as md
from opcov.render.markdown.summary_page import spell


def section(report: Report) -> Iterator[str]:
    """Yields a table for each axis, or nothing if no case has one."""
    if not (found := case_shares.of(report)):
        return
    titles = md.backend_titles(report)
    yield f"## {wording.of(report).case_shares}"
    yield md.table(["Cases", *titles], [["All", *map(spell, found.overall)]])
    for axis, lines, left_out in found.breakdowns:
        yield md.table(
            ["Element type" if axis is None else md.text(axis), *titles],
            ([md.text(value), *map(spell, shares)] for value, shares in lines),
        )
        yield left_out
