"""Tells whether models will run on each backend of a report, and if not, why.

Exit codes: 2 if any model is bad input, 1 if any will not run, 3 if it cannot tell for any, and
otherwise 0.

With no report and no project, it judges by the runtime that is installed for such models.

examples:
  opcov check model.onnx
  opcov check model.onnx --report coverage.json --backend cuda --fallback cpu
  opcov check models/ --report coverage.json --format ranking
  opcov check models/ --report coverage.json --format config --output required_ops.config
"""

import argparse
import functools
import os
import pathlib
import sys
from collections.abc import Callable, Iterator, Sequence

from opcov.check import as_json, text
from opcov.check.declared import Declarations
from opcov.check.judge import Judge
from opcov.check.model_verdict import BadModel, ModelVerdict, Outcome
from opcov.check.verdict import Answer, Probe
from opcov.cli import installed, output, plugins, project, reports, values
from opcov.cli.models import Models
from opcov.inputs.registry import built_in
from opcov.model.errors import InputError, choose_among
from opcov.model.formats import Format
from opcov.model.reports import RECORDS_COLUMN, find_backend
from opcov.proto.report_pb2 import Report

_FORMATS: dict[str, Callable[[Sequence[Outcome]], str]] = {
    "verdicts": text.verdicts,
    "json": as_json.verdicts,
    "ranking": text.ranking,
}
_EXIT_CODES = {Answer.RUNS: 0, Answer.BLOCKED: 1, Answer.UNKNOWN: 3}


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument("models", nargs="+", metavar="MODEL", help="a model, or a folder of them")
    parser.add_argument(
        "--report",
        type=values.path,
        metavar="FILE",
        help="a report, as json or pb; by default, the project's or the installed runtime's",
    )
    project.add_flag(parser)
    plugins.add_flag(parser)
    parser.add_argument(
        "--exclude",
        action="append",
        default=[],
        metavar="GLOB",
        help="files and folders to leave out",
    )
    parser.add_argument(
        "--backend",
        action="append",
        default=[],
        metavar="NAME",
        help="a backend to check; by default, all of the report's",
    )
    parser.add_argument(
        "--fallback",
        action="append",
        default=[],
        metavar="NAME",
        help="a backend that takes the nodes which the others lack; several are tried in turn",
    )
    parser.add_argument(
        "--format",
        metavar="FORMAT",
        help="the verdicts (default), the same as JSON (default for an --output in .json), the "
        "missing ops by how many models each would unblock, or what a build needs for the "
        "models, which exits 0 whatever the verdicts: "
        + ", ".join([*_FORMATS, *built_in().listings]),
    )
    parser.add_argument(
        "--output", type=pathlib.Path, metavar="FILE", help="by default, the standard output"
    )
    parser.add_argument("--allow-unknown", action="store_true", help="exit 0 in place of 3")
    parser.add_argument(
        "--no-weights", action="store_true", help="do not look for the files of external weights"
    )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    described = flags.project or (not flags.report and os.path.exists(project.DEFAULT))
    registry = plugins.registry(
        flags, project.find(flags, otherwise="--report") if described else None
    )
    known = [*_FORMATS, *registry.listings]
    if flags.format and flags.format not in known:
        raise InputError(
            "--format", f"there is no format {flags.format}", choose_among(flags.format, known)
        )
    models = Models(registry, flags.models, flags.exclude)
    if flags.report or described:
        outcomes = list(_outcomes(flags, models, reports.saved_or_made(flags, whole=True)[0]))
    else:
        runtime = installed.runtime_for(models)
        flags.backend = flags.backend or [runtime.backend]
        outcomes = list(
            _outcomes(flags, models, installed.report_of(runtime, registry), runtime.probe)
        )
    judged = [each for each in outcomes if isinstance(each, ModelVerdict)]
    errors = {each.model: each.error for each in outcomes if isinstance(each, BadModel)}
    format_ = flags.format or ("json" if output.format_of(flags.output) == "json" else "verdicts")
    if format_ in registry.listings:
        # A list that lacks one model's ops would pass for a whole one.
        if not errors:
            output.write(
                registry.listings[format_](judged).encode(), flags.output, flags.files_read
            )
    elif judged or len(errors) > 1 or format_ == "json":
        output.write(_FORMATS[format_](outcomes).encode(), flags.output, flags.files_read)
    if errors:
        print(*errors.values(), sep="\n", file=sys.stderr)
        return 2
    answer = max(each.answer for each in judged)
    if format_ in registry.listings or (flags.allow_unknown and answer == Answer.UNKNOWN):
        return 0
    return _EXIT_CODES[answer]


def _outcomes(
    flags: argparse.Namespace, models: Models, report: Report, probe: Probe | None = None
) -> Iterator[Outcome]:
    chains = _chains(flags, report)

    @functools.cache
    def judges_of(format_: Format) -> list[Judge]:
        rules = models.rules(format_)
        declarations = Declarations(report, rules.conventions, probe)
        return [rules.judge(declarations, n) for n in range(len(report.backends))]

    for source in models.sources:
        flags.files_read.append(source.path)
        try:
            format_ = models.format_of(source)
            judges = judges_of(format_)
            model = models.read(source, judges[0].declarations)
        except InputError as error:
            yield from (BadModel(source.name, report.backends[n].name, error) for n, *_ in chains)
        else:
            for chain in chains:
                yield ModelVerdict.of(
                    source.name,
                    models.rules(format_),
                    model,
                    [judges[column] for column in chain],
                    weights=not flags.no_weights,
                )


def _chains(flags: argparse.Namespace, report: Report) -> list[list[int]]:
    """Returns the column of each backend to check, followed by those that it falls back to."""
    names = [backend.name for backend in report.backends]
    if names in ([], [RECORDS_COLUMN]):
        path = flags.report or flags.project or project.DEFAULT
        raise InputError(str(path), "the report has no backend", "Make it with --kernels or tests.")
    columns = dict.fromkeys(find_backend(report, name) for name in flags.backend or names)
    fallbacks = list(dict.fromkeys(find_backend(report, name) for name in flags.fallback))
    return [
        fallbacks[fallbacks.index(column) :] if column in fallbacks else [column, *fallbacks]
        for column in columns
    ]
