"""Tells whether ONNX models will run on each backend of a report, and if not, why.

Exit codes: 0 if all will run, 1 if any will not, and otherwise 3, for "cannot tell".

examples:
  opcov check model.onnx --report coverage.json --backend cuda
  opcov check models/ --report coverage.json --format ranking
  opcov check models/ --report coverage.json --format config --output required_ops.config
"""

import argparse
import pathlib
from collections.abc import Iterator, Sequence

from opcov.check import build_config, text
from opcov.check.declared import Declarations
from opcov.check.judge import Judge
from opcov.check.outcome import Outcome
from opcov.check.uses import read_uses
from opcov.check.verdict import Answer
from opcov.cli import output
from opcov.model.errors import InputError, excerpt
from opcov.model.reports import RECORDS_COLUMN
from opcov.model.source import Source
from opcov.proto.report_pb2 import Report
from opcov.readers.stored import read_report

_FORMATS = {"verdicts": text.verdicts, "ranking": text.ranking, "config": build_config.config}
_EXIT_CODES = {Answer.RUNS: 0, Answer.BLOCKED: 1, Answer.UNKNOWN: 3}


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument("models", nargs="+", metavar="MODEL", help="a model, or a folder of them")
    parser.add_argument("--report", required=True, metavar="FILE", help="a report, as json or pb")
    parser.add_argument(
        "--backend",
        action="append",
        default=[],
        metavar="NAME",
        help="a backend to check; by default, all of the report's",
    )
    parser.add_argument(
        "--format",
        choices=_FORMATS,
        default="verdicts",
        help="the verdicts (default), the missing ops by how many models each would unblock, "
        "or the config of a reduced build, which exits 0 whatever the verdicts",
    )
    parser.add_argument(
        "--output", type=pathlib.Path, metavar="FILE", help="by default, the standard output"
    )
    parser.add_argument("--allow-unknown", action="store_true", help="exit 0 in place of 3")
    parser.add_argument(
        "--runfiles", action="store_true", help="the models and the report are Bazel runfiles"
    )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    source = _locate(flags.report, flags.runfiles)
    declarations = Declarations(read_report(source))
    columns = _columns(source, declarations.report, flags.backend)
    judges = [Judge(declarations, column) for column in columns]
    given = (_locate(name, flags.runfiles) for name in flags.models)
    outcomes = []
    for model in {model.path: model for each in given for model in _models(each)}.values():
        uses = read_uses(model, declarations)
        outcomes += [Outcome.of(model.name, uses, judge) for judge in judges]
    output.write(_FORMATS[flags.format](outcomes).encode(), flags.output)
    answer = max(outcome.answer for outcome in outcomes)
    if flags.format == "config" or (flags.allow_unknown and answer == Answer.UNKNOWN):
        return 0
    return _EXIT_CODES[answer]


def _locate(name: str, in_runfiles: bool) -> Source:
    if not in_runfiles:
        return Source(pathlib.Path(name), name)
    import runfiles  # Only a Bazel test should pay for this at start-up.

    files = runfiles.Create()
    if not (path := files and files.Rlocation(name, source_repo="")):
        raise InputError(name, "there is no such runfile", "Leave out --runfiles outside Bazel.")
    return Source(pathlib.Path(path), name.partition("/")[2])


def _models(given: Source) -> Iterator[Source]:
    if not given.path.is_dir():
        yield given
        return
    found = [
        path.relative_to(given.path)
        for path in sorted(given.path.rglob("*.[oO][nN][nN][xX]"))
        if not path.is_dir()
    ]
    visible = [path for path in found if not any(part.startswith(".") for part in path.parts)]
    if not visible:
        raise given.error(0, "found no .onnx file in this folder", "Name the models themselves.")
    for path in visible:
        yield Source(given.path / path, str(given.name / path))


def _columns(source: Source, report: Report, wanted: Sequence[str]) -> list[int]:
    names = [backend.name for backend in report.backends]
    if names in ([], [RECORDS_COLUMN]):
        raise source.error(0, "the report has no backend", "Make it with --kernels or with tests.")
    columns = {name.casefold(): index for index, name in enumerate(names)}
    for name in wanted:
        if name.casefold() not in columns:
            raise source.error(
                0,
                f"the report has no backend {excerpt(name)}",
                f"Choose among: {', '.join(map(excerpt, names))}.",
            )
    return list(dict.fromkeys(columns[name.casefold()] for name in wanted or names))
