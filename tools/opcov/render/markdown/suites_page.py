"""The layout `suites`: a table for each suite of tests, with one mark in each cell."""

import collections
from collections.abc import Iterator

from opcov.model.reports import state_name
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Cell, Report, Row, Settings
from opcov.render import cell_text, scope
from opcov.render.markdown import cell_markup, sections
from opcov.render.markdown import markup as md


def render(report: Report) -> str:
    """Spells the page."""
    blocks = [md.doubts(report), md.text(scope.chosen_axes(report)), *_tables(report)]
    blocks += _legend(report), *sections.reasons(report), *sections.findings(report)
    return md.page(report, blocks)


def _tables(report: Report) -> Iterator[str]:
    settings = report.settings
    rows: dict[str | None, list[Row]] = collections.defaultdict(list)
    for row in report.rows:
        rows[row.suite if row.kind == Row.TEST else None].append(row)
    configured = {suite.name: suite for suite in settings.suites}
    for name in dict.fromkeys([*configured, *rows]):
        suite = configured.get(name or "") or Settings.Suite(name=name or "Operators")
        yield f"## {suite.title or md.text(suite.name)}"
        heading = "op" if name is None else suite.row_key or "test"
        table = cell_markup.marks_table(report, heading, rows[name], lambda c: _cell(c, settings))
        yield table if rows[name] else "This suite has no tests."


def _cell(cell: Cell, settings: Settings) -> str:
    mark = cell_markup.mark(cell.state, settings)
    if cell.state == report_pb2.PARTIAL:
        return f"{mark} {cell_text.score(cell.passed, cell.failed)}"
    return mark


def _legend(report: Report) -> str:
    words = {report_pb2.UNKNOWN: "not tested"}
    return " · ".join(
        f"{cell_markup.mark(state, report.settings)} {words.get(state, state_name(state))}"
        for state in cell_markup.best_first(c.state for row in report.rows for c in row.cells)
    )
