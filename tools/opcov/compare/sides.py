"""A report's cells, under keys that are the same in every report."""

from typing import NamedTuple

from opcov.compare.support import Support
from opcov.model.coverage import schema_starts_of
from opcov.model.ops import OpKey, qualified
from opcov.model.reports import counted_rows, newest_opsets
from opcov.model.versions import OPEN, Span
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Conventions
from opcov.proto.report_pb2 import Cell, Report, Row

# A suite, an op, and a backend in lower case.
Key = tuple[str, OpKey, str]


class Side(NamedTuple):
    """One cell in one report.

    Attributes:
        row: Its row. It is empty if the report does not have the cell.
        cell: The cell, likewise.
        counted: It counts in the percentages.
        newest: The opset at which the report's declarations stop, in the op's domain.
    """

    row: Row
    cell: Cell
    counted: bool
    newest: int


ABSENT = Side(Row(), Cell(), counted=False, newest=0)


def support(side: Side, within: Span, other: Side = ABSENT) -> Support:
    """Returns what a cell covers, in the light of any later schemas that `other` declares."""
    return Support(side.cell, schema_starts_of(side.row), within, schema_starts_of(other.row))


def sides(report: Report, conventions: Conventions) -> dict[Key, Side]:
    """Returns a report's cells. An op with no domain takes the default one, if there is one."""
    kinds = {row.kind for row in counted_rows(report)[:1]}
    newest, found = newest_opsets(report, conventions), {}
    for row in report.rows:
        op = qualified(row.op, conventions)
        for cell in row.cells:
            counted = row.kind in kinds and cell.state != report_pb2.WAIVED
            side = Side(row, cell, counted, newest.get(op.domain, 0))
            found[row.suite, op, cell.backend.casefold()] = side
    return found


def horizon(ours: Side, theirs: Side) -> int:
    """Returns the last opset before the new opset in which they declare a new schema of the op.

    An open range of ours seems to hold that too, but we never ran it and so cannot lose it.
    """
    later = (each.since - 1 for each in theirs.row.schemas if each.since > ours.newest)
    return min(later, default=OPEN) if ours.row.schemas else OPEN
