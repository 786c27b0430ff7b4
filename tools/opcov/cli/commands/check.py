"""Tells whether models will run on each backend of a report, and if not, why.

Exit codes: 2 if any model is bad input, 1 if any will not run, 3 if it cannot tell for any, and
otherwise 0.

With no report and no project, it judges by the runtime that is installed for such models, which
runs the probes of their ops and loads them.

examples:
  opcov check model.onnx
  opcov check model.onnx --report coverage.json --backend cuda --fallback cpu
  opcov check model.onnx --report coverage.json --output model.html
  opcov check models/ --report coverage.json --format ranking
  opcov check models/ --report coverage.json --format config --output required_ops.config
"""

import argparse
import os
import pathlib
import sys
from collections.abc import Callable, Sequence

from opcov.check import as_json, text
from opcov.check.model_verdict import BadModel, ModelVerdict, Outcome
from opcov.check.verdict import Answer
from opcov.cli import output, plugins, project, reports, values
from opcov.gates import models as gate
from opcov.inputs.models import Models
from opcov.inputs.registry import built_in
from opcov.model import masking, writing
from opcov.model.errors import InputError, choose_among

_FORMATS: dict[str, Callable[[Sequence[Outcome]], str]] = {
    "verdicts": text.verdicts,
    "json": as_json.verdicts,
    "ranking": text.ranking,
}
_PAGE = "html"
_EXIT_CODES = {Answer.RUNS: 0, Answer.BLOCKED: 1, Answer.UNKNOWN: 3}


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument("models", nargs="+", metavar="MODEL", help="a model, or a folder of them")
    reports.add_flag(parser, "the project's or the installed runtime's")
    plugins.add_flag(parser)
    values.add_repeated(parser, "--exclude", "GLOB", "files and folders to leave out")
    values.add_repeated(
        parser, "--backend", "NAME", "a backend to check; by default, all of the report's"
    )
    values.add_repeated(
        parser,
        "--fallback",
        "NAME",
        "a backend that takes the nodes which the others lack; several are tried in turn",
    )
    parser.add_argument(
        "--format",
        metavar="FORMAT",
        help="the verdicts (default), the same as JSON or as a page (the default for such an "
        "--output), the missing ops by how many models each would unblock, or what a build "
        "needs for the models, which exits 0, or 3 if it may lack an op: "
        + ", ".join([*_FORMATS, _PAGE, *built_in().listings]),
    )
    output.add_file_flag(parser)
    parser.add_argument("--allow-unknown", action="store_true", help="exit 0 in place of 3")
    parser.add_argument("--any-verdict", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument(
        "--no-weights", action="store_true", help="do not look for the files of external weights"
    )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    described = flags.project or (not flags.report and os.path.exists(project.DEFAULT))
    found = project.find(flags, otherwise="--report") if described else None
    registry = plugins.registry(flags, found)
    known = [*_FORMATS, _PAGE, *registry.listings]
    paths = [(values.path(text), _shown(text)) for text in flags.models]
    models = Models(registry, paths, flags.exclude)
    flags.files_read += (source.path for source in models.sources)
    format_ = output.chosen_format(flags, ["md", "json", _PAGE])
    if format_ == "md" and not flags.format:
        format_ = "verdicts"
    if format_ not in known:
        raise InputError("--format", f"there is no format {format_}", choose_among(format_, known))
    request = gate.CheckRequest(models, flags.backend, flags.fallback, not flags.no_weights)
    if flags.report or found:
        report, _ = reports.saved_or_made(flags, whole=True)
        outcomes = list(gate.outcomes(request, report))
    else:
        # A command that is given a report would pay for this import.
        from opcov.gates import installed

        runtime = installed.runtime_for(models)
        print(f"Judging by the installed {runtime.title}.", file=sys.stderr)
        report, outcomes = installed.judge(runtime, request, run=format_ not in registry.listings)
    judged = [each for each in outcomes if isinstance(each, ModelVerdict)]
    errors = {each.model: each.error for each in outcomes if isinstance(each, BadModel)}
    if format_ in registry.listings:
        # A list that lacks one model's ops would pass for a whole one.
        if not errors:
            _write(registry.listings[format_](judged), flags)
    elif format_ == _PAGE:
        # Likewise for one that writes no page.
        from opcov.gates import model_page

        if judged:
            _write(model_page.render(report, outcomes), flags)
    elif judged or len(errors) > 1 or format_ == "json":
        _write(_FORMATS[format_](outcomes), flags)
    if errors:
        print(*errors.values(), sep="\n", file=sys.stderr)
        return 2
    answer = max(each.answer for each in judged)
    if format_ in registry.listings:
        answer = Answer.RUNS if all(each.needs_are_known for each in judged) else Answer.UNKNOWN
    if flags.any_verdict or (flags.allow_unknown and answer == Answer.UNKNOWN):
        return 0
    return _EXIT_CODES[answer]


def _write(page: str, flags: argparse.Namespace) -> None:
    """A terminal gets the models' paths as they were typed, and a file no home folder."""
    page = masking.without_homes(page) if flags.output else page
    writing.write(page.encode(), flags.output, flags.files_read)


def _shown(text: str) -> pathlib.Path:
    """Returns the path by which the user knows a model: in runfiles, less its repository."""
    return pathlib.Path(text.partition("/")[2] if text.startswith(values.RUNFILES) else text)
