"""The gate on percentages."""

import fractions
from collections.abc import Mapping, Sequence

from opcov.gates import GateResult
from opcov.model import caveats, shares
from opcov.model.errors import InputError, printable
from opcov.model.reports import find_backend
from opcov.proto.report_pb2 import Report
from opcov.render.caveats import notes
from opcov.render.words import plural

_REMEDIES = {
    "declared": "Declare all the ops. `opcov lint` names any declarations that were left out.",
    "registered": "Settle each #if with `defines` and `undefines`.",
    "passing": (
        "Give the results of a whole run, in which each failing case joins an op. "
        "Exclude files that hold no results."
    ),
}


def check(report: Report, minimums: Mapping[str, Sequence[tuple[str, str]]]) -> GateResult:
    """Passes if, for each measure, each backend reaches its least percentage."""
    if not any(minimums.values()):
        remedy = "Give --registered, --passing or --verified."
        raise InputError("opcov minimum", "there is no minimum", remedy)
    every = caveats.of_backends(report)
    results = [
        _check_one(report, every, measure, name, least)
        for measure, asked in minimums.items()
        for name, least in asked
    ]
    lines = [printable(line) for result in results for line in result.lines]
    return GateResult(all(result.passed for result in results), lines)


def _check_one(
    report: Report, every: Sequence[caveats.Caveats], measure: str, name: str, least: str
) -> GateResult:
    """Only the ops that surely count can meet a minimum."""
    column = find_backend(report, name)
    backend, found = report.backends[column], every[column]
    if measure == "verified":
        count, whole = backend.verified.verified, backend.verified.combinations
        if not whole:
            raise InputError(
                "opcov minimum",
                f"the report does not say how many combinations are verified on {name}",
                "Give the report that backend's probes, or remove this minimum.",
            )
    else:
        count, whole = getattr(backend, measure), backend.counted
    if not whole or (measure == "registered" and not backend.registrations_read):
        raise InputError(
            "opcov minimum",
            f"the report does not say how many ops are {measure} on {name}",
            "Give the report that backend's registrations, or remove this minimum.",
        )
    needed = fractions.Fraction(least) * whole / 100
    sure = found.sure_part(measure, backend)
    passed = sure >= needed and not found.is_unbounded(measure)
    reasons = [n.sentence for n in notes(report, column, found) if n.measure in (measure, "")]
    if measure == "passing" and backend.claimed and not passed:
        reasons.append(f"No test ran for {plural(backend.claimed, 'op')} that it only claims.")
    if passed:
        verdict = "meets"
    elif count < needed:
        verdict = "is below"
    else:
        verdict = "is not known to meet"
        reasons.append(_REMEDIES["declared" if found.needs_declarations(measure) else measure])
    share = shares.percent(count, whole, 2)
    line = f"{backend.name}: {share} {measure} ({count} of {whole}) {verdict}"
    return GateResult(passed, [f"{line} the minimum of {least}%.", *(f"  {r}" for r in reasons)])
