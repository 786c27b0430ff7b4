"""Waivers: CSV that names the cells to leave out, and says why."""

from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts
from opcov.readers.options import ReadOptions
from opcov.syntax import table


def read(source: Source, options: ReadOptions) -> Facts:
    """Reads a waiver from each row."""
    facts = Facts()
    for row in table.rows(source, ["op", "reason"], ["domain", "backend"]):
        facts.waivers.add(
            op=row["op"],
            domain=row["domain"] or options.domain,
            backend=row["backend"],
            reason=row["reason"],
            origin=source.origin(row.line),
        )
    return facts
