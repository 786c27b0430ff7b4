"""Checks that backends reach a share of ops registered, or passing. Exits 1 if one does not.

example:
  opcov minimum coverage.json --registered cuda=85 --passing cuda=72.5
"""

import argparse
import fractions

from opcov.cli import reports, values
from opcov.model import shares
from opcov.model.errors import InputError, printable
from opcov.model.reports import find_backend

_MEASURES = ("registered", "passing")


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    reports.add_argument(parser)
    for measure in _MEASURES:
        parser.add_argument(
            f"--{measure}",
            action="append",
            default=[],
            type=values.minimum,
            metavar="BACKEND=PERCENT",
            help=f"the least share of ops that are {measure}",
        )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    report, table = reports.saved_or_made(flags)
    minimums = {measure: getattr(flags, measure) for measure in _MEASURES}
    if table and not any(minimums.values()):
        minimums = table.minimums
    if not any(minimums.values()):
        raise InputError("opcov minimum", "there is no minimum", "Give --registered or --passing.")
    lines, short = [], False
    for measure in _MEASURES:
        for name, least in minimums[measure]:
            backend = report.backends[find_backend(report, name)]
            if not backend.counted or (measure == "registered" and not backend.registrations_read):
                raise InputError(
                    str(flags.report or "opcov minimum"),
                    f"the report does not say how many ops are {measure} on {name}",
                    "Give the report that backend's registrations, or remove this minimum.",
                )
            count = getattr(backend, measure)
            met = 100 * count >= fractions.Fraction(least) * backend.counted
            short |= not met
            share = shares.percent(count, backend.counted, 2)
            lines.append(
                f"{backend.name}: {share} {measure} ({count} of "
                f"{backend.counted}) {'meets' if met else 'is below'} the minimum of {least}%."
            )
    print("\n".join(map(printable, lines)))
    return int(short)
