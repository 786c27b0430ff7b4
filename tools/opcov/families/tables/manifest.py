"""Manifests: CSV that says which records each test runs."""

import contextlib

from opcov.plugin import Facts, Options, Source, tables
from opcov.plugin.results import normal_label


def read(source: Source, options: Options) -> Facts:
    """Reads one case of one test from each row."""
    facts = Facts()
    for row in tables.rows(source, ["test", "case"], ["reason"]):
        label = row["test"]
        with contextlib.suppress(ValueError):
            label = normal_label(label)
        facts.cases.add(
            test=label, record=row["case"], reason=row["reason"], origin=source.origin(row.line)
        )
    return facts
