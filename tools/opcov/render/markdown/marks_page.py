"""The layout `marks`: a table to publish, with one sign in each cell and the notes beside them."""

import collections
import itertools
from collections.abc import Sequence

from opcov.model.reports import counted_rows, state_name
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Cell, Report, Settings
from opcov.render import leftovers, scope
from opcov.render.markdown import cell_markup
from opcov.render.markdown import markup as md


def render(report: Report) -> str:
    """Spells the page."""
    rows, settings = counted_rows(report), report.settings
    legend = _legend([cell for row in rows for cell in row.cells], settings)
    doubts = md.about_the_figures(map(md.text, leftovers.for_readers(report)))
    blocks = [legend, doubts, md.text(scope.chosen_axes(report))]
    groups = itertools.groupby(rows, key=lambda row: row.suite or row.op.domain)
    sections = [(heading, list(group)) for heading, group in groups]
    if custom := [row for row in report.rows if row.custom]:
        sections.append(("Custom ops", custom))
    for heading, own in sections:
        if len(sections) > 1:
            blocks.append(f"## {md.text(heading) or 'Operators'}")
        blocks.append(cell_markup.marks_table(report, "Op", own, lambda c: _mark(c, settings)[0]))
    return md.page(report, blocks)


def _mark(cell: Cell, settings: Settings) -> tuple[str, str]:
    """Returns a cell's sign, and what that stands for. A composite with no tests has its own."""
    if cell.composite and cell.state == report_pb2.REGISTERED:
        return settings.marks.get("composite") or "🔸", "composite"
    return cell_markup.mark(cell.state, settings), state_name(cell.state)


def _legend(cells: Sequence[Cell], settings: Settings) -> str:
    """States that the user gave one sign are listed together."""
    states = cell_markup.best_first(cell.state for cell in cells)
    ordered = sorted(cells, key=lambda cell: (states.index(cell.state), cell.composite))
    names = collections.defaultdict(list)
    for mark, name in dict.fromkeys(_mark(cell, settings) for cell in ordered):
        names[mark].append(name)
    return " · ".join(f"{mark} {' or '.join(own)}" for mark, own in names.items())
