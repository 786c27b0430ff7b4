"""Lists and tables, which any project can write."""

from collections.abc import Mapping

from opcov.plugin import ANY_SUFFIX, DOMAIN, OPEN_END, Family, Format, Option, Unsupported, lazy

COLUMNS = Option[Mapping[str, str]](
    "columns",
    "What a table of outcomes calls its columns, where it does not call them `op`, `outcome`, "
    "`backend`, `name`, `reason`, `types`, `opset` or `domain`.",
    {},
    flag="column",
    metavar="COLUMN=HEADING",
)
OUTCOMES = Option[Mapping[str, str]](
    "outcomes",
    "What each of a table's own words for an outcome means: passed, failed, skipped or flaky. A "
    "word can be a glob such as `FATAL*`, or a regex that starts with `^`. The rest of the outcome "
    "is then the reason.",
    {},
    flag="outcome",
    metavar="WORD=OUTCOME",
    choices=("passed", "failed", "skipped", "flaky"),
)
CLAIMS = Option(
    "claims", "The rows of a table of outcomes are claims of support, and no test ran.", False
)
IGNORE_COLUMNS = Option[tuple[str, ...]](
    "ignore_columns",
    "Columns of a table that are not read, and do not change what a row says.",
    (),
    flag="ignore-column",
    metavar="HEADING",
)

_CSV = [".csv", ".tsv"]
_HAS_OPS = lazy("opcov.families.tables.op_table", "recognizes")
_OP_COLUMN = "a header with the column op"


def _side_table(role: str, columns: str, *options: Option[str]) -> Format:
    return Format(
        "table",
        [role],
        [*_CSV, ANY_SUFFIX],
        lazy("opcov.families.tables.side_tables", f"read_{role}"),
        options=[*options, IGNORE_COLUMNS],
        doc=f"CSV with the columns {columns}",
    )


FAMILY = Family(
    formats=[
        Format(
            "op-list",
            ["declared"],
            [".txt", ".list", ".lst"],
            lazy("opcov.families.tables.op_list"),
            options=[DOMAIN],
            doc="One `Name` or `domain:Name` a line",
        ),
        Format(
            "op-table",
            ["declared"],
            _CSV,
            lazy("opcov.families.tables.op_table"),
            _HAS_OPS,
            [DOMAIN],
            doc="CSV with a row for each op",
            lacks=_OP_COLUMN,
        ),
        Format(
            "table",
            ["kernels"],
            _CSV,
            lazy("opcov.families.tables.kernel_table"),
            _HAS_OPS,
            [DOMAIN, OPEN_END, IGNORE_COLUMNS],
            doc="CSV with a row for each kernel",
            lacks=_OP_COLUMN,
        ),
        Format(
            "table",
            ["results"],
            _CSV,
            lazy("opcov.families.tables.outcome_table"),
            lazy("opcov.families.tables.outcome_table", "recognizes"),
            [COLUMNS, OUTCOMES, CLAIMS, DOMAIN],
            doc="CSV with a row for each case, and the columns `outcome` and `op` or `name`",
            lacks="a header with the columns outcome and op",
        ),
        _side_table("cases", "`test` and `case`, and optionally `reason`"),
        _side_table("waivers", "`op` and `reason`", DOMAIN),
        _side_table("aliases", "`name` and `op`"),
        _side_table("notes", "`op` and `note`, and optionally `domain` and `backend`", DOMAIN),
    ],
    unsupported=[
        Unsupported(
            "a spreadsheet",
            ["declared", "kernels", "results", "cases", "waivers", "aliases", "notes"],
            [".xlsx", ".xls", ".ods"],
            "Save it as CSV.",
        )
    ],
)
