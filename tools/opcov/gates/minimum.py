"""The gate on percentages."""

import fractions
from collections.abc import Mapping, Sequence

from opcov.gates.result import GateResult
from opcov.model import shares
from opcov.model.errors import InputError, printable
from opcov.model.reports import find_backend
from opcov.proto.report_pb2 import Report


def check(report: Report, minimums: Mapping[str, Sequence[tuple[str, str]]]) -> GateResult:
    """Passes if, for `registered` and `passing`, each backend reaches its least percentage."""
    if not any(minimums.values()):
        raise InputError("opcov minimum", "there is no minimum", "Give --registered or --passing.")
    lines, passed = [], True
    for measure, asked in minimums.items():
        for name, least in asked:
            backend = report.backends[find_backend(report, name)]
            if not backend.counted or (measure == "registered" and not backend.registrations_read):
                raise InputError(
                    "opcov minimum",
                    f"the report does not say how many ops are {measure} on {name}",
                    "Give the report that backend's registrations, or remove this minimum.",
                )
            count = getattr(backend, measure)
            met = 100 * count >= fractions.Fraction(least) * backend.counted
            passed &= met
            share = shares.percent(count, backend.counted, 2)
            lines.append(
                f"{backend.name}: {share} {measure} ({count} of "
                f"{backend.counted}) {'meets' if met else 'is below'} the minimum of {least}%."
            )
    return GateResult(passed, [printable(line) for line in lines])
