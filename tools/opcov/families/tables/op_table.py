"""Op lists as CSV."""

import re

from opcov.model.ops import tell_namesakes_apart
from opcov.model.source import Source
from opcov.model.versions import parse_version
from opcov.proto.facts_pb2 import Facts, Op, Schema
from opcov.readers.options import ReadOptions
from opcov.syntax import table

_OPTIONAL = ("domain", "versions", "private", "schemaless", "function")


def read(source: Source, options: ReadOptions) -> Facts:
    """Reads a declaration from each row."""
    facts = Facts()
    for row in table.rows(source, ["op"], _OPTIONAL):
        try:
            versions = {parse_version(text) for text in re.findall(r"[^\s,;|]+", row["versions"])}
        except ValueError as error:
            raise row.error(
                str(error), "List the opset at which each schema starts, as in `1 11 13`."
            ) from error
        facts.declarations.add(
            op=Op(domain=row["domain"] or options.domain, name=row["op"]),
            schemas=[Schema(since=version) for version in sorted(versions)],
            function=row.flag("function"),
            private=row.flag("private"),
            schemaless=row.flag("schemaless"),
            origin=source.origin(row.line),
        )
    tell_namesakes_apart([declaration.op for declaration in facts.declarations])
    return facts
