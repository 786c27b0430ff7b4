"""One CSV row for each cell."""

import csv
import io
from collections.abc import Iterable, Sequence

from opcov.model import types, versions
from opcov.model.errors import without_controls
from opcov.model.reports import state_name
from opcov.proto.report_pb2 import Cell, Evidence, Report, Row
from opcov.render.cell_text import notes

# New columns go at the end.
_HEADER = (
    "domain op backend state versions types suite kind evidence passed failed notes types_unknown"
).split()


def render(report: Report) -> str:
    """Spells the cells in the report's order. With no backends, each op has a row of its own."""
    if not report.backends:
        return spell(_HEADER, map(_values_of_op, report.rows))
    return spell(_HEADER, (_values(row, cell) for row in report.rows for cell in row.cells))


def spell(header: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """Returns a CSV file in which every value is text."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_as_text, row) for row in rows)
    return output.getvalue()


def _values_of_op(row: Row) -> Iterable[str]:
    known = {"domain": row.op.domain, "op": row.op.name, "kind": Row.Kind.Name(row.kind).lower()}
    return (known.get(column, "") for column in _HEADER)


def _values(row: Row, cell: Cell) -> Iterable[str]:
    unread = {each.types_unknown for each in cell.registrations} if cell.types_unknown else set()
    return (
        row.op.domain,
        row.op.name,
        cell.backend,
        state_name(cell.state),
        versions.spell(map(versions.to_span, cell.versions)),
        types.spell(cell.types),
        row.suite,
        Row.Kind.Name(row.kind).lower(),
        Evidence.Name(cell.evidence).lower() if cell.evidence else "",
        str(cell.passed),
        str(cell.failed),
        "; ".join([*notes(cell), *(waiver.reason for waiver in cell.waivers)]),
        "; ".join(sorted(unread - {""})),
    )


def _as_text(value: str) -> str:
    """Keeps a spreadsheet from running a value as a formula."""
    value = without_controls(value.replace("\r", "\n"))
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
