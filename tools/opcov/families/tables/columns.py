"""Columns that are not read. One such as `device` or `status` could narrow what its row says."""

import re
from collections.abc import Collection, Iterator

from opcov.families.tables import IGNORE_COLUMNS
from opcov.plugin import Options, Source, excerpt, tables

# These say where a row is from, or describe it.
_REMARK = re.compile(
    r"(?:note|comment|remark)s?(?:_.*)?|description|docs?|url|link|file|path|line|source|owner|"
    r"author|date|issue|ticket|bug|id|category|kernel|kernel_name|class"
)
# A remark that is just one of these takes back the kernel of its row.
_DENIAL = re.compile(
    r"(?i)no|none|false|n/?a|todo|planned|missing|removed|disabled|stub"
    r"|(?:un|not[ _])(?:supported|implemented|registered|available)(?: yet)?\.?"
)
# These name the kernel of a row, which may have none if they are blank.
_NAMING = "kernel", "kernel_name", "class"
_BLANK = re.compile(r"(?i)\W*|null|nullptr|nil|nan")


def rows(
    source: Source, options: Options, required: Collection[str], optional: Collection[str] = ()
) -> Iterator[tables.TableRow]:
    """Yields a table's rows, and refuses one with a value in a column that may matter."""
    file, known = tables.CsvFile(source, required), [*required, *optional]
    ignored = tables.column_names(list(options[IGNORE_COLUMNS]))
    further = [column for column in file.header if column and column not in (*known, *ignored)]
    unread = [column for column in further if not _REMARK.fullmatch(column)]
    remarks = [column for column in further if column not in unread and options.role == "kernels"]
    naming = [column for column in remarks if column in _NAMING and "supported" not in file.header]
    file.ignore_all_but([*known, *ignored, *unread])
    for row in filter(None, (file.row(*record, required) for record in file.records())):
        narrowing = [column for column in unread if row[column]]
        narrowing += [column for column in remarks if _DENIAL.fullmatch(row[column])]
        if blank := [column for column in naming if _BLANK.fullmatch(row[column])]:
            raise row.error(
                f"`{blank[0]}` names no kernel, so the op may have none",
                "Remove the row, or add a column `supported`. If the column changes nothing, name "
                "it in `ignore_columns` (--ignore-column).",
            )
        if narrowing:
            raise row.error(
                f"the column {excerpt(narrowing[0])} is not read, and could narrow what this row "
                "says",
                f"Rename it as one of: {', '.join(known)}. If it changes nothing, name it in "
                "`ignore_columns` (--ignore-column).",
            )
        yield row
