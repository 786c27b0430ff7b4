"""Baselines: reports cut down to what a comparison reads."""

from opcov.model import combinations
from opcov.model.coverage import is_only_claimed
from opcov.proto.facts_pb2 import Condition, Schema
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
        backend.ClearField("traits")
        backend.ClearField("verified_by_type")
        backend.ClearField("falls_back_to")
        if backend.incomplete:
            backend.incomplete[:] = ["an input was read only in part"]
    for row in report.rows:
        schemas = [Schema(since=schema.since) for schema in row.schemas]
        cells = kept.rows.add(op=row.op, kind=row.kind, suite=row.suite, schemas=schemas).cells
        for backend, cell in zip(report.backends, row.cells, strict=True):
            cells.append(cell)
            _trim(cells[-1])
            if backend.claims and not is_only_claimed(cell, backend):
                # In a column of claims, this tells a cell that a test has passed.
                cells[-1].tests.add(passed=sum(run.passed for run in cell.tests if not run.claims))
    return kept


def _trim(cell: Cell) -> None:
    for field in _UNCOMPARED:
        cell.ClearField(field)
    if cell.combinations:
        observed = {each: combinations.ending(cell, each) for each in combinations.OBSERVED}
        cell.ClearField("combinations")
        for outcome, found in observed.items():
            for group in combinations.grouped(found):
                group.outcome = outcome
                cell.combinations.append(group)
    for registration in cell.registrations:
        for field in ("op", "backend", "origin", "call"):
            registration.ClearField(field)
        for condition in registration.conditions:
            condition.CopyFrom(Condition(text=condition.text))
        if registration.types_unknown:
            registration.types_unknown = "they could not be read"
    cell.registrations.sort(key=lambda each: (each.versions.start, each.SerializeToString()))
