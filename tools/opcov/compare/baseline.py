"""Baselines: reports cut down to what a comparison reads."""

from opcov.proto.facts_pb2 import Schema
from opcov.proto.report_pb2 import Cell, Report, Settings

_UNCOMPARED = (
    "types types_unknown tests waivers notes by_type by_opset by_axes fails_for fails_at fails_with"
).split()


def baseline(report: Report) -> Report:
    """Returns a report with no files, lines or labels, so that it changes only with coverage."""
    kept = Report(
        format_version=report.format_version,
        settings=Settings(opsets=report.settings.opsets, axes=report.settings.axes),
        backends=report.backends,
        baseline=True,
        conventions=report.conventions,
        unavailable_backends=report.unavailable_backends,
    )
    for field in ("op_links", "schema_links"):
        kept.conventions.ClearField(field)
    for backend in kept.backends:
        for field in ("incomplete", "traits", "unreported"):
            backend.ClearField(field)
    for row in report.rows:
        schemas = [Schema(since=schema.since) for schema in row.schemas]
        cells = kept.rows.add(op=row.op, kind=row.kind, suite=row.suite, schemas=schemas).cells
        for cell in row.cells:
            cells.append(cell)
            _trim(cells[-1])
    return kept


def _trim(cell: Cell) -> None:
    for field in _UNCOMPARED:
        cell.ClearField(field)
    for registration in cell.registrations:
        for field in ("op", "backend", "conditions", "origin", "call"):
            registration.ClearField(field)
        if registration.types_unknown:
            registration.types_unknown = "they could not be read"
    cell.registrations.sort(key=lambda each: (each.versions.start, each.SerializeToString()))
