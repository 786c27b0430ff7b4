"""The layout `marks`: a table to publish, with one sign in each cell and the notes beside them."""

import collections
import itertools
from collections.abc import Iterator, Sequence

from opcov.model.reports import counted_rows, state_name
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Cell, Report, Row
from opcov.render import links, scope
from opcov.render.markdown import cell_markup
from opcov.render.markdown import markup as md


def render(report: Report) -> str:
    """Spells the page."""
    return md.page(report, _blocks(report))


def _blocks(report: Report) -> Iterator[str]:
    rows = counted_rows(report)
    yield _legend(report, [cell for row in rows for cell in row.cells])
    yield md.doubts(report)
    yield md.text(scope.chosen_axes(report))
    groups = itertools.groupby(rows, key=lambda row: row.suite or row.op.domain)
    sections = [(heading, list(group)) for heading, group in groups]
    if custom := [row for row in report.rows if row.custom]:
        sections.append(("Custom ops", custom))
    for heading, own in sections:
        if len(sections) > 1:
            yield f"## {md.text(heading) or 'Operators'}"
        yield _table(report, own)


def _legend(report: Report, cells: Sequence[Cell]) -> str:
    """States that the user gave one sign are listed together."""
    names: dict[str, dict[str, None]] = collections.defaultdict(dict)
    for state in cell_markup.best_first(cell.state for cell in cells):
        for cell in sorted((c for c in cells if c.state == state), key=lambda c: c.composite):
            is_composite = cell.composite and state == report_pb2.REGISTERED
            name = cell_markup.COMPOSITE if is_composite else state_name(state)
            names[cell_markup.mark_alone(cell, report.settings)][name] = None
    return " · ".join(f"{mark} {' or '.join(own)}" for mark, own in names.items())


def _table(report: Report, rows: Sequence[Row]) -> str:
    titles = md.backend_titles(report)
    lines = (
        [
            md.link(md.text(row.op.name), links.op_url(row, report)),
            *(cell_markup.mark_alone(cell, report.settings) for cell in row.cells),
            cell_markup.row_notes(row, titles),
        ]
        for row in rows
    )
    return md.table(["Op", *titles, "Notes"], lines, optional=len(titles) + 1)
