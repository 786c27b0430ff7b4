"""The tables of a reStructuredText file: grid, simple, `list-table` and `csv-table`."""

import re
from collections.abc import Iterator

from docutils import core, nodes

from opcov.model.source import Source
from opcov.syntax.markdown import MAX_COLUMNS, DocCell, DocRow, DocTable

MAX_BYTES = 2**20

# Nothing but the file itself is read, and markup that only Sphinx knows is no error.
_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "doctitle_xform": False,
    "syntax_highlight": "none",
    "report_level": 5,
    "halt_level": 5,
}
# Sphinx's directives that show their content, which docutils would drop.
_WRAPPER = re.compile(
    r"^( *\.\. +)(?:only|ifconfig|tabs?|tab-set|tab-item|group-tab|dropdown|toggle)::.*"
    r"((?:\n +:[\w-]+:.*)*)",
    re.MULTILINE,
)
_ROLE = re.compile(r":[\w:+.-]+:`[~!]?([^`<]*)(?:<[^`]*)?`")
_OF_TABLE = re.compile(r'(?i)malformed table|"(?:list-|csv-)?table"')
_UNSEEN = nodes.footnote_reference, nodes.superscript, nodes.subscript, nodes.Invisible


def tables(source: Source) -> list[DocTable]:
    """Returns the tables. The first row of one with no header stands for that."""
    if len(source.data()) > MAX_BYTES:
        problem = "the file is larger than the limit of 1 MiB for reStructuredText"
        raise source.error(0, problem, "Split it.")
    text = _WRAPPER.sub(lambda m: f"{m[1]}container::" + "\n" * m[2].count("\n"), source.text())
    try:
        document = core.publish_doctree(text, settings_overrides=_SETTINGS)
    except RecursionError as error:
        raise source.error(0, "the markup is nested too deeply", "Flatten it.") from error
    for message in document.parse_messages:
        problem = message[0].astext()
        if _OF_TABLE.search(problem) or "line-length-limit" in problem:
            remedy = "Correct it, and keep its rows in this file."
            problem = f"this table cannot be read: {' '.join(problem.split())}"
            raise source.error(message.get("line") or 0, problem, remedy)
    lines = text.split("\n")
    return [_table(source, lines, table) for table in document.findall(nodes.table)]


def _table(source: Source, lines: list[str], table: nodes.table) -> DocTable:
    """A header of several rows becomes one, in which `CPU` above `int8` is `CPU int8`."""
    group = table.next_node(nodes.tgroup)
    if group["cols"] > MAX_COLUMNS:
        problem = f"there are more columns than the limit of {MAX_COLUMNS}"
        raise source.error(table.line or 0, problem, "Use fewer.")
    parts = [part for part in group if isinstance(part, (nodes.thead, nodes.tbody))]
    rows, line = [], (table.line or 1) - 1
    for cells in _spread([row for part in parts for row in part], group["cols"]):
        line = _line_after(lines, line, cells)
        rows.append(DocRow(line, cells))
    depth = len(parts[0]) if parts[1:] else 1
    columns = zip(*(row.cells for row in rows[:depth]), strict=True)
    texts = (" ".join(dict.fromkeys(cell.text for cell in column)).strip() for column in columns)
    section = table.parent
    while section.parent and not isinstance(section, nodes.section):
        section = section.parent
    heading = section[0].astext() if section.parent else ""
    return DocTable(
        heading,
        DocRow(rows[0].line, [DocCell(text, text) for text in texts]),
        rows[depth:],
    )


def _spread(rows: list[nodes.row], width: int) -> Iterator[list[DocCell]]:
    """Repeats a cell in each place that it spans. One that fills its row is a title."""
    spanning: dict[int, tuple[DocCell, int]] = {}
    for index, row in enumerate(rows):
        entries = iter(row)
        if len(row) == 1 < width == row[0].get("morecols", 0) + 1:
            title = _text(row[0]).strip()
            yield [DocCell(title, f"**{title}**"), *[DocCell("", "")] * (width - 1)]
            continue
        for column in range(width):
            if spanning.get(column, (None, -1))[1] < index:
                entry = next(entries, nodes.entry())
                text = _text(entry).strip()
                cell = DocCell(text, f"**{text}**" if entry.next_node(nodes.strong) else text)
                for more in range(entry.get("morecols", 0) + 1):
                    spanning[column + more] = cell, index + entry.get("morerows", 0)
        yield [spanning[column][0] for column in range(width)]


def _line_after(lines: list[str], previous: int, cells: list[DocCell]) -> int:
    """Finds a row by its first word, since docutils keeps no line for those of a `csv-table`."""
    word = re.search(r"\w+", " ".join(cell.text for cell in cells))
    whole = re.compile(rf"\b{word[0]}\b" if word else "")
    near = range(previous, min(previous + 200, len(lines)))
    found = (at + 1 for at in near if whole.search(lines[at]) and "table::" not in lines[at])
    return next(found, previous + 1)


def _text(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return str(_ROLE.sub(r"\1", node.astext().replace("\n", " ")))
    if isinstance(node, (*_UNSEEN, nodes.system_message)):
        return ""
    if isinstance(node, nodes.image):
        return str(node.get("alt", ""))
    inner = "".join(map(_text, node.children))
    return f"{inner}\n" if isinstance(node, (nodes.paragraph, nodes.line)) else inner
