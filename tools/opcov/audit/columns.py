"""Finds the tables of ops in a page, and in each the column of names and those of backends."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from opcov.audit.claims import Marks, is_blank
from opcov.audit.request import NO_BACKEND, RST_SUFFIXES
from opcov.audit.row_names import RowNames, names_in
from opcov.model.errors import choose_among, excerpt
from opcov.model.reports import find_backend
from opcov.model.source import Source
from opcov.proto.report_pb2 import Report
from opcov.syntax import markdown

_WORD = re.compile(r"[^\W_]+")
_OF_OPS = re.compile(r"(?i)\b(?:op|operator|operation|kernel|layer)s?\b")
# The header of a column of short cells that tell of the op itself, and claim nothing.
_ABOUT_THE_OP = re.compile(
    r"(?i)#|no\.?|id|domain|dialect|namespace|(?:since )?(?:opset|version)s?|since"
)
_MOST_WORDS = 16


class OpTable(NamedTuple):
    """A table of ops.

    Attributes:
        table: The table.
        names: The index of the column that names the ops.
        backends: For each column that is to be checked, the index of the report's.
        unchecked: The headers of the other columns that hold marks.
    """

    table: markdown.DocTable
    names: int
    backends: dict[int, int]
    unchecked: list[str]


def find(
    source: Source, report: Report, names: RowNames, marks: Marks, given: Mapping[str, str]
) -> tuple[list[OpTable], list[int]]:
    """Returns the tables of ops and the lines of the others, given the backends of some headers."""
    tables = [part for table in _tables(source) for part in _side_by_side(table)]
    aside = {_words(header) for header, name in given.items() if name == NO_BACKEND}
    chosen = {
        _words(header): find_backend(report, name)
        for header, name in given.items()
        if name != NO_BACKEND
    }
    own = [_names_column(table, names) for table in tables]
    # A table whose every row is stale is known by having the header of another.
    by_header = {_header(t): c for t, c in zip(tables, own, strict=True) if c is not None}
    found, others = [], []
    for table, column in zip(tables, own, strict=True):
        if (column := by_header.get(_header(table)) if column is None else column) is None:
            others.append(table.header.line)
        else:
            found.append(_columns(table, column, report, marks, chosen, aside))
    if not found:
        raise source.error(
            tables[0].header.line,
            "no table here has a column of the report's ops",
            "Check that it is the right report. If the names differ, give aliases.",
        )
    headers = [cell.text for each in found for cell in each.table.header.cells]
    for header in given:
        if _words(header) not in map(_words, headers):
            raise source.error(
                found[0].table.header.line,
                f"there is no column {excerpt(header)}",
                choose_among(header, dict.fromkeys(headers)),
            )
    unchecked = [header for each in found for header in each.unchecked]
    if report.backends and unchecked and not any(each.backends for each in found):
        raise source.error(
            found[0].table.header.line,
            "no column is named as one of the report's backends: "
            + ", ".join(backend.name for backend in report.backends),
            f"Say which is which, as in --column {excerpt(f'{unchecked[0]}=BACKEND')}, or with "
            "`columns` in a BUILD or project file.",
        )
    return found, others


def _tables(source: Source) -> list[markdown.DocTable]:
    if source.path.name.lower().endswith(RST_SUFFIXES):
        from opcov.syntax import rst

        if found := rst.tables(source):
            return found
        remedy = "A table is a grid, a simple one, a `list-table` or a `csv-table`."
        raise source.error(0, "there is no reStructuredText table here", remedy)
    if found := markdown.tables(source):
        return found
    remedy = "A table needs a line such as `| --- | --- |` below its header, with as many cells."
    raise source.error(0, "there is no Markdown table here", remedy)


def _side_by_side(table: markdown.DocTable) -> list[markdown.DocTable]:
    """Splits a table whose header repeats, as `Op | CPU | Op | CPU` does."""
    header = _header(table)
    widths = range(1, len(header) + 1)
    width = next(each for each in widths if header == header[:each] * (len(header) // each))
    if not header[0]:
        return [table]

    def part(row: markdown.DocRow, start: int) -> markdown.DocRow:
        return row._replace(cells=row.cells[start : start + width])

    return [
        table._replace(header=part(table.header, at), rows=[part(row, at) for row in table.rows])
        for at in range(0, len(header), width)
    ]


def _header(table: markdown.DocTable) -> tuple[str, ...]:
    return tuple(cell.text.casefold() for cell in table.header.cells)


def _names_column(table: markdown.DocTable, names: RowNames) -> int | None:
    """A legend can have a word that is also an op, so one name is not enough for any header."""
    counts = [
        sum(_is_op(row.cells[index], names) for row in table.rows)
        for index in range(len(table.header.cells))
    ]
    best = counts.index(max(counts))
    if counts[best] and 2 * counts[best] >= len(table.rows):
        return best
    headed = [i for i, cell in enumerate(table.header.cells) if _OF_OPS.search(cell.text)]
    return next((index for index in headed if counts[index]), None)


def _is_op(cell: markdown.DocCell, names: RowNames) -> bool:
    return bool(names.whole(cell)) or any(map(names.ops, names_in(cell)))


def _columns(
    table: markdown.DocTable,
    names: int,
    report: Report,
    marks: Marks,
    chosen: Mapping[tuple[str, ...], int],
    aside: set[tuple[str, ...]],
) -> OpTable:
    """The user has `chosen` the backends of some headers, and set others `aside`."""
    headers = {i: _words(cell.text) for i, cell in enumerate(table.header.cells) if i != names}
    headers = {index: words for index, words in headers.items() if words not in aside}
    marked = [i for i in headers if _holds_marks([row.cells[i] for row in table.rows], marks)]
    titles = {backend.name: backend.title for backend in report.settings.backends}
    named = {
        _words(text): index
        for index, backend in enumerate(report.backends)
        for text in (titles.get(backend.name), backend.name)
        if text
    }
    named = {words: index for words, index in named.items() if index not in chosen.values()}
    named |= chosen
    backends = {i: named[words] for i, words in headers.items() if words in named}
    # `CPU support` is about `cpu`, unless another column is as well.
    within = {i: _named_within(headers[i], named) for i in marked if i not in backends}
    for index, found in within.items():
        if len(found) == 1 and not found & {*backends.values(), *chosen.values()}:
            rivals = sum(bool(found & others) for others in within.values())
            backends |= {index: min(found)} if rivals == 1 else {}
    if len(report.backends) == len(marked) == 1 and not (backends or chosen):
        backends = {marked[0]: 0}
    others = (table.header.cells[i].text for i in marked if i not in backends)
    unchecked = [header for header in others if not _ABOUT_THE_OP.fullmatch(header)]
    return OpTable(table, names, backends, unchecked)


def _holds_marks(cells: Sequence[markdown.DocCell], marks: Marks) -> bool:
    """A remark such as `No support for int8.` starts with a mark, but is more than one."""
    filled = [cell for cell in cells if not is_blank(cell)]
    known = (cell for cell in filled if marks.claim(cell) or len(cell.text) < 3)
    short = sum(len(re.findall(r"[^\W\d_]+", cell.text)) < 3 for cell in known)
    return 2 * short > len(filled)


def _named_within(words: tuple[str, ...], named: Mapping[tuple[str, ...], int]) -> set[int]:
    count = min(len(words), _MOST_WORDS)
    runs = (words[start:end] for start in range(count) for end in range(start + 1, count + 1))
    return {named[run] for run in runs if run in named}


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold())) or (text,)
