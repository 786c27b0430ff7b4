"""Manifests: CSV that says which records each test runs."""

from opcov.model.errors import excerpt
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts
from opcov.readers.options import ReadOptions
from opcov.syntax import table
from opcov.syntax.labels import normal_label


def read(source: Source, options: ReadOptions) -> Facts:
    """Reads one case of one test from each row."""
    facts = Facts()
    for row in table.rows(source, ["test", "case"], []):
        try:
            label = normal_label(row["test"])
        except ValueError as error:
            raise row.error(
                f"{excerpt(row['test'])} is not a label", "Write it as //package:name."
            ) from error
        facts.cases.add(test=label, record=row["case"], origin=source.origin(row.line))
    return facts
