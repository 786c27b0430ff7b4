"""Aliases: CSV that says which declared op a name stands for."""

import re

from opcov.families.tables import columns
from opcov.plugin import Facts, OpKey, Options, Source


def read(source: Source, options: Options) -> Facts:
    """Reads an alias from each row, and one for each op of a row that lists several."""
    facts = Facts()
    for row in columns.rows(source, options, ["name", "op"]):
        if not (ops := re.findall(r"[^\s,;|]+", row["op"])):
            raise row.error("`op` names no op", "Fill it in, or remove the row.")
        for op in ops:
            facts.aliases.add(
                name=OpKey.parse(row["name"]).message(),
                op=OpKey.parse(op).message(),
                origin=source.origin(row.line),
            )
    return facts
