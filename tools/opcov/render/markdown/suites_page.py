"""The layout `suites`: a table for each suite of tests, with one mark in each cell."""

import collections
from collections.abc import Iterator

from opcov.model.reports import state_name
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Cell, Report, Row, Settings
from opcov.render import cell_text, findings, links, scope
from opcov.render.markdown import cell_markup, reasons_section
from opcov.render.markdown import markup as md


def render(report: Report) -> str:
    """Spells the page."""
    return md.page(
        report,
        [
            md.doubts(report),
            md.text(scope.chosen_axes(report)),
            *_tables(report),
            *_legend(report),
            *reasons_section.section(report),
            *findings.section(report),
        ],
    )


def _tables(report: Report) -> Iterator[str]:
    settings, titles = report.settings, md.backend_titles(report)
    rows: dict[str | None, list[Row]] = collections.defaultdict(list)
    for row in report.rows:
        rows[row.suite if row.kind == Row.TEST else None].append(row)
    configured = {suite.name: suite for suite in settings.suites}
    for name in dict.fromkeys([*configured, *rows]):
        suite = configured.get(name or "") or Settings.Suite(name=name or "Operators")
        yield f"## {suite.title or md.text(suite.name)}"
        heading = "op" if name is None else suite.row_key or "test"
        lines = [
            [
                md.link(md.text(row.op.name), links.op_url(row, report)),
                *(_cell(cell, settings) for cell in row.cells),
                cell_markup.row_notes(row, titles),
            ]
            for row in rows[name]
        ]
        table = md.table([md.text(heading), *titles, "Notes"], lines, optional=len(titles) + 1)
        yield table if lines else "This suite has no tests."


def _cell(cell: Cell, settings: Settings) -> str:
    mark = cell_markup.mark(cell.state, settings)
    if cell.state == report_pb2.PARTIAL:
        return f"{mark} {cell_text.score(cell.passed, cell.failed)}"
    return mark


def _legend(report: Report) -> Iterator[str]:
    words = {report_pb2.UNKNOWN: "not tested"}
    yield " · ".join(
        f"{cell_markup.mark(state, report.settings)} {words.get(state, state_name(state))}"
        for state in cell_markup.best_first(c.state for row in report.rows for c in row.cells)
    )
