"""What every user of a report needs to know of it."""

from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Report, Row

# Raised when a report changes in a way that an older release would misread.
FORMAT_VERSION = 1

# The one column of a report that has records and no backend.
RECORDS_COLUMN = "records"


def state_name(state: report_pb2.State) -> str:
    """Returns a state as users read it, such as `passing`."""
    return report_pb2.State.Name(state).lower()


def counted_rows(report: Report) -> list[Row]:
    """Returns the rows that percentages are over: the declared ops or, with none, the tests."""
    declared = [row for row in report.rows if row.kind == Row.DECLARED]
    return declared or [row for row in report.rows if row.kind == Row.TEST]


def percent(part: int, whole: int, decimals: int = 1) -> str:
    """Spells a share of a non-empty whole. Only none is 0%, and only all is 100%."""
    scale = 100 * 10**decimals
    steps = (2 * part * scale + whole) // (2 * whole)
    if 0 < part < whole:
        steps = min(max(steps, 1), scale - 1)
    return f"{steps / 10**decimals:.{decimals}f}%"
