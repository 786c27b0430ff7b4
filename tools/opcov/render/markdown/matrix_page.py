"""The default Markdown page: a summary, the matrix, a legend, and what needs attention."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from opcov.model.ops import spell_op
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Cell, Report, Row
from opcov.render import cell_text, findings, links
from opcov.render.markdown import cell_markup, reasons_section, summary_page
from opcov.render.markdown import markup as md
from opcov.render.words import plural

# How many failing cases of one cell the page names. The JSON has them all.
_CASES_SHOWN = 3


def render(report: Report) -> str:
    """Spells the page."""
    page = _Page(report)
    return md.page(
        report,
        itertools.chain(
            ["## Summary", summary_page.render(report).rstrip()]
            if report.backends
            else [md.doubts(report)],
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


class _Page:
    """Each public method yields the blocks of one section, or none if it has nothing to say."""

    def __init__(self, report: Report) -> None:
        self._report, self._all = report, report.rows[:]
        self._titles = md.backend_titles(report)
        self._looks = cell_markup.Looks(report.settings)
        self._cells = {id(row): list(map(self._looks, row.cells)) for row in self._all}

    def matrix(self) -> Iterator[str]:
        for domain, rows in _by_domain(self._rows(Row.DECLARED)):
            yield f"## {md.text(domain) or 'Operators'}"
            if count := sum(len(row.schemas) for row in rows):
                yield f"{plural(len(rows), 'op')}, with {plural(count, 'schema version')}."
            yield self._table(rows)

    def suites(self) -> Iterator[str]:
        if rows := self._rows(Row.TEST):
            yield "## Tests with no single op"
            yield md.table(
                ["Suite", "Test", *self._titles],
                ([md.text(row.suite), self._name(row), *self._cells_of(row)] for row in rows),
            )

    def legend(self) -> Iterator[str]:
        cells = self._looks.cells
        states = {cell.state for cell in cells}
        notes = {note.split()[0] for cell in cells for note in _own_notes(cell)}
        lines = [
            [cell_markup.label(s, self._report.settings), meaning]
            for s, meaning in cell_text.MEANINGS.items()
            if s in states
        ]
        if any(cell.evidence for cell in cells):
            lines.append(["11 of 12", "How many of its cases, or else of its test targets, pass."])
        if any(cell.versions for cell in cells):
            word = "version" if self._report.conventions.versions_per_op else "opset"
            lines.append(["4-6, 8+", f"The {word}s that its kernels cover, if they name any."])
        lines += [[n, text] for n, text in cell_text.NOTE_MEANINGS.items() if n.split()[0] in notes]
        if lines:
            yield "## Legend"
            yield md.table(["In a cell", "Meaning"], lines)

    def attention(self) -> Iterator[str]:
        # With no tests at all, this would list every registered op once more.
        if not any(cell.evidence for cell in self._looks.cells):
            return
        blocks, settings = [], self._report.settings
        declared = self._rows(Row.DECLARED)
        for index, title in enumerate(self._titles):
            claimed = [
                (row, cell)
                for row in declared
                if (cell := self._cells[id(row)][index].cell).registered or cell.behind
            ]
            failing = [
                (row, row.cells[index]) for row, cell in claimed if cell.failed and not cell.waivers
            ]
            untested = [row for row, cell in claimed if cell.state == report_pb2.REGISTERED]
            if failing or untested:
                blocks.append(f"### {title}")
            if failing:
                lines = (
                    [self._name(row), cell_markup.verdict(cell, settings), _failures(cell)]
                    for row, cell in failing
                )
                blocks.append(md.table(["Op", "Tests", "What fails"], lines))
            if untested:
                blocks.append(f"Untested ({len(untested)}): {', '.join(map(self._name, untested))}")
        if blocks:
            yield "## Registered, yet failing or untested"
            yield from blocks

    def waivers(self) -> Iterator[str]:
        lines = [
            [self._name(row), title, md.text(waiver.reason)]
            for row in (self._all if any(cell.waivers for cell in self._looks.cells) else ())
            for title, cell in zip(self._titles, row.cells, strict=True)
            for waiver in cell.waivers
        ]
        if lines:
            yield "## Waived"
            yield md.table(["Op", "Backend", "Reason"], lines)

    def uncounted(self) -> Iterator[str]:
        undeclared = self._rows(Row.UNDECLARED)
        blocks = [
            md.folded(
                f"{plural(len(rows), noun)} {what}".rstrip(), self._table(rows, qualified=True)
            )
            for rows, noun, what in (
                ([row for row in undeclared if not row.custom], "op", "not declared"),
                ([row for row in undeclared if row.custom], "custom op", ""),
                (self._rows(Row.SCHEMALESS), "op", "with no schema"),
            )
            if rows
        ]
        if failures := self._report.unattributed_failures:
            lines = (
                [title, ", ".join(md.text(name) for name in dict.fromkeys(names))]
                for title, backend in zip(self._titles, self._report.backends, strict=True)
                if (names := [f.record for f in failures if f.backend == backend.name])
            )
            summary = f"{plural(len(failures), 'failure')} in cases of several ops, blaming no op"
            blocks.append(md.folded(summary, md.table(["Backend", "Cases"], lines)))
        if blocks:
            yield "## Not counted"
            yield from blocks

    def _rows(self, kind: Row.Kind) -> list[Row]:
        return [row for row in self._all if row.kind == kind]

    def _cells_of(self, row: Row) -> list[str]:
        return [look.markup for look in self._cells[id(row)]]

    def _name(self, row: Row, *, qualified: bool = True) -> str:
        name = spell_op(row.op, self._report.conventions) if qualified else row.op.name
        return md.link(md.text(name), links.op_url(row, self._report))

    def _table(self, rows: Sequence[Row], *, qualified: bool = False) -> str:
        versioned = any(row.schemas for row in rows)
        return md.table(
            ["Op", *["Schemas"] * versioned, *self._titles],
            (
                [
                    self._name(row, qualified=qualified),
                    *[cell_text.schemas(row)] * versioned,
                    *self._cells_of(row),
                ]
                for row in rows
            ),
        )


def _by_domain(rows: Iterable[Row]) -> Iterator[tuple[str, list[Row]]]:
    for domain, group in itertools.groupby(rows, key=lambda row: row.op.domain):
        yield domain, list(group)


def _own_notes(cell: Cell) -> list[str]:
    """The legend explains our notes. A user's may start with one of the same words."""
    written = {note.text for note in cell.notes}
    return [note for note in cell_text.notes(cell) if note not in written]


def _failures(cell: Cell) -> str:
    names = [name for run in cell.tests if run.failed for name in run.failed_cases or [run.label]]
    more = [f"and {len(names) - _CASES_SHOWN} more"] if len(names) > _CASES_SHOWN else []
    return "<br>".join([*map(md.text, names[:_CASES_SHOWN]), *more])
