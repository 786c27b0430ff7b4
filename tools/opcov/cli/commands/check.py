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

from opcov.check import text
from opcov.check.declared import Declarations
from opcov.check.judge import Judge
from opcov.check.outcome import Outcome
from opcov.check.verdict import Answer
from opcov.cli import inputs, output, values
from opcov.families.onnx.uses import read_uses
from opcov.families.onnxruntime import required_ops
from opcov.model.errors import InputError
from opcov.model.reports import RECORDS_COLUMN, find_backend
from opcov.model.source import Source
from opcov.proto.report_pb2 import Report
from opcov.readers import formats
from opcov.readers.options import ReadOptions

_FORMATS = {"verdicts": text.verdicts, "ranking": text.ranking, "config": required_ops.config}
_EXIT_CODES = {Answer.RUNS: 0, Answer.BLOCKED: 1, Answer.UNKNOWN: 3}


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument("models", nargs="+", metavar="MODEL", help="a model, or a folder of them")
    parser.add_argument(
        "--report", type=values.path, required=True, metavar="FILE", help="a report, as json or pb"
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
        choices=_FORMATS,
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
    declarations = Declarations(inputs.read_whole_report(flags.report))
    columns = _columns(flags.report, declarations.report, flags.backend)
    judges = [Judge(declarations, column) for column in columns]
    outcomes = []
    for model in {model.path: model for each in flags.models for model in _models(each)}.values():
        uses = read_uses(model, declarations)
        outcomes += [Outcome.of(model.name, uses, judge) for judge in judges]
    output.write(_FORMATS[flags.format](outcomes).encode(), flags.output)
    answer = max(outcome.answer for outcome in outcomes)
    if flags.format == "config" or (flags.allow_unknown and answer == Answer.UNKNOWN):
        return 0
    return _EXIT_CODES[answer]


def _models(given: str) -> Iterator[Source]:
    """Yields the models at a path, under the names that the user knows them by."""
    path = values.path(given)
    shown = pathlib.Path(given.partition("/")[2] if given.startswith(values.RUNFILES) else given)
    for source, _ in formats.find("records", path, ReadOptions(), "onnx"):
        yield Source(source.path, str(shown / source.path.relative_to(path)))


def _columns(path: pathlib.Path, report: Report, wanted: Sequence[str]) -> list[int]:
    names = [backend.name for backend in report.backends]
    if names in ([], [RECORDS_COLUMN]):
        raise InputError(str(path), "the report has no backend", "Make it with --kernels or tests.")
    return list(dict.fromkeys(find_backend(report, name) for name in wanted or names))
