"""Op lists as CSV."""

import difflib
import re

from opcov.plugin import DOMAIN, Facts, Op, Options, Schema, Source, excerpt, parse_version, tables

_OPTIONAL = ("domain", "versions", "private", "schemaless", "function")


def recognizes(source: Source, options: Options) -> bool:
    """Tells a table of ops, or of their kernels, from other files."""
    return tables.has_header(source, ["op"])


def read(source: Source, options: Options) -> Facts:
    """Reads a declaration from each row."""
    facts = Facts()
    # A dump's folder has its kernels beside its schemas, and an op that has a kernel may have none.
    if source.searched and tables.has_header(source, ["op", "backend", "open_end"]):
        remedy = "To take its ops for declarations, give it by name."
        source.leave_out("it is a table of kernels", remedy, intended=True)
        return facts
    for column in tables.CsvFile(source, ["op"]).header:
        if column not in _OPTIONAL and (
            near := difflib.get_close_matches(column, _OPTIONAL, 1, 0.8)
        ):
            problem = f"the column {excerpt(column)} is not read, and could change which ops count"
            raise source.error(0, problem, f"Rename it as {near[0]}, or as something else.")
    for row in tables.rows(source, ["op"], _OPTIONAL):
        try:
            versions = {parse_version(text) for text in re.findall(r"[^\s,;|]+", row["versions"])}
        except ValueError as error:
            raise row.error(
                str(error), "List the opset at which each schema starts, as in `1 11 13`."
            ) from error
        facts.declarations.add(
            op=Op(domain=row["domain"] or options[DOMAIN], name=row["op"]),
            schemas=[Schema(since=version) for version in sorted(versions)],
            function=row.flag("function"),
            # An engine's variant of an op has no schema of its own, and is no op.
            private=row.flag("private") or (row.flag("schemaless") and "_ENGINE_" in row["op"]),
            schemaless=row.flag("schemaless"),
            origin=source.origin(row.line),
        )
    return facts
