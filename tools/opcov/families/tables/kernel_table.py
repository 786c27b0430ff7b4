"""Kernel tables: CSV from any runtime that can dump its registry."""

import re
from collections.abc import Sequence

from opcov.families.tables import columns
from opcov.plugin import (
    DOMAIN,
    OPEN,
    OPEN_END,
    OPEN_ENDS,
    Facts,
    Op,
    Options,
    Registration,
    Source,
    VersionRange,
    backends_in,
    excerpt,
    parse_range,
    tables,
    types,
)

_OPTIONAL = ("domain", "backend", "start", "end", "versions", "open_end", "types", "supported")
# A table can be given as declarations too.
_OF_DECLARATIONS = ("private", "schemaless", "function")
_RANGE = re.compile(r"(\d+)\s*(?:-\s*(\d+)|\+)")


def read(source: Source, options: Options) -> Facts:
    """Reads a registration from each row, or from each range of its `versions`."""
    rows = list(columns.rows(source, options, ["op"], _OPTIONAL + _OF_DECLARATIONS))
    # The largest int is an open end as registries that match by schema spell it.
    implied = "this-schema" if any(row["end"] == str(OPEN) for row in rows) else ""
    has_supported = any("supported" in row.cells for row in rows)
    marks = {row["supported"].lower(): row for row in rows if row.flag("supported")}
    if "x" in marks and len(marks) > 1:
        problem = "`supported` is 'x', which beside another word for yes may mean no"
        raise marks["x"].error(problem, "Write true or false.")
    facts, denied = Facts(), []
    for row in rows:
        if not (backend := options.backend or row["backend"]):
            raise row.error(
                "this kernel has no backend",
                "Fill in a `backend` column, or name it with BACKEND=PATH or `backend = ...`.",
            )
        if has_supported and not row.flag("supported"):
            denied.append(row)
            continue
        try:
            taken = types.parse(row["types"])
        except ValueError as error:
            raise row.error(str(error), "Write types as in `float; (int8, float)`.") from error
        for versions in _ranges(row):
            facts.registrations.add(
                op=Op(domain=row["domain"] or options[DOMAIN], name=row["op"]),
                backend=backend,
                versions=versions,
                types=taken,
                matching=_matching(row, options[OPEN_END] or implied),
                origin=source.origin(row.line),
            )
    if denied:
        source.omit(
            denied[0].line, "the row says `supported` is no", count=len(denied), intended=True
        )
        facts.backends_read.extend(sorted({options.backend or row["backend"] for row in rows}))
    named = {name for row in rows for name in backends_in(row["backend"].lower())}
    if options.backend and len(named) > 1:
        raise source.error(
            0,
            f"the table has kernels of several backends, and was given as {options.backend!r}",
            "Do not name a backend for it, so that its `backend` column counts.",
        )
    return facts


def _ranges(row: tables.TableRow) -> Sequence[VersionRange | None]:
    """Beside `start`, bare numbers in `versions` are the schemas of a table of declarations."""
    written = [(row["start"] or "1", row["end"])] if row["start"] or row["end"] else []
    if row["versions"] and not ("start" in row.cells and not _RANGE.search(row["versions"])):
        if written or _RANGE.sub("", row["versions"]).strip(" ,;|"):
            raise row.error(
                f"`versions` is {excerpt(row['versions'])}, which does not say what is covered",
                "Write ranges, as in `1-6, 9-9, 13+`, or use `start` and `end` in its place.",
            )
        written = _RANGE.findall(row["versions"])
    try:
        return [parse_range(*each) for each in written] or [None]
    except ValueError as error:
        raise row.error(
            str(error), "Write whole numbers, and leave `end` empty for an open range."
        ) from error


def _matching(row: tables.TableRow, default: str) -> Registration.Matching:
    open_end = "-".join(row["open_end"].lower().replace("_", " ").split()) or default
    if open_end and open_end not in OPEN_ENDS:
        raise row.error(f"`open_end` is {excerpt(open_end)}", f"Write {' or '.join(OPEN_ENDS)}.")
    return OPEN_ENDS.get(open_end, Registration.UNSTATED)
