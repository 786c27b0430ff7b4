"""Joins the inputs, cell by cell, and writes the report.

With no inputs, it reads ./opcov.toml.

examples:
  opcov report --declared operator_sets.h --kernels cuda=cuda_execution_provider.cc \\
      --passing passing.txt --failing failing.txt --output coverage.md
  opcov report --project docs/opcov.toml --output coverage.html
"""

import argparse
import sys

from opcov.cli import inputs, output, reports, settings
from opcov.gates import findings
from opcov.inputs.gathering import Inputs
from opcov.project.report_table import ReportTable


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    settings.add_fail_flags(parser)
    inputs.add_flags(parser)
    settings.add_flags(parser)
    output.add_flags(parser)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    return write(flags, *inputs.of(flags))


def write(flags: argparse.Namespace, given: Inputs, table: ReportTable) -> int:
    """Writes the report of some inputs, and returns the exit code."""
    report = reports.make(given, settings.over(table.settings, flags))
    table = settings.failing(table, flags)
    lines = []
    if table.fail_on:
        lines = findings.lines(
            report, findings.new(report.findings, table.known_findings), table.fail_on
        )
    if table.known_findings:
        flags.files_read.append(table.known_findings)
    output.write_report(report, flags)
    sys.stderr.writelines(f"{line}\n" for line in lines)
    return 1 if lines else 0
