"""CSV files as people save them: any common separator, a title, empty rows, any letter case."""

import csv
import dataclasses
import io
import itertools
from collections.abc import Collection, Iterator

from opcov.model.errors import InputError, excerpt
from opcov.model.source import Source

_SEPARATORS = ",;\t|"
# How far down the header may be.
_HEADER_LINES = 50
_YES = {"true", "yes", "y", "1", "x"}
_NO = {"false", "no", "n", "0", ""}


@dataclasses.dataclass(frozen=True)
class Row:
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


def rows(source: Source, required: Collection[str], optional: Collection[str]) -> Iterator[Row]:
    """Yields the rows below the header, each with a value in every required column."""
    lines = io.StringIO(source.text()).readlines()
    header_line, separator, header = _find_header(source, lines, required)
    for column in filter(None, header):
        if header.count(column) > 1:
            raise source.error(header_line, f"two columns are named {column!r}", "Remove one.")
        if column not in (*required, *optional):
            source.warn(
                header_line,
                f"the column {excerpt(column)} is ignored",
                f"The columns that are read are: {', '.join((*required, *optional))}.",
            )
    for line, values in _records(source, lines, header_line, separator):
        if not any(values) or values[0].startswith("#") or _names(values) == header:
            continue
        row = Row(source, line, dict(zip(header, values, strict=False)))
        pairs = itertools.zip_longest(header, values)
        if stray := next((value for column, value in pairs if value and not column), None):
            raise row.error(
                f"{excerpt(stray)} is in a column with no name",
                f"Name the column, or put quotes round a value that holds {separator!r}.",
            )
        for column in required:
            if not row[column]:
                raise row.error(f"`{column}` is empty", "Fill it in, or remove the row.")
        yield row


def _find_header(
    source: Source, lines: list[str], required: Collection[str]
) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:_HEADER_LINES], 1):
        separator = max(_SEPARATORS, key=line.count)
        header = _names([value.strip().strip('"') for value in line.split(separator)])
        if all(column in header for column in required):
            return number, separator, header
    raise source.error(
        1,
        f"found no header with the columns {', '.join(required)}",
        f"Start the file with a line such as `{','.join(required)}`.",
    )


def _names(values: list[str]) -> list[str]:
    return ["_".join(value.lower().replace("-", " ").split()) for value in values]


def _records(
    source: Source, lines: list[str], skip: int, separator: str
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(lines[skip:], delimiter=separator, skipinitialspace=True, strict=True)
    line = skip + 1
    try:
        for values in reader:
            yield line, [value.strip() for value in values]
            line = skip + reader.line_num + 1
    except csv.Error as error:
        raise source.error(
            line, f"this is not valid CSV: {error}", "Check the quotes on this row."
        ) from error
