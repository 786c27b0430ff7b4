"""The default Markdown page: a summary, the matrix, a legend, and what needs attention."""

import collections
import itertools
from collections.abc import Iterable, Iterator, Sequence

from opcov.model import versions
from opcov.model.ops import OpKey
from opcov.model.reports import RECORDS_COLUMN, counted_rows, percent, state_name
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Backend, Cell, Report, Row
from opcov.render import cell_text, links
from opcov.render import markdown as md

MARKS = {
    report_pb2.PASSING: "✅",
    report_pb2.FLAKY: "🔁",
    report_pb2.PARTIAL: "🟡",
    report_pb2.FAILING: "❌",
    report_pb2.REGISTERED: "🔹",
    report_pb2.RECORDED: "📦",
    report_pb2.MISSING: "⛔",
    report_pb2.UNKNOWN: "❔",
    report_pb2.WAIVED: "💤",
}

# How many failing cases of one cell the page names. The JSON has them all.
_CASES_SHOWN = 3


def render(report: Report) -> str:
    """Spells the page."""
    page = _Page(report)
    return md.page(
        report,
        itertools.chain(
            page.summary(),
            page.matrix(),
            page.suites(),
            page.legend(),
            page.attention(),
            page.waivers(),
            page.uncounted(),
        ),
    )


