"""Lists and tables, which any project can write."""

from opcov.plugin import ANY_SUFFIX, DOMAIN, OPEN_END, Format, Unsupported, lazy

_CSV = [".csv", ".tsv"]
_HAS_OPS = lazy("opcov.families.tables.op_table", "recognizes")
_OP_COLUMN = "a header with the column op"

FORMATS = [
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
        [DOMAIN, OPEN_END],
        doc="CSV with a row for each kernel",
        lacks=_OP_COLUMN,
    ),
    Format(
        "table",
        ["cases"],
        [*_CSV, ANY_SUFFIX],
        lazy("opcov.families.tables.manifest"),
        doc="CSV with the columns `test` and `case`",
    ),
    Format(
        "table",
        ["waivers"],
        [*_CSV, ANY_SUFFIX],
        lazy("opcov.families.tables.waivers"),
        options=[DOMAIN],
        doc="CSV with the columns `op` and `reason`",
    ),
    Format(
        "table",
        ["aliases"],
        [*_CSV, ANY_SUFFIX],
        lazy("opcov.families.tables.aliases"),
        doc="CSV with the columns `name` and `op`",
    ),
    Format(
        "table",
        ["notes"],
        [*_CSV, ANY_SUFFIX],
        lazy("opcov.families.tables.notes"),
        options=[DOMAIN],
        doc="CSV with the columns `op` and `note`, and optionally `domain` and `backend`",
    ),
]

UNSUPPORTED = [
    Unsupported(
        "a spreadsheet",
        ["declared", "kernels", "cases", "waivers", "aliases", "notes"],
        [".xlsx", ".xls", ".ods"],
        "Save it as CSV.",
    )
]
