"""The table of output formats."""

import importlib

from opcov.model.framing import frame
from opcov.model.settings import LAYOUTS
from opcov.proto.report_pb2 import Report

# For each other text format, the module here that has its `render(report)`.
_MODULES = {"html": "html.page", "json": "json_report", "csv": "csv_report", "svg": "badges"}

FORMATS = ("md", *_MODULES, "pb")


def render(report: Report, format_name: str, layout: str = "") -> bytes:
    """Returns a report in one of `FORMATS`. Markdown is in the report's own layout by default."""
    if format_name == "pb":
        return frame(report.SerializeToString(deterministic=True))
    layout = next(name for name in (layout, report.settings.layout, "matrix") if name in LAYOUTS)
    module = f"markdown.{layout}_page" if format_name == "md" else _MODULES[format_name]
    text: str = importlib.import_module(f"opcov.render.{module}").render(report)
    return text.encode()
