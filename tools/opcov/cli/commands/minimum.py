"""Checks that backends reach a share of ops registered, or passing. Exits 1 if one does not.

example:
  opcov minimum coverage.json --registered cuda=85 --passing cuda=72.5
"""

import argparse
import fractions
import re

from opcov.cli import inputs, values
from opcov.model.errors import InputError
from opcov.model.reports import find_backend, percent

_MEASURES = ("registered", "passing")


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument("report", type=values.path, help="a report, as json or pb")
    for measure in _MEASURES:
        parser.add_argument(
            f"--{measure}",
            action="append",
            default=[],
            type=_minimum,
            metavar="BACKEND=PERCENT",
            help=f"the least share of ops that are {measure}",
        )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    if not (flags.registered or flags.passing):
        raise InputError("opcov minimum", "there is no minimum", "Give --registered or --passing.")
    report = inputs.read_report(flags.report)
    lines, short = [], False
    for measure in _MEASURES:
        for name, least in getattr(flags, measure):
            backend = report.backends[find_backend(report, name)]
            if not backend.counted or (measure == "registered" and not backend.registrations_read):
                raise InputError(
                    str(flags.report),
                    f"the report does not say how many ops are {measure} on {name}",
                    "Give the report that backend's registrations, or remove this minimum.",
                )
            count = getattr(backend, measure)
            met = 100 * count >= fractions.Fraction(least) * backend.counted
            short |= not met
            lines.append(
                f"{backend.name}: {percent(count, backend.counted, 2)} {measure} ({count} of "
                f"{backend.counted}) {'meets' if met else 'is below'} the minimum of {least}%."
            )
    print("\n".join(lines))
    return int(short)


def _minimum(text: str) -> tuple[str, str]:
    name, value = values.pair(text)
    least = value.strip().removesuffix("%")
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]{1,9})?", least) or float(least) > 100:
        raise argparse.ArgumentTypeError(f"{value!r} is not a percentage from 0 to 100")
    return name, least
