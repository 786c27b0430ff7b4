"""Waivers: CSV that names the cells to leave out, and says why."""

from opcov.families.tables import columns
from opcov.plugin import DOMAIN, Facts, Options, Source


def read(source: Source, options: Options) -> Facts:
    """Reads a waiver from each row."""
    facts = Facts()
    for row in columns.rows(source, options, ["op", "reason"], ["domain", "backend"]):
        facts.waivers.add(
            op=row["op"],
            domain=row["domain"] or options[DOMAIN],
            backend=row["backend"],
            reason=row["reason"],
            origin=source.origin(row.line),
        )
    return facts
