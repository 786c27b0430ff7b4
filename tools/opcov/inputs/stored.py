"""Files that opcov wrote itself: facts, and reports."""

from google.protobuf.message import DecodeError

from opcov.model.reports import FORMAT_VERSION
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts
from opcov.proto.report_pb2 import Evidence, Report, Row, State
from opcov.readers.options import ReadOptions
from opcov.syntax.labels import normal_label

_REMEDY = "Write it again with `opcov report --format json`."


def read(source: Source, options: ReadOptions) -> Facts:
    """Reads what `opcov extract` wrote."""
    try:
        facts = Facts.FromString(source.data())
        for test in facts.tests:
            normal_label(test.label)
        others = (*(each.label for each in facts.results), *(r.origin.label for r in facts.records))
        for label in filter(None, others):
            normal_label(label)
    except (DecodeError, ValueError) as error:
        raise source.error(
            0, "this is not a file of facts", "Write it again with `opcov extract`."
        ) from error
    return facts


def read_report(source: Source) -> Report:
    """Reads a report: binary if its name ends in `.pb`, and otherwise JSON."""
    if source.path.suffix == ".pb":
        try:
            report = Report.FromString(source.data())
        except DecodeError as error:
            raise source.error(0, "this is not an opcov report", _REMEDY) from error
        _check_version(source, report.format_version)
    else:
        # No action reads JSON, and every one would pay for the import.
        from opcov.syntax import json_text

        document = json_text.document(source, _REMEDY)
        # A newer report has fields that we do not know, and its version is the better message.
        _check_version(source, document.get("format_version"))
        try:
            # The constructor is many times faster, and takes what we write.
            report = Report(**document)
        except (OverflowError, TypeError, ValueError):
            report = json_text.to_message(source, document, Report(), _REMEDY)
    columns = [backend.name for backend in report.backends]
    if len(set(columns)) < len(columns):
        raise source.error(0, "two backends have one name", _REMEDY)
    kinds, states, evidence = (set(enum.values()) for enum in (Row.Kind, State, Evidence))
    for row in report.rows:
        if [cell.backend for cell in row.cells] != columns:
            raise source.error(0, f"the cells of {row.op.name} are not one a backend", _REMEDY)
        if row.kind not in kinds or any(
            cell.state not in states or cell.evidence not in evidence for cell in row.cells
        ):
            raise source.error(0, f"the row of {row.op.name} has an unknown state", _REMEDY)
    return report


def _check_version(source: Source, version: object) -> None:
    if not isinstance(version, int) or version < 1:
        raise source.error(0, "this is not an opcov report: it has no format version", _REMEDY)
    if version > FORMAT_VERSION:
        raise source.error(
            0,
            f"the report has format version {version}, and this opcov reads up to {FORMAT_VERSION}",
            "Upgrade rules_opcov.",
        )
