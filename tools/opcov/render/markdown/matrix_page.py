"""The default Markdown page: a summary, the matrix, a legend, and what needs attention."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opcov.model.ops import spell_op
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Result
from opcov.proto.report_pb2 import Cell, Report, Row
from opcov.render import cell_text, failures, findings, links
from opcov.render.markdown import axes_section, cell_markup, reasons_section, summary_page
from opcov.render.markdown import markup as md
from opcov.render.words import plural

# How many failing cases of one cell the page names. The JSON has them all.
_CASES_SHOWN = 3


def render(report: Report) -> str:
    """Spells the page."""
    page = _MatrixPage(report)
    return md.page(
        report,
        itertools.chain(
            ["## Summary", summary_page.render(report).rstrip()]
            if report.backends
            else [md.doubts(report)],
            axes_section.section(report),
            page.matrix(),
            page.suites(),
            page.legend(),
            page.attention(),
            reasons_section.section(report),
            findings.section(report),
            page.waivers(),
            page.uncounted(),
        ),
    )


class _MatrixRow(NamedTuple):
    """A row of the report, with the URL of its op and the look of each of its cells."""

    row: Row
    url: str
    looks: list[cell_markup.MatrixCell]


class _MatrixPage:
    """Each public method yields the blocks of one section, or none if it has nothing to say."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._titles = md.backend_titles(report)
        self._all = [
            _MatrixRow(row, links.op_url(row, report), list(map(cell_markup.look_of, row.cells[:])))
            for row in report.rows
        ]
        looks = {look for line in self._all for look in line.looks}
        self._markup = {look: cell_markup.in_full(look, report.settings) for look in looks}
        self._has_tests = any(cell.evidence for row in report.rows for cell in row.cells[:])

    def matrix(self) -> Iterator[str]:
        declared = self._lines(Row.DECLARED)
        for domain, group in itertools.groupby(declared, key=lambda line: line.row.op.domain):
            lines = list(group)
            yield f"## {md.text(domain) or 'Operators'}"
            if count := sum(len(line.row.schemas) for line in lines):
                yield f"{plural(len(lines), 'op')}, with {plural(count, 'schema version')}."
            yield self._table(lines)

    def suites(self) -> Iterator[str]:
        if lines := self._lines(Row.TEST):
            yield "## Tests with no single op"
            yield md.table(
                ["Suite", "Test", *self._titles],
                ([md.text(x.row.suite), self._name(x), *self._cells(x)] for x in lines),
            )

    def legend(self) -> Iterator[str]:
        states = {look.state for look in self._markup}
        topics = {cell_text.topic(note) for look in self._markup for note in look.notes}
        lines = [
            [cell_markup.label(s, self._report.settings), meaning]
            for s, meaning in cell_text.MEANINGS.items()
            if s in states
        ]
        if self._has_tests:
            lines.append(["11 of 12", "How many of its cases, or else of its test targets, pass."])
        if any(look.spans for look in self._markup):
            word = "version" if self._report.conventions.versions_per_op else "opset"
            lines.append(["4-6, 8+", f"The {word}s that its kernels cover, if they name any."])
        lines += [[n, text] for n, text in cell_text.NOTE_MEANINGS.items() if n in topics]
        if lines:
            yield "## Legend"
            yield md.table(["In a cell", "Meaning"], lines)

    def attention(self) -> Iterator[str]:
        # With no tests at all, this would list every registered op once more.
        if not self._has_tests:
            return
        blocks, declared = [], self._lines(Row.DECLARED)
        for column, title in enumerate(self._titles):
            failing, untested = [], []
            for line in declared:
                look = line.looks[column]
                if look.state == report_pb2.REGISTERED:
                    untested.append(self._name(line))
                elif look.failed and look.state != report_pb2.WAIVED:
                    cell = line.row.cells[column]
                    if cell.registered or cell.behind:
                        verdict = cell_markup.verdict(look, self._report.settings)
                        failing.append([self._name(line), verdict, _what_fails(cell)])
            if failing or untested:
                blocks.append(f"### {title}")
            if failing:
                blocks.append(md.table(["Op", "Tests", "What fails"], failing))
            if untested:
                blocks.append(f"Untested ({len(untested)}): {', '.join(untested)}")
        if blocks:
            yield "## Registered, yet failing or untested"
            yield from blocks

    def waivers(self) -> Iterator[str]:
        waived = [
            [self._name(line), self._titles[column], md.text(waiver.reason)]
            for line in self._all
            for column, look in enumerate(line.looks)
            if look.state == report_pb2.WAIVED
            for waiver in line.row.cells[column].waivers
        ]
        if waived:
            yield "## Waived"
            yield md.table(["Op", "Backend", "Reason"], waived)

    def uncounted(self) -> Iterator[str]:
        undeclared = self._lines(Row.UNDECLARED)
        blocks = [
            md.folded(
                f"{plural(len(lines), noun)} {what}".rstrip(), self._table(lines, qualified=True)
            )
            for lines, noun, what in (
                ([line for line in undeclared if not line.row.custom], "op", "not declared"),
                ([line for line in undeclared if line.row.custom], "custom op", ""),
                (self._lines(Row.SCHEMALESS), "op", "with no schema"),
            )
            if lines
        ]
        if blameless := self._report.unattributed_failures:
            lines = (
                [title, ", ".join(md.text(name) for name in dict.fromkeys(names))]
                for title, backend in zip(self._titles, self._report.backends, strict=True)
                if (names := [f.record for f in blameless if f.backend == backend.name])
            )
            summary = f"{plural(len(blameless), 'failure')} in cases of several ops, blaming no op"
            blocks.append(md.folded(summary, md.table(["Backend", "Cases"], lines)))
        if blocks:
            yield "## Not counted"
            yield from blocks

    def _lines(self, kind: Row.Kind) -> list[_MatrixRow]:
        return [line for line in self._all if line.row.kind == kind]

    def _cells(self, line: _MatrixRow) -> list[str]:
        return [self._markup[look] for look in line.looks]

    def _name(self, line: _MatrixRow, *, qualified: bool = True) -> str:
        op = line.row.op
        name = spell_op(op, self._report.conventions) if qualified else op.name
        return md.link(md.text(name), line.url)

    def _table(self, lines: Sequence[_MatrixRow], *, qualified: bool = False) -> str:
        rows = (
            [self._name(line, qualified=qualified), cell_text.schemas(line.row), *self._cells(line)]
            for line in lines
        )
        return md.table(["Op", "Schemas", *self._titles], rows, optional=1)


def _what_fails(cell: Cell) -> str:
    if cell.by_axes:
        cases = ((run, case) for run in cell.tests for case in failures.cases(run))
        failing = (
            failures.with_axes(r, case) for r, case in cases if case.outcome == Result.FAILED
        )
        names, total = list(itertools.islice(failing, _CASES_SHOWN)), cell.failed
    else:
        runs = [run for run in cell.tests[:] if run.failed]
        names = [name for run in runs for name in run.failed_cases[:] or [run.label]]
        total = len(names)
    return md.some_lines([md.text(name) for name in names[:_CASES_SHOWN]], total)
