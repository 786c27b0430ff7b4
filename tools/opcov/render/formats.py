"""The table of output formats."""

import importlib

from opcov.proto.report_pb2 import Report

# For each text format, the module here that has its `render(report)`.
_MODULES = {"md": "matrix_page", "json": "json_report", "csv": "csv_report"}

FORMATS = (*_MODULES, "pb")


def render(report: Report, format_name: str) -> bytes:
    """Returns a report in one of `FORMATS`."""
    if format_name == "pb":
        return report.SerializeToString(deterministic=True)
    text: str = importlib.import_module(f"opcov.render.{_MODULES[format_name]}").render(report)
    return text.encode()
