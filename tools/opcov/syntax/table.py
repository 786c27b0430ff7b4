"""CSV files as people save them: any common separator, a title, empty rows, any letter case."""

import collections
import csv
import dataclasses
import itertools
import re
from collections.abc import Collection, Iterator

from opcov.model.errors import InputError, excerpt
from opcov.model.source import Source

# As many as a spreadsheet has.
MAX_COLUMNS = 16_384

_SEPARATORS = ",;\t|"
# How far down the header may be.
_HEADER_LINES = 50
# A comment, or the fence round a table that was copied out of Markdown.
_SKIPPED = ("#", "```")
_HIDDEN = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_YES = {"true", "yes", "y", "1", "x"}
_NO = {"false", "no", "n", "0", ""}


@dataclasses.dataclass(slots=True)
class TableRow:
    """One row. A column that the file lacks reads as empty."""

    source: Source
    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def flag(self, column: str) -> bool:
        """Reads a yes-or-no column."""
        value = self[column].lower()
        if value not in _YES | _NO:
            raise self.error(f"`{column}` is {excerpt(self[column])}", "Write true or false.")
        return value in _YES

    def error(self, problem: str, remedy: str) -> InputError:
        """Returns an error at this row."""
        return self.source.error(self.line, problem, remedy)


def has_header(source: Source, required: Collection[str]) -> bool:
    """Tells whether a file has these columns. One that is not UTF-8 is for `rows` to refuse."""
    lines = source.head().splitlines()[:_HEADER_LINES]
    text = [line.decode("utf-8-sig", "ignore").replace("\0", "") for line in lines]
    return bool(_find_header(text, required))


class CsvFile:
    """A file whose header has been read.

    Attributes:
        header: The names of its columns, in lower case and with `_` between words.
        separator: What stands between its values.
    """

    def __init__(self, source: Source, required: Collection[str]) -> None:
        self._source, lines = source, source.lines()
        top = list(itertools.islice(lines, _HEADER_LINES))
        found = _find_header(top, required)
        if not found:
            raise source.error(
                1,
                f"found no header with the columns {', '.join(required)}",
                f"Start the file with a line such as `{','.join(required)}`.",
            )
        self._line, self.separator, self.header = found
        self._rest = itertools.chain(top[self._line :], lines)
        _check_header(source, self._line, self.header)
        self._written_header, self._is_all_named = self.header[:], all(self.header)

    def ignore_all_but(self, known: Collection[str]) -> None:
        """Tells the user of each other column."""
        for column in self.header:
            if column and column not in known:
                self._source.warn(
                    self._line,
                    f"the column {excerpt(column)} is ignored",
                    f"The columns that are read are: {', '.join(known)}.",
                )

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """Yields the line and the values of each record below the header, as they are written."""
        reader = csv.reader(
            self._rest, delimiter=self.separator, skipinitialspace=True, strict=True
        )
        line = first = self._line + 1
        try:
            for values in reader:
                yield line, values
                line = first + reader.line_num
        except csv.Error as error:
            raise self._source.error(
                line,
                f"this is not valid CSV: {error}",
                "Check the quotes on this row, and the length of its values.",
            ) from error

    def row(
        self, line: int, written: list[str], required: Collection[str], *, is_whole: bool = False
    ) -> TableRow | None:
        """Returns a record as a row, or None if it is empty, a comment or the header again.

        A record that the caller knows to be a whole row is no comment, even if it starts with `#`.
        """
        values, header, again = list(map(str.strip, written)), self.header, self._written_header
        if not "".join(values).isprintable():
            values = self._cleaned(line, values)
        if not any(values) or (values[0].startswith(_SKIPPED) and not is_whole):
            return None
        if values[0][:1].lower() == again[0][:1] and column_names(values) == again:
            return None
        row = TableRow(self._source, line, dict(zip(header, values, strict=False)))
        if len(values) > len(header) or not self._is_all_named:
            self._check_unnamed(row, values)
        for column in required:
            if not row[column]:
                raise row.error(f"`{column}` is empty", "Fill it in, or remove the row.")
        return row

    def _cleaned(self, line: int, values: list[str]) -> list[str]:
        """Takes out a terminal's colours, and the BOM of a file that was joined to this one."""
        values = [_COLOUR.sub("", value).strip() for value in values]
        if values[0].startswith("\ufeff"):
            values[0] = values[0][1:].strip('"')
        if values[0].startswith(_SKIPPED):
            return values
        for value in values:
            if hidden := _HIDDEN.search(value):
                problem = f"{excerpt(value)} holds the invisible character {hidden[0]!r}"
                raise self._source.error(line, problem, "Remove it.")
        return values

    def _check_unnamed(self, row: TableRow, values: list[str]) -> None:
        """pandas and R number the rows in a first column that has no name."""
        for at, (column, value) in enumerate(itertools.zip_longest(self.header, values)):
            if value and not column and not (at == 0 and value.isdecimal()):
                raise row.error(
                    f"{excerpt(value)} is in a column with no name",
                    f"Name the column, or put quotes round a value that holds {self.separator!r}.",
                )


def rows(
    source: Source, required: Collection[str], optional: Collection[str]
) -> Iterator[TableRow]:
    """Yields the rows below the header, each with a value in every required column."""
    table = CsvFile(source, required)
    table.ignore_all_but([*required, *optional])
    return filter(None, (table.row(*record, required) for record in table.records()))


def _find_header(lines: list[str], required: Collection[str]) -> tuple[int, str, list[str]] | None:
    for number, line in enumerate(lines[:_HEADER_LINES], 1):
        separator = max(_SEPARATORS, key=line.count)
        values = line.split(separator, MAX_COLUMNS)
        header = column_names([value.strip().strip('"') for value in values])
        if all(column in header for column in required):
            return number, separator, header
    return None


def _check_header(source: Source, line: int, header: list[str]) -> None:
    if len(header) > MAX_COLUMNS:
        raise source.error(
            line,
            f"the table has more than the limit of {MAX_COLUMNS:,} columns",
            "Check that each row is on a line of its own.",
        )
    for column, count in collections.Counter(filter(None, header)).items():
        if count > 1:
            raise source.error(line, f"two columns are named {excerpt(column)}", "Remove one.")


def column_names(values: list[str]) -> list[str]:
    """Returns headings as the names of columns."""
    return ["_".join(value.lower().replace("-", " ").split()) for value in values]
