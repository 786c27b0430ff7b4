"""The tables of a Markdown file, as GitHub shows them."""

import re
from typing import NamedTuple

import markdown_it
from markdown_it.token import Token

from opcov.model.source import Source

MAX_BYTES = 4 * 2**20
MAX_CELL = 4096
MAX_COLUMNS = 256

_FOOTNOTE = re.compile(r"\[\^[^][]*\]")
# A link whose target is defined nowhere.
_REFERENCE = re.compile(r"\[([^][]+)\]\[[^][]*\]")
_TAG = re.compile(r"<(/?)(\w+)")
_ALT = re.compile(r"""\balt\s*=\s*["']([^"']*)""")
_SMALL_PRINT = ("sub", "sup", "small")


class Cell(NamedTuple):
    """A cell.

    Attributes:
        text: What a reader sees, less footnotes and small print. An image is its `alt`.
        written: Its markup.
    """

    text: str
    written: str


class Row(NamedTuple):
    """A row, with as many cells as its table's header."""

    line: int
    cells: list[Cell]


class Table(NamedTuple):
    """A table, and the heading that it stands under."""

    heading: str
    header: Row
    rows: list[Row]


def tables(source: Source) -> list[Table]:
    """Returns the tables, less any that are in a code block or a comment."""
    if len(source.data()) > MAX_BYTES:
        raise source.error(
            0, "the file is larger than the limit of 4 MiB for Markdown", "Split it."
        )
    # Only the cells' own markup is parsed, and each distinct cell once.
    blocks = markdown_it.MarkdownIt("commonmark").enable("table").disable("inline")
    inline = markdown_it.MarkdownIt("commonmark").enable("strikethrough")
    links: dict[str, object] = {}
    seen: dict[str, Cell] = {}
    found: list[Table] = []
    heading, within, row = "", "", Row(0, [])
    for token in blocks.parse(source.text(), links):
        if token.type == "tr_open" and token.map:
            row = Row(token.map[0] + 1, [])
            if within == "thead_open":
                found.append(Table(heading, row, []))
            else:
                found[-1].rows.append(row)
        elif token.type == "inline" and within == "heading_open":
            heading = token.content
        elif token.type == "inline" and within in ("th_open", "td_open"):
            if len(written := token.content) > MAX_CELL:
                raise source.error(
                    row.line, f"a cell is longer than the limit of {MAX_CELL}", "Shorten it."
                )
            if len(row.cells) == MAX_COLUMNS:
                raise source.error(
                    row.line,
                    f"there are more columns than the limit of {MAX_COLUMNS}",
                    "Use fewer.",
                )
            if written not in seen:
                parsed = inline.parseInline(_FOOTNOTE.sub("", written), links)
                seen[written] = Cell(_text(parsed[0].children or []), written)
            row.cells.append(seen[written])
        within = token.type
    return found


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
