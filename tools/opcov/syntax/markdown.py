"""The tables of a Markdown file, as GitHub shows them."""

import bisect
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import markdown_it
from markdown_it.token import Token

from opcov.model.source import Source
from opcov.syntax import html_tables

MAX_BYTES = 4 * 2**20
MAX_CELL = 4096
MAX_COLUMNS = 256
MAX_CELLS = 1_000_000

_LONG_CELL = f"a cell is longer than the limit of {MAX_CELL}"
_MANY_COLUMNS = f"there are more columns than the limit of {MAX_COLUMNS}"
_MANY_CELLS = f"there are more cells than the limit of {MAX_CELLS:,}"

# The line below a table's header, with any marks of a block quote before it.
_DELIMITER = re.compile(r"[|:>\s-]+")
_FOOTNOTE = re.compile(r"\[\^[^][]*\]")
# A link whose target is defined nowhere.
_REFERENCE = re.compile(r"\[([^][]+)\]\[[^][]*\]")
_TAG = re.compile(r"<(/?)(\w+)")
_ALT = re.compile(r"""\balt\s*=\s*["']([^"']*)""")
_SMALL_PRINT = ("sub", "sup", "small")


class DocCell(NamedTuple):
    """A cell.

    Attributes:
        text: What a reader sees, less footnotes and small print. An image is its `alt`.
        written: Its markup.
    """

    text: str
    written: str


class DocRow(NamedTuple):
    """A row, with as many cells as its table's header."""

    line: int
    cells: list[DocCell]


class DocTable(NamedTuple):
    """A table, and the heading that it stands under."""

    heading: str
    header: DocRow
    rows: list[DocRow]


def tables(source: Source) -> list[DocTable]:
    """Returns the tables, of pipes or in HTML, less any that are in a code block or a comment."""
    if len(source.data()) > MAX_BYTES:
        raise source.error(
            0, "the file is larger than the limit of 4 MiB for Markdown", "Split it."
        )
    _check_size(source)
    # Only the cells' own markup is parsed.
    blocks = markdown_it.MarkdownIt("commonmark").enable("table").disable("inline")
    links: dict[str, object] = {}
    tokens = blocks.parse(source.text(), links)
    cells = _RowFiller(source, links)
    headings = {
        opening.map[0]: text.content
        for opening, text in itertools.pairwise(tokens)
        if opening.type == "heading_open" and opening.map
    }
    starts, found = list(headings), []
    for header, *rows in (*_of_pipes(tokens, cells), *_of_html(source, tokens, cells)):
        above = bisect.bisect(starts, header.line - 1)
        found.append(DocTable(headings[starts[above - 1]] if above else "", header, rows))
    return sorted(found, key=lambda table: table.header.line)


def _check_size(source: Source) -> None:
    """Refuses a table of pipes that is past a limit. The parser would take 1 KB for each cell."""
    count = width = 0
    for number, line in enumerate(source.text().split("\n"), 1):
        if not line.strip("> \t\r"):
            width = 0
        elif "|" in line and _DELIMITER.fullmatch(line):
            width = max(width, sum("-" in part for part in line.split("|")))
            if width > MAX_COLUMNS:
                raise source.error(number - 1, _MANY_COLUMNS, "Use fewer.")
        # The delimiter stands for the header, which has as many cells.
        count += width
        if count > MAX_CELLS:
            raise source.error(number, _MANY_CELLS, "Split the file.")


class _RowFiller:
    """Fills rows, within the limits. Each distinct cell is parsed once."""

    def __init__(self, source: Source, links: dict[str, object]) -> None:
        self._source, self._links = source, links
        self._inline = markdown_it.MarkdownIt("commonmark").enable("strikethrough")
        self._seen: dict[str, DocCell] = {}
        self._count = 0

    def add(self, row: DocRow, written: str) -> None:
        self._count += 1
        for is_past, problem, remedy in (
            (len(written) > MAX_CELL, _LONG_CELL, "Shorten it."),
            (len(row.cells) == MAX_COLUMNS, _MANY_COLUMNS, "Use fewer."),
            (self._count > MAX_CELLS, _MANY_CELLS, "Split the file."),
        ):
            if is_past:
                raise self._source.error(row.line, problem, remedy)
        if written not in self._seen:
            parsed = self._inline.parseInline(_FOOTNOTE.sub("", written), self._links)
            self._seen[written] = DocCell(_text(parsed[0].children or []), written)
        row.cells.append(self._seen[written])


def _of_pipes(tokens: Sequence[Token], cells: _RowFiller) -> list[list[DocRow]]:
    found: list[list[DocRow]] = []
    for token, following in itertools.pairwise(tokens):
        if token.type == "table_open":
            found.append([])
        elif token.type == "tr_open" and token.map:
            found[-1].append(DocRow(token.map[0] + 1, []))
        elif token.type in ("th_open", "td_open"):
            cells.add(found[-1][-1], following.content)
    return found


def _of_html(source: Source, tokens: Sequence[Token], cells: _RowFiller) -> Iterator[list[DocRow]]:
    """A header of several rows becomes one, in which `CPU` above `int8` is `CPU int8`."""
    lines = source.text().split("\n")
    for token in tokens:
        if token.type in ("fence", "code_block") and token.map:
            start, end = token.map
            lines[start:end] = [""] * len(lines[start:end])
    for table in html_tables.tables("\n".join(lines)):
        rows = list(_spread(table, cells))
        heads = itertools.takewhile(lambda row: all(c.is_header for c in row.cells), table[1:])
        depth, width = 1 + len(list(heads)), max(len(row.cells) for row in rows)
        for row in rows:
            while len(row.cells) < width:
                cells.add(row, "")
        header = DocRow(rows[0].line, [])
        for column in zip(*(row.cells for row in rows[:depth]), strict=True):
            cells.add(header, " ".join(dict.fromkeys(cell.written for cell in column)))
        yield [header, *rows[depth:]]


def _spread(table: Sequence[html_tables.HtmlRow], cells: _RowFiller) -> Iterator[DocRow]:
    """Repeats a cell in each place that it spans. One that fills its row is a title."""
    spanning: dict[int, tuple[str, int]] = {}
    for index, written in enumerate(table):
        row, own = DocRow(written.line, []), written.cells[::-1]
        if len(own) == 1 and own[0].columns > 1:
            own = [own[0]._replace(markup=f"<b>{own[0].markup}</b>", columns=1)]
        while True:
            markup, until = spanning.get(len(row.cells), ("", 0))
            if index < until:
                cells.add(row, markup)
            elif own:
                cell = own.pop()
                for _ in range(cell.columns):
                    spanning[len(row.cells)] = cell.markup, index + cell.rows
                    cells.add(row, cell.markup)
            else:
                break
        yield row


def _text(tokens: list[Token]) -> str:
    pieces, hidden = [], 0
    for token in tokens:
        if token.type in ("s_open", "s_close"):
            hidden += token.nesting
        elif token.type == "html_inline" and (tag := _TAG.match(token.content.lower())):
            if tag[2] in _SMALL_PRINT:
                hidden += -1 if tag[1] else 1
            elif tag[2] == "br":
                pieces.append("\n")
            elif tag[2] == "input":
                pieces.append("[x]" if "checked" in token.content else "[ ]")
            else:
                pieces += _ALT.findall(token.content)
        elif token.type in ("text", "text_special", "code_inline", "image") and hidden <= 0:
            pieces.append(token.content)
    return _REFERENCE.sub(r"\1", "".join(pieces)).strip()
