"""The cells of the HTML tables in a text, with their markup as it is."""

import re
from typing import NamedTuple

# A comment and Markdown's inline code are matched only to be passed over.
_PART = re.compile(
    r"<!--.*?(?:-->|\Z)|`[^`\n]*`|<(?P<closes>/?)(?P<tag>table|tr|td|th)(?P<rest>\s[^<>]*)?>",
    re.DOTALL | re.IGNORECASE,
)


class HtmlCell(NamedTuple):
    """A `td` or, if it `is_header`, a `th`, with how many columns and rows it spans."""

    markup: str
    is_header: bool
    columns: int
    rows: int


class HtmlRow(NamedTuple):
    """A `tr`."""

    line: int
    cells: list[HtmlCell]


def tables(text: str) -> list[list[HtmlRow]]:
    """Returns each table's rows. As in a browser, the end tags of rows and cells are optional."""
    found: list[list[HtmlRow]] = []
    within: list[list[HtmlRow]] = []
    cell, line, counted = None, 1, 0
    for tag in (part for part in _PART.finditer(f"{text}</table>") if part["tag"]):
        line, counted = line + text.count("\n", counted, tag.start()), tag.start()
        if cell:
            within[-1][-1].cells.append(_cell(cell, text[cell.end() : tag.start()]))
        cell, name = None, tag["closes"] + tag["tag"].lower()
        if name == "table":
            found.append([])
            within.append(found[-1])
        elif within and name == "/table":
            within.pop()
        elif within and name in ("tr", "td", "th"):
            if name == "tr" or not within[-1]:
                within[-1].append(HtmlRow(line, []))
            cell = None if name == "tr" else tag
    return [kept for rows in found if (kept := [row for row in rows if row.cells])]


def _cell(tag: re.Match[str], markup: str) -> HtmlCell:
    columns, rows = (
        re.search(rf"""(?i)\b{name}span\s*=\s*["']?([1-9][0-9]{{0,5}})""", tag["rest"] or "")
        for name in ("col", "row")
    )
    spans = (int(found[1]) if found else 1 for found in (columns, rows))
    return HtmlCell(" ".join(markup.split()), tag["tag"].lower() == "th", *spans)
