"""One CSV row for each cell."""

import csv
import io

from opcov.model import types, versions
from opcov.model.errors import without_controls
from opcov.model.reports import state_name
from opcov.proto.report_pb2 import Evidence, Report, Row
from opcov.render.cell_text import notes

# New columns go at the end.
_HEADER = "domain op backend state versions types suite kind evidence passed failed notes".split()


def render(report: Report) -> str:
    """Spells the cells in the report's order."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(_HEADER)
    for row in report.rows:
        for cell in row.cells:
            values = (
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
            )
            writer.writerow(map(as_text, values))
    return output.getvalue()


def as_text(value: str) -> str:
    """Keeps a spreadsheet from running a value as a formula."""
    value = without_controls(value.replace("\r", "\n"))
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
