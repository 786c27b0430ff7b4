"""The default Markdown page: a summary, the matrix, a legend, and what needs attention."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Result
from opcov.proto.report_pb2 import Cell, Report, Row
from opcov.render import cell_text, failures
from opcov.render.markdown import cell_markup, probe_sections, sections, summary_page
from opcov.render.markdown import markup as md
from opcov.render.words import plural

# How many failing cases of one cell the page names. The JSON has them all.
_CASES_SHOWN = 3


def render(report: Report) -> str:
    """Spells the page."""
    page = _MatrixPage(report)
    summary = ["## Summary", summary_page.render(report).rstrip()]
    blocks = [
        *(summary if report.backends else [md.doubts(report)]),
        *sections.by_axis(report),
        *probe_sections.by_type(report),
        *probe_sections.surprises(report),
        *page.matrix(),
        *md.section("## Tests with no single op", page.suites()),
        *md.section("## Legend", page.legend()),
        *md.section("## Registered, yet failing or untested", page.attention()),
        *sections.reasons(report),
        *sections.findings(report),
        *md.section("## Waived", page.waivers()),
        *md.section("## Not counted", page.uncounted()),
    ]
    return md.page(report, blocks)


class _MatrixRow(NamedTuple):
    """A row of the report, with its linked name and the look of each of its cells."""

    row: Row
    name: str
    looks: list[cell_markup.MatrixCell]


class _MatrixPage:
    """Each public method yields the blocks of one section, or none if it has nothing to say."""

    def __init__(self, report: Report) -> None:
        self._report, self._titles = report, md.backend_titles(report)
        self._all = [
            _MatrixRow(row, md.op_link(row, report, qualified=True), cell_markup.looks_of(row))
            for row in report.rows
        ]
        looks = {look for line in self._all for look in line.looks}
        self._markup = {look: cell_markup.in_full(look, report.settings) for look in looks}
        self._has_tests = any(cell.evidence for row in report.rows for cell in row.cells[:])

    def matrix(self) -> Iterator[str]:
        declared = self._lines(Row.DECLARED)
        for domain, group in itertools.groupby(declared, key=lambda line: line.row.op.domain):
            lines = [line._replace(name=md.op_link(line.row, self._report)) for line in group]
            yield f"## {md.text(domain) or 'Operators'}"
            if count := sum(len(line.row.schemas) for line in lines):
                yield f"{plural(len(lines), 'op')}, with {plural(count, 'schema version')}."
            yield self._table(lines)

    def suites(self) -> Iterator[str]:
        if rows := [[md.text(x.row.suite), x.name, *self._cells(x)] for x in self._lines(Row.TEST)]:
            yield md.table(["Suite", "Test", *self._titles], rows)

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
            yield md.table(["In a cell", "Meaning"], lines)

    def attention(self) -> Iterator[str]:
        # With no tests at all, this would list every registered op once more.
        declared = self._lines(Row.DECLARED) if self._has_tests else []
        for column, title in enumerate(self._titles):
            failing, untested = [], []
            for row, name, looks in declared:
                look = looks[column]
                if look.state == report_pb2.REGISTERED:
                    untested.append(name)
                elif look.failed and look.state != report_pb2.WAIVED:
                    cell = row.cells[column]
                    if cell.registered or cell.behind:
                        verdict = cell_markup.verdict(look, self._report.settings)
                        failing.append([name, verdict, _what_fails(cell)])
            if failing or untested:
                yield f"### {title}"
            if failing:
                yield md.table(["Op", "Tests", "What fails"], failing)
            if untested:
                yield f"Untested ({len(untested)}): {', '.join(untested)}"

    def waivers(self) -> Iterator[str]:
        waived = [
            [name, self._titles[column], md.text(waiver.reason)]
            for row, name, looks in self._all
            for column, look in enumerate(looks)
            if look.state == report_pb2.WAIVED
            for waiver in row.cells[column].waivers
        ]
        if waived:
            yield md.table(["Op", "Backend", "Reason"], waived)

    def uncounted(self) -> Iterator[str]:
        undeclared = self._lines(Row.UNDECLARED)
        for lines, noun, what in (
            ([line for line in undeclared if not line.row.custom], "op", " not declared"),
            ([line for line in undeclared if line.row.custom], "custom op", ""),
            (self._lines(Row.SCHEMALESS), "op", " with no schema"),
        ):
            if lines:
                yield md.folded(plural(len(lines), noun) + what, self._table(lines))
        if blameless := self._report.unattributed_failures:
            rows = (
                [title, ", ".join(md.text(name) for name in dict.fromkeys(names))]
                for title, backend in zip(self._titles, self._report.backends, strict=True)
                if (names := [f.record for f in blameless if f.backend == backend.name])
            )
            summary = f"{plural(len(blameless), 'failure')} in cases of several ops, blaming no op"
            yield md.folded(summary, md.table(["Backend", "Cases"], rows))

    def _lines(self, kind: Row.Kind) -> list[_MatrixRow]:
        return [line for line in self._all if line.row.kind == kind]

    def _cells(self, line: _MatrixRow) -> list[str]:
        return [self._markup[look] for look in line.looks]

    def _table(self, lines: Sequence[_MatrixRow]) -> str:
        rows = ([line.name, cell_text.schemas(line.row), *self._cells(line)] for line in lines)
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