class _Page:
    """Each public method yields the blocks of one section, or none if it has nothing to say."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._titles = md.backend_titles(report)
        self._cells = [cell for row in report.rows for cell in row.cells]

    def summary(self) -> Iterator[str]:
        report, rows = self._report, counted_rows(self._report)
        if not report.backends:
            return
        present = {cell.state for row in rows for cell in row.cells}
        states = [state for state in MARKS if state in present]
        lines = []
        for index, (title, backend) in enumerate(zip(self._titles, report.backends, strict=True)):
            counts = collections.Counter(row.cells[index].state for row in rows)
            tested = any(row.cells[index].evidence for row in report.rows)
            lines.append(
                [
                    f"**{title}**",
                    _share(backend.registered, backend)
                    if backend.registrations_read
                    else "unknown",
                    _share(backend.passing, backend) if tested else "no tests",
                    *(str(counts[state]) for state in states),
                ]
            )
        recorded = [backend.name for backend in report.backends] == [RECORDS_COLUMN]
        header = ["Backend", "Recorded" if recorded else "Registered", "Passing"]
        yield "## Summary"
        yield md.table([*header, *map(_state, states)], lines)
        yield self._scope(rows)

    def matrix(self) -> Iterator[str]:
        for domain, rows in _by_domain(self._rows(Row.DECLARED)):
            yield f"## {md.text(domain) or 'Operators'}"
            if count := sum(len(row.schemas) for row in rows):
                yield f"{_plural(len(rows), 'op')}, with {_plural(count, 'schema version')}."
            yield self._table("Op", rows)

    def suites(self) -> Iterator[str]:
        if rows := self._rows(Row.TEST):
            yield "## Tests with no single op"
            yield md.table(
                ["Suite", "Test", *self._titles],
                ([md.text(row.suite), self._name(row), *map(_cell, row.cells)] for row in rows),
            )

    def legend(self) -> Iterator[str]:
        states = {cell.state for cell in self._cells}
        notes = {note.split()[0] for cell in self._cells for note in cell_text.notes(cell)}
        lines = [[_state(s), meaning] for s, meaning in cell_text.MEANINGS.items() if s in states]
        if any(cell.evidence for cell in self._cells):
            lines.append(["11 of 12", "How many of its cases, or else of its test targets, pass."])
        if any(cell.versions for cell in self._cells):
            lines.append(["4-6, 8+", "The opsets that its kernels cover, if they name any."])
        lines += [[n, text] for n, text in cell_text.NOTE_MEANINGS.items() if n.split()[0] in notes]
        if lines:
            yield "## Legend"
            yield md.table(["In a cell", "Meaning"], lines)

    def attention(self) -> Iterator[str]:
        blocks = []
        for index, title in enumerate(self._titles):
            claimed = [
                (row, cell)
                for row in self._rows(Row.DECLARED)
                if (cell := row.cells[index]).registered or cell.behind
            ]
            failing = [(row, cell) for row, cell in claimed if cell.failed and not cell.waivers]
            untested = [row for row, cell in claimed if cell.state == report_pb2.REGISTERED]
            if failing or untested:
                blocks.append(f"### {title}")
            if failing:
                lines = ([self._name(r), _verdict(c), _failures(c)] for r, c in failing)
                blocks.append(md.table(["Op", "Tests", "What fails"], lines))
            if untested:
                blocks.append(f"Untested ({len(untested)}): {', '.join(map(self._name, untested))}")
        if blocks:
            yield "## Registered, yet failing or untested"
            yield from blocks

    def waivers(self) -> Iterator[str]:
        lines = [
            [self._name(row), title, md.text(waiver.reason)]
            for row in self._report.rows
            for title, cell in zip(self._titles, row.cells, strict=True)
            for waiver in cell.waivers
        ]
        if lines:
            yield "## Waived"
            yield md.table(["Op", "Backend", "Reason"], lines)

    def uncounted(self) -> Iterator[str]:
        blocks = [
            md.folded(f"{_plural(len(rows), 'op')} {what}", self._table("Op", rows, qualified=True))
            for kind, what in ((Row.UNDECLARED, "not declared"), (Row.SCHEMALESS, "with no schema"))
            if (rows := self._rows(kind))
        ]
        if failures := self._report.unattributed_failures:
            lines = (
                [title, ", ".join(md.text(name) for name in dict.fromkeys(names))]
                for title, backend in zip(self._titles, self._report.backends, strict=True)
                if (names := [f.record for f in failures if f.backend == backend.name])
            )
            summary = f"{_plural(len(failures), 'failure')} in cases of several ops, blaming no op"
            blocks.append(md.folded(summary, md.table(["Backend", "Cases"], lines)))
        if blocks:
            yield "## Not counted"
            yield from blocks

    def _scope(self, rows: Sequence[Row]) -> str:
        opsets = sorted(self._report.settings.opsets.items())
        chosen = ", ".join(f"{md.text(domain)} opset {opset}" for domain, opset in opsets)
        noun = "op" if self._rows(Row.DECLARED) else "test"
        sentences = [f"Percentages are over {_plural(len(rows), noun)}, less any that are waived."]
        if chosen:
            sentences.append(f"The report is for {chosen}.")
        elif any(row.schemas for row in rows):
            sentences.append("An op counts as registered if its newest schema is.")
        if any(cell.evidence for cell in self._cells):
            sentences.append("Test results are *expected*: they say which suite each test is in.")
        return " ".join(sentences)

    def _rows(self, kind: Row.Kind) -> list[Row]:
        return [row for row in self._report.rows if row.kind == kind]

    def _name(self, row: Row, *, qualified: bool = True) -> str:
        name = str(OpKey.of(row.op)) if qualified else row.op.name
        return md.link(md.text(name), links.op_url(row, self._report.settings))

    def _table(self, heading: str, rows: Sequence[Row], *, qualified: bool = False) -> str:
        versioned = any(row.schemas for row in rows)
        return md.table(
            [heading, *["Schemas"] * versioned, *self._titles],
            (
                [
                    self._name(row, qualified=qualified),
                    *[_schemas(row)] * versioned,
                    *map(_cell, row.cells),
                ]
                for row in rows
            ),
        )


def _by_domain(rows: Iterable[Row]) -> Iterator[tuple[str, list[Row]]]:
    for domain, group in itertools.groupby(rows, key=lambda row: row.op.domain):
        yield domain, list(group)


def _share(part: int, backend: Backend) -> str:
    if not backend.counted:
        return "nothing to count"
    return f"**{percent(part, backend.counted)}** ({part} of {backend.counted})"


def _schemas(row: Row) -> str:
    return ", ".join(
        f"{schema.since} (deprecated)" if schema.deprecated else str(schema.since)
        for schema in row.schemas
    )


def _state(state: report_pb2.State) -> str:
    return f"{MARKS[state]} {state_name(state)}"


def _verdict(cell: Cell) -> str:
    return ", ".join(filter(None, (_state(cell.state), cell_text.score(cell))))


def _cell(cell: Cell) -> str:
    covered = versions.spell(map(versions.to_span, cell.versions))
    details = " · ".join(filter(None, (covered, *map(md.text, cell_text.notes(cell)))))
    return f"{_verdict(cell)}<br><sub>{details}</sub>" if details else _verdict(cell)


def _failures(cell: Cell) -> str:
    names = [name for run in cell.tests if run.failed for name in run.failed_cases or [run.label]]
    more = f" and {len(names) - _CASES_SHOWN} more" if len(names) > _CASES_SHOWN else ""
    return ", ".join(map(md.text, names[:_CASES_SHOWN])) + more


def _plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
