"""Prints what is probably a mistake in the inputs, as `file:line: kind: message`.

It exits with 1 if there is a finding of a kind that --fail-on names: by default, of any kind.
What was read and counts in no cell is a warning, unless --fail-on names `leftover`.

example:
  opcov lint --declared operator_sets.h --kernels cpu_execution_provider.cc --fail-on overlap,gap
"""

import argparse

from opcov.cli import failing, inputs, output, reports, settings, values
from opcov.model.reports import FINDING_KINDS, LEFTOVER


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    failing.add_flag(parser)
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
    kinds = failing.kinds(flags, table)
    kinds = FINDING_KINDS if kinds is None else kinds
    fatal = failing.lines(report, kinds)
    if flags.output:
        output.write_lines(
            failing.lines(report, failing.EVERYTHING), flags.output, flags.files_read
        )
        output.write_lines(fatal, None)
    else:
        output.write_lines(failing.lines(report, [*FINDING_KINDS, *kinds]), None)
        if LEFTOVER not in kinds:
            reports.warn(report.accounts)
    return 1 if fatal else 0
