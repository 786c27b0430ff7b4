"""Checks that backends reach a share that is registered, passing or verified.

It exits with 1 if one does not.

example:
  opcov minimum coverage.json --registered cuda=85 --passing cuda=72.5
"""

import argparse

from opcov.cli import output, reports, values
from opcov.gates import minimum
from opcov.model import settings


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    reports.add_argument(parser)
    for measure in settings.MEASURES:
        values.add_repeated(
            parser,
            f"--{measure}",
            "BACKEND=PERCENT",
            f"the least share of {'combinations' if measure == 'verified' else 'ops'} that are "
            f"{measure}",
            settings.minimum,
        )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    report, table = reports.saved_or_made(flags)
    given = {measure: getattr(flags, measure) for measure in settings.MEASURES}
    return output.conclude(minimum.check(report, given if any(given.values()) else table.minimums))
