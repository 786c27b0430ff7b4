"""A cell as Markdown, which every layout that shows states shares."""

import collections
import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from opcov.model import versions
from opcov.model.reports import state_name
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Cell, Row, Settings
from opcov.proto.views_pb2 import CellDetails
from opcov.render import cell_text
from opcov.render.markdown import markup as md

_MARKS = {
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
COMPOSITE, _COMPOSITE_MARK = "composite", "🔸"

_note = functools.lru_cache(maxsize=256)(md.text)
_DETAILS = tuple(CellDetails.DESCRIPTOR.fields_by_name)


def present_states(cells: Iterable[Cell]) -> list[report_pb2.State]:
    """Returns the states that some of the cells are in, best first."""
    present = {cell.state for cell in cells}
    return [state for state in _MARKS if state in present]


def mark(state: report_pb2.State, settings: Settings) -> str:
    """Returns the sign for a state: the user's, or else ours."""
    return settings.marks.get(state_name(state)) or _MARKS[state]


def mark_alone(cell: Cell, settings: Settings) -> str:
    """Returns the one sign for a cell. A composite with no tests has a sign of its own."""
    if cell.composite and cell.state == report_pb2.REGISTERED:
        return settings.marks.get(COMPOSITE) or _COMPOSITE_MARK
    return mark(cell.state, settings)


def label(state: report_pb2.State, settings: Settings) -> str:
    """Returns a state's sign and its name."""
    return f"{mark(state, settings)} {state_name(state)}"


def verdict(cell: Cell, settings: Settings) -> str:
    """Returns a cell's state, and how many of its tests pass."""
    state, score = label(cell.state, settings), cell_text.score(cell)
    return f"{state}, {score}" if score else state


def in_full(cell: Cell, settings: Settings) -> str:
    """Returns a cell's verdict, with its versions and notes in small print below."""
    details = [versions.spell(map(versions.to_span, cell.versions[:]))] if cell.versions else []
    details += map(_note, cell_text.notes(cell))
    return verdict(cell, settings) + (f"<br><sub>{' · '.join(details)}</sub>" if details else "")


def row_notes(row: Row, titles: Sequence[str]) -> str:
    """Returns the notes that the inputs have for a row. Each names its backends, unless on all."""
    backends = collections.defaultdict(list)
    for title, cell in zip(titles, row.cells, strict=True):
        for text in dict.fromkeys(note.text for note in cell.notes):
            backends[text].append(title)
    return "<br>".join(
        md.text(text) if len(own) == len(titles) else f"{', '.join(own)}: {md.text(text)}"
        for text, own in backends.items()
    )


class Look(NamedTuple):
    """A cell `in_full`, and the first cell that looked so."""

    markup: str
    cell: Cell


class Looks:
    """Spells cells. A large report has few that look different, and each is spelled once.

    Attributes:
        cells: One for each look so far.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._known: dict[bytes, Look] = {}
        self.cells: list[Cell] = []

    def __call__(self, cell: Cell) -> Look:
        key = cell.SerializeToString()
        # A test that has run can add a note of its own, such as "timed out".
        if cell.evidence in (report_pb2.NO_TESTS, report_pb2.EXPECTED):
            rest = CellDetails.FromString(key)
            for field in _DETAILS:
                rest.ClearField(field)
            key = rest.SerializeToString()
        if not (look := self._known.get(key)):
            look = self._known[key] = Look(in_full(cell, self._settings), cell)
            self.cells.append(cell)
        return look
