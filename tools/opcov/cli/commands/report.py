"""Joins the inputs, cell by cell, and writes the report.

example:
  opcov report --declared operator_sets.h --kernels cuda=cuda_execution_provider.cc \\
      --passing passing.txt --failing failing.txt --output coverage.md
"""

import argparse

from opcov.cli import inputs, output, progress, settings
from opcov.merge.report import merge


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    inputs.add_flags(parser)
    settings.add_flags(parser)
    output.add_flags(parser)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    facts = inputs.read(flags)
    with progress.Status("Joining the inputs"):
        report = merge(facts, settings.read(flags))
    output.write_report(report, flags)
    return 0
