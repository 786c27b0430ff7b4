"""A cell as Markdown, which every layout that shows states shares."""

import collections
import functools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from opcov.model import versions
from opcov.model.reports import state_name
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Cell, Report, Row, Settings
from opcov.render import cell_text
from opcov.render.markdown import markup as md

_MARKS = {
    report_pb2.PASSING: "✅",
    report_pb2.FLAKY: "🔁",
    report_pb2.CLAIMED: "💬",
    report_pb2.PARTIAL: "🟡",
    report_pb2.FAILING: "❌",
    report_pb2.REGISTERED: "🔹",
    report_pb2.RECORDED: "📦",
    report_pb2.MISSING: "⛔",
    report_pb2.UNKNOWN: "❔",
    report_pb2.WAIVED: "💤",
}


def best_first(states: Iterable[report_pb2.State]) -> list[report_pb2.State]:
    """Returns each of the states once, from the best to the worst."""
    present = set(states)
    return [state for state in _MARKS if state in present]


def mark(state: report_pb2.State, settings: Settings) -> str:
    """Returns the sign for a state: the user's, or else ours."""
    return settings.marks.get(state_name(state)) or _MARKS[state]


def label(state: report_pb2.State, settings: Settings) -> str:
    """Returns a state's sign and its name."""
    return f"{mark(state, settings)} {state_name(state)}"


class MatrixCell(NamedTuple):
    """All that the matrix shows of a cell. A large report has few different ones.

    Attributes:
        state: Its state.
        passed: How many of its cases pass.
        failed: How many fail.
        spans: The opsets that its kernels cover.
        notes: The remarks that opcov makes, which the legend explains.
        written: The notes that the inputs have for it.
    """

    state: "report_pb2.State"  # Python 3.10 does not take protobuf's enum for a type here.
    passed: int
    failed: int
    spans: tuple[versions.Span, ...]
    notes: tuple[str, ...]
    written: tuple[str, ...]


# Cells that look alike share one object.
_shared_look = functools.lru_cache(maxsize=2**14)(MatrixCell)


def looks_of(row: Row) -> list[MatrixCell]:
    """Returns what the matrix shows of each of a row's cells."""
    found = []
    for cell in row.cells[:]:
        spans = tuple(map(versions.to_span, cell.versions[:]))
        written = tuple(note.text for note in cell.notes) if cell.notes else ()
        notes = tuple(cell_text.own_notes(cell))
        found.append(_shared_look(cell.state, cell.passed, cell.failed, spans, notes, written))
    return found


def verdict(cell: Cell | MatrixCell, settings: Settings) -> str:
    """Returns a cell's state, and how many of its tests pass."""
    state, score = label(cell.state, settings), cell_text.score(cell.passed, cell.failed)
    return f"{state}, {score}" if score else state


def in_full(look: MatrixCell, settings: Settings) -> str:
    """Returns a cell's verdict, with its versions and notes in small print below."""
    notes = map(md.text, look.notes + look.written)
    details = " · ".join(filter(None, (versions.spell(look.spans), *notes)))
    return verdict(look, settings) + (f"<br><sub>{details}</sub>" if details else "")


def marks_table(
    report: Report, heading: str, rows: Iterable[Row], spell: Callable[[Cell], str]
) -> str:
    """Returns a table with a short mark in each cell, and the inputs' notes beside them."""
    titles = md.backend_titles(report)
    lines = ([md.op_link(row, report), *map(spell, row.cells), _notes(row, titles)] for row in rows)
    return md.table([md.text(heading), *titles, "Notes"], lines, optional=len(titles) + 1)


def _notes(row: Row, titles: Sequence[str]) -> str:
    """Returns the notes that the inputs have for a row. Each names its backends, unless on all."""
    backends = collections.defaultdict(list)
    for title, cell in zip(titles, row.cells, strict=True):
        for text in dict.fromkeys(note.text for note in cell.notes):
            backends[text].append(title)
    return "<br>".join(
        md.text(text) if len(own) == len(titles) else f"{', '.join(own)}: {md.text(text)}"
        for text, own in backends.items()
    )
