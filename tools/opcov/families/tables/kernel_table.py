"""Kernel tables: CSV from any runtime that can dump its registry."""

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
    backends_in,
    excerpt,
    parse_range,
    tables,
    types,
)

_OPTIONAL = ("domain", "backend", "start", "end", "open_end", "types")


def read(source: Source, options: Options) -> Facts:
    """Reads a registration from each row."""
    rows = list(tables.rows(source, ["op"], _OPTIONAL))
    # The largest int is an open end as registries that match by schema spell it.
    implied = "this-schema" if any(row["end"] == str(OPEN) for row in rows) else ""
    facts = Facts()
    for row in rows:
        registration = facts.registrations.add(
            op=Op(domain=row["domain"] or options[DOMAIN], name=row["op"]),
            backend=options.backend or row["backend"],
            matching=_matching(row, options[OPEN_END] or implied),
            origin=source.origin(row.line),
        )
        if not registration.backend:
            raise row.error(
                "this kernel has no backend",
                "Fill in a `backend` column, or name it with BACKEND=PATH or `backend = ...`.",
            )
        try:
            if row["start"] or row["end"]:
                registration.versions.CopyFrom(parse_range(row["start"] or "1", row["end"]))
        except ValueError as error:
            raise row.error(
                str(error), "Write whole numbers, and leave `end` empty for an open range."
            ) from error
        try:
            registration.types.extend(types.parse(row["types"]))
        except ValueError as error:
            raise row.error(str(error), "Write types as in `float; (int8, float)`.") from error
    if (
        options.backend
        and len({name for row in rows for name in backends_in(row["backend"].lower())}) > 1
    ):
        raise source.error(
            0,
            f"the table has kernels of several backends, and was given as {options.backend!r}",
            "Do not name a backend for it, so that its `backend` column counts.",
        )
    return facts


def _matching(row: tables.TableRow, default: str) -> Registration.Matching:
    open_end = "-".join(row["open_end"].lower().replace("_", " ").split()) or default
    if open_end and open_end not in OPEN_ENDS:
        raise row.error(f"`open_end` is {excerpt(open_end)}", f"Write {' or '.join(OPEN_ENDS)}.")
    return OPEN_ENDS.get(open_end, Registration.UNSTATED)
