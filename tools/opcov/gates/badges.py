"""A folder with a badge for each backend."""

import pathlib
import urllib.parse
from collections.abc import Sequence

from opcov.model import writing
from opcov.model.reports import narrow
from opcov.proto.report_pb2 import Report
from opcov.render import formats
from opcov.render.recognizing import refuse_foreign


def write(report: Report, folder: pathlib.Path, inputs: Sequence[pathlib.Path]) -> None:
    """Writes each `BACKEND.svg` or, if one of them is a picture of the user's, none."""
    paths = {
        backend.name: folder / f"{urllib.parse.quote(backend.name, safe='')}.svg"
        for backend in report.backends
    }
    for path in paths.values():
        refuse_foreign(path, "svg", "Choose another --output-dir.")
    for name, path in paths.items():
        writing.write(formats.render(narrow(report, name), "svg"), path, inputs)
