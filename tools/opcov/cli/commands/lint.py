"""Prints what is probably a mistake in the inputs, as `file:line: kind: message`.

It exits with 1 if there is a finding of a kind that --fail-on names: by default, of any kind.
What was read and counts in no cell is a warning, unless --fail-on names `leftover`.
To start on a project that has findings already, accept those and fail only on new ones.

examples:
  opcov lint --declared operator_sets.h --kernels cpu_execution_provider.cc --fail-on overlap,gap
  opcov lint --known-findings known.csv --update
  opcov lint --known-findings known.csv
"""

import argparse
import pathlib

from opcov.cli import failing, inputs, known_findings, output, reports, settings, values, workspace
from opcov.model.errors import InputError
from opcov.model.reports import FINDING_KINDS, LEFTOVER
from opcov.proto.report_pb2 import Report


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    failing.add_flag(parser)
    parser.add_argument(
        "--update", action="store_true", help="rewrite the known findings, and do not check"
    )
    parser.add_argument(
        "--workspace",
        action="store_true",
        help="under `bazel run`: the known findings' path is relative to the workspace's root",
    )
    parser.add_argument(
        "--report", type=values.path, metavar="FILE", help="a saved report, in place of inputs"
    )
    parser.add_argument(
        "--output",
        type=values.path,
        metavar="FILE",
        help="write all the findings here, and print only those that fail",
    )
    inputs.add_flags(parser)
    settings.add_flags(parser)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    if flags.report:
        report, table = reports.saved_or_made(flags, whole=True)
    else:
        given = inputs.Inputs(flags)
        table = given.table
        report = reports.make(given, given.facts(), settings.read(flags, table), quiet=True)
    if flags.update:
        return _update(report, flags, failing.known_file(flags, table))
    new, kinds = failing.new_findings(report, flags, table), failing.kinds(flags, table)
    kinds = FINDING_KINDS if kinds is None else kinds
    fatal = failing.lines(report, new, kinds)
    if flags.output:
        output.write_lines(
            failing.lines(report, new, failing.EVERYTHING), flags.output, flags.files_read
        )
        output.write_lines(fatal, None)
    else:
        output.write_lines(failing.lines(report, new, [*FINDING_KINDS, *kinds]), None)
        if LEFTOVER not in kinds:
            reports.warn(report.accounts)
    return 1 if fatal else 0


def _update(report: Report, flags: argparse.Namespace, path: pathlib.Path | None) -> int:
    if not path:
        raise InputError(
            "opcov lint --update",
            "there is no file of known findings",
            "Give --known-findings, or `known_findings`.",
        )
    workspace.enter(flags)
    output.write(known_findings.spell(report.findings), path, flags.files_read)
    print(f"Wrote {path}.")
    return 0
