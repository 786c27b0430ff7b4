"""A cell's state, and a column's totals."""

from opcov.model.reports import counted_rows
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Cell, Report


def state_of(cell: Cell, *, covered: bool, registrations_read: bool) -> report_pb2.State:
    """Returns the first state that fits a cell.

    Args:
        cell: The cell, with its waivers, tests and registrations filled in.
        covered: A registration covers the op, or it is built in.
        registrations_read: The inputs say what the backend registers.
    """
    if cell.waivers:
        return report_pb2.WAIVED
    if cell.passed and not cell.failed:
        return report_pb2.FLAKY if cell.flaky else report_pb2.PASSING
    if cell.passed:
        return report_pb2.PARTIAL
    if registrations_read and not covered and not cell.function:
        return report_pb2.MISSING
    if cell.failed:
        return report_pb2.FAILING
    if covered:
        return report_pb2.REGISTERED
    return report_pb2.RECORDED if cell.records else report_pb2.UNKNOWN


def add_totals(report: Report) -> None:
    """Fills in the counts behind each backend's percentages."""
    rows = counted_rows(report)
    for index, backend in enumerate(report.backends):
        cells = [row.cells[index] for row in rows if not row.cells[index].waivers]
        backend.counted = len(cells)
        backend.registered = sum(cell.registered for cell in cells)
        backend.passing = sum(cell.state == report_pb2.PASSING for cell in cells)
