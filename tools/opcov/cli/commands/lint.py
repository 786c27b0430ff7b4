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

from opcov.cli import inputs, output, reports, settings, values, workspace
from opcov.gates import findings
from opcov.model import writing
from opcov.model.reports import FINDING_KINDS, LEFTOVER


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    settings.add_fail_flags(parser)
    workspace.add_flags(parser, "rewrite the known findings, and do not check")
    values.add_path(parser, "--report", "FILE", "a saved report, in place of inputs")
    values.add_path(
        parser, "--output", "FILE", "write all the findings here, and print only those that fail"
    )
    inputs.add_flags(parser)
    settings.add_flags(parser)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    if flags.report:
        report, table = reports.saved_or_made(flags, whole=True)
    else:
        given, table = inputs.of(flags)
        report = reports.make(given, settings.over(table.settings, flags), quiet=True)
    table = settings.failing(table, flags)
    known = table.known_findings
    if flags.update:
        workspace.enter(flags)
        return output.conclude(findings.update_known(report.findings, known, flags.files_read))
    new = findings.new(report.findings, known)
    kinds = FINDING_KINDS if table.fail_on is None else table.fail_on
    fatal = findings.lines(report, new, kinds)
    if flags.output:
        output.chosen_format(flags, ["md", "txt"])
        everything = findings.lines(report, new, [*FINDING_KINDS, LEFTOVER])
        writing.write_lines(everything, flags.output, filter(None, [*flags.files_read, known]))
        writing.write_lines(fatal)
    else:
        writing.write_lines(findings.lines(report, new, [*FINDING_KINDS, *kinds]))
        if LEFTOVER not in kinds:
            reports.warn(report.accounts)
    return 1 if fatal else 0
