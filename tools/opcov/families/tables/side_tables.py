"""The tables that add to a report's other inputs: waivers, notes, aliases and cases."""

import contextlib
import re

from opcov.families.tables import columns
from opcov.plugin import DOMAIN, Facts, Op, OpKey, Options, Source
from opcov.plugin.results import normal_label


def read_waivers(source: Source, options: Options) -> Facts:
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


def read_notes(source: Source, options: Options) -> Facts:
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


def read_aliases(source: Source, options: Options) -> Facts:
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


def read_cases(source: Source, options: Options) -> Facts:
    """Reads one case of one test from each row."""
    facts = Facts()
    for row in columns.rows(source, options, ["test", "case"], ["reason"]):
        label = row["test"]
        with contextlib.suppress(ValueError):
            label = normal_label(label)
        facts.cases.add(
            test=label, record=row["case"], reason=row["reason"], origin=source.origin(row.line)
        )
    return facts
