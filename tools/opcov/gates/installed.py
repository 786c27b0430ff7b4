"""The report of an installed runtime, for `check` when it is given none."""

import contextlib
import pathlib
from typing import Any

from opcov.check.rules import Installed
from opcov.inputs.choosing import by_suffix
from opcov.inputs.models import Models
from opcov.inputs.registry import Registry
from opcov.model.errors import InputError
from opcov.model.options import Options
from opcov.model.source import Source
from opcov.proto.report_pb2 import Report, Settings


def runtime_for(models: Models) -> Installed:
    """Returns the one runtime that takes all the models."""
    known = models.registry.installed
    wanted: set[Any] = set()
    for source in models.sources:
        # A file in no format gets its verdict later.
        with contextlib.suppress(InputError):
            wanted.add(known.get(models.format_of(source)))
    if len(wanted) > 1 or None in wanted:
        raise InputError(
            "opcov check",
            "there is no report, and no one installed runtime that it can ask about these models",
            "Give --report or --project.",
        )
    runtime: Installed = (wanted.pop() if wanted else next(iter(known.values())))()
    return runtime


def report_of(runtime: Installed, registry: Registry) -> Report:
    """Reads what a runtime says of itself, as any other input would be read."""
    # A command that is given a report would pay for this import.
    from opcov.pipeline import make_report

    parts = []
    for role, (name, data) in runtime.files.items():
        source, options = Source(pathlib.Path(name), name).holding(data), Options(role, {})
        formats = by_suffix(source.path, registry.formats_of(role))
        format_ = next(f for f in formats if not f.recognizes or f.recognizes(source, options))
        parts.append(format_.read(source, options))
    return make_report(parts, registry, Settings())
