"""Joins the inputs, cell by cell, and writes the report.

With no inputs, it reads ./opcov.toml.

examples:
  opcov report --declared operator_sets.h --kernels cuda=cuda_execution_provider.cc \\
      --passing passing.txt --failing failing.txt --output coverage.md
  opcov report --project docs/opcov.toml --output coverage.html
"""

import argparse
import sys

from opcov.cli import failing, inputs, output, reports, settings


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    failing.add_flag(parser)
    inputs.add_flags(parser)
    settings.add_flags(parser)
    output.add_flags(parser)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    return write(flags, inputs.Inputs(flags))


def write(flags: argparse.Namespace, given: inputs.Inputs) -> int:
    """Writes the report of some inputs, and returns the exit code."""
    report = reports.make(given, given.facts(), settings.read(flags, given.table))
    kinds = failing.kinds(flags, given.table)
    lines = (
        failing.lines(report, failing.new_findings(report, flags, given.table), kinds)
        if kinds
        else []
    )
    output.write_report(report, flags)
    sys.stderr.writelines(f"{line}\n" for line in lines)
    return 1 if lines else 0
