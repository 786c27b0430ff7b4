"""The gate on regressions since a baseline."""

import os
import pathlib
from collections.abc import Sequence

from opcov.compare.baseline import baseline
from opcov.compare.changes import changes
from opcov.compare.snapshot import Snapshot
from opcov.gates import GateResult
from opcov.inputs import stored
from opcov.inputs.description import source_for
from opcov.model import writing
from opcov.model.errors import InputError
from opcov.proto.report_pb2 import Report
from opcov.render import json_report
from opcov.render.markdown import diff_page
from opcov.render.recognizing import refuse_foreign


def check(report: Report, path: pathlib.Path, update_command: str) -> GateResult:
    """Passes unless a cell has gone backwards since the baseline in a file."""
    if not os.path.exists(path):
        return GateResult(False, [f"{path} is missing.", f"Write it: {update_command}"])
    old = stored.read_report(source_for(path))
    found = changes(old, report)
    lines = [diff_page.render(old, report, found)]
    if any(change.regression for change in found):
        lines += f"Coverage fell below {path}.", f"To accept that: {update_command}"
        return GateResult(False, lines)
    if found:
        aim = "keep these gains" if any(change.gain for change in found) else "record these changes"
        lines.append(f"To {aim}: {update_command}")
    return GateResult(True, lines)


def update(report: Report, path: pathlib.Path, inputs: Sequence[pathlib.Path]) -> GateResult:
    """Writes a report's baseline to a file, unless that is an input, or no report at all."""
    if path.suffix == ".pb":
        raise InputError(str(path), "a baseline is JSON", "Give it a name that ends in .json.")
    writing.spare(inputs, path)
    refuse_foreign(path, "json", "Give the baseline another name.")
    _refuse_skipped(report, path)
    writing.write(json_report.render_by_row(baseline(report)).encode(), path)
    return GateResult(True, [f"Wrote {path}."])


def _refuse_skipped(report: Report, path: pathlib.Path) -> None:
    """To forget the passes of a job that was skipped would let them all be lost unseen."""
    if not (report.settings.skipped_backends and os.path.isfile(path) and path.stat().st_size):
        return
    before = stored.read_report(source_for(path))
    old, new = Snapshot(before, before.conventions), Snapshot(report, report.conventions)
    for backend in sorted((old.observed & new.skipped) - new.observed):
        remedy = "Update it from a run of every job. To give them up, leave out --skipped-backend."
        raise InputError(str(path), f"it has results for {backend}, whose job was skipped", remedy)
