"""Tells whether models will run on each backend of a report, and if not, why.

Exit codes: 0 if all will run, 1 if any will not, and otherwise 3, for "cannot tell".

examples:
  opcov check model.onnx --report coverage.json --backend cuda
  opcov check models/ --report coverage.json --format ranking
  opcov check models/ --report coverage.json --format config --output required_ops.config
"""

import argparse
import functools
import os
import pathlib
from collections.abc import Callable, Iterator, Sequence

from opcov.check import text
from opcov.check.declared import Declarations
from opcov.check.judge import Judge
from opcov.check.model_verdict import ModelVerdict
from opcov.check.verdict import Answer
from opcov.cli import output, project, reports, values
from opcov.inputs.choosing import Choice
from opcov.inputs.description import Input, Setting, Tree, source_for
from opcov.inputs.effects import Effects
from opcov.inputs.registry import built_in
from opcov.inputs.roles import EXCLUDE, ROLES
from opcov.inputs.searching import Search
from opcov.model.errors import InputError
from opcov.model.formats import Format
from opcov.model.options import Options
from opcov.model.reports import RECORDS_COLUMN, find_backend
from opcov.model.source import Source
from opcov.proto.report_pb2 import Report

_FORMATS: dict[str, Callable[[Sequence[ModelVerdict]], str]] = {
    "verdicts": text.verdicts,
    "ranking": text.ranking,
}
# These list what the models need, whatever the verdicts.
_LISTINGS = built_in().named("LISTINGS")
_EXIT_CODES = {Answer.RUNS: 0, Answer.BLOCKED: 1, Answer.UNKNOWN: 3}


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument("models", nargs="+", metavar="MODEL", help="a model, or a folder of them")
    parser.add_argument(
        "--report",
        type=values.path,
        metavar="FILE",
        help="a report, as json or pb; by default, the project's",
    )
    project.add_flag(parser)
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
        "--format",
        choices=[*_FORMATS, *_LISTINGS],
        default="verdicts",
        help="the verdicts (default), the missing ops by how many models each would unblock, "
        "or the config of a reduced build, which exits 0 whatever the verdicts",
    )
    parser.add_argument(
        "--output", type=pathlib.Path, metavar="FILE", help="by default, the standard output"
    )
    parser.add_argument("--allow-unknown", action="store_true", help="exit 0 in place of 3")


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    report, _ = reports.saved_or_made(flags, whole=True)
    columns = _columns(flags.report or flags.project or project.DEFAULT, report, flags.backend)
    models, judged = _Models(flags.exclude), []

    @functools.cache
    def judges_of(format_: Format) -> list[Judge]:
        declarations = Declarations(report, models.rules[format_]())
        return [Judge(declarations, column) for column in columns]

    found = {
        model.path: (model, format_) for each in flags.models for model, format_ in models.at(each)
    }
    for model, format_ in found.values():
        flags.files_read.append(model.path)
        judges = judges_of(format_)
        try:
            uses = judges[0].declarations.rules.read_uses(model, judges[0].declarations)
        except InputError:
            models.choice.instead(model, format_)
            raise
        judged += [ModelVerdict.of(model.name, uses, judge) for judge in judges]
    if not judged:
        raise InputError("opcov check", "every model is excluded", "Exclude less.")
    output.write(
        (_FORMATS | _LISTINGS)[flags.format](judged).encode(), flags.output, flags.files_read
    )
    answer = max(each.answer for each in judged)
    if flags.format in _LISTINGS or (flags.allow_unknown and answer == Answer.UNKNOWN):
        return 0
    return _EXIT_CODES[answer]


class _Models:
    """Finds models as an input of records would.

    Attributes:
        rules: For each format that can be checked, what returns its `ModelRules`.
        choice: Tells those formats apart.
    """

    def __init__(self, exclude: Sequence[str]) -> None:
        self.rules = dict(built_in().stated("MODELS"))
        settings = {EXCLUDE.name: Setting(tuple(exclude), "", "")}
        described = Input(ROLES["records"], "", settings=settings)
        options = Options("records", {EXCLUDE.name: tuple(exclude)})
        self.choice = Choice(built_in(), described, options)
        self.choice.plain = list(self.rules)
        self._search = Search(described, options, self.choice, Effects(settings))

    def at(self, given: str) -> Iterator[tuple[Source, Format]]:
        """Yields the models at a path, under the names that the user knows them by."""
        path = values.path(given)
        shown = pathlib.Path(
            given.partition("/")[2] if given.startswith(values.RUNFILES) else given
        )
        if not os.path.isdir(path):
            named = [] if self._search.is_excluded(path, path) else [source_for(path)]
            found = [(source, self.choice.of_named(source)) for source in named]
        elif not (found := list(self._search.find([Tree(path)]))):
            raise self.choice.found_nothing(given)
        for source, format_ in found:
            yield Source(source.path, str(shown / source.path.relative_to(path))), format_


def _columns(path: pathlib.Path, report: Report, wanted: Sequence[str]) -> list[int]:
    names = [backend.name for backend in report.backends]
    if names in ([], [RECORDS_COLUMN]):
        raise InputError(str(path), "the report has no backend", "Make it with --kernels or tests.")
    return list(dict.fromkeys(find_backend(report, name) for name in wanted or names))
