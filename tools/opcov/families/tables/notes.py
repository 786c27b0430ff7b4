"""Notes: CSV with a remark for the cells of an op."""

from opcov.families.tables import columns
from opcov.plugin import DOMAIN, Facts, Op, Options, Source


def read(source: Source, options: Options) -> Facts:
    """Reads a note from each row."""
    facts = Facts()
    for row in columns.rows(source, options, ["op", "note"], ["domain", "backend"]):
        facts.notes.add(
            op=Op(domain=row["domain"] or options[DOMAIN], name=row["op"]),
            backend=row["backend"],
            text=row["note"],
            origin=source.origin(row.line),
        )
    return facts
