"""A backend's percentages. Nothing else counts them."""

import collections
from collections.abc import Mapping
from typing import NamedTuple

from opcov.model.reports import counted_rows, is_of_records
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Backend, Cell, Report

# How many cells have each state and value of `registered`.
_Census = Mapping[tuple[report_pb2.State, bool], int]

# The shares that rest on registrations. Some kinds of report have their own word for the first.
KERNEL_SHARES = "registered", "without composites", "without fallbacks", "own kernels"


class Share(NamedTuple):
    """One percentage.

    Attributes:
        name: What is counted, such as `passing`.
        value: The percentage, or why there is none.
        part: How many ops or combinations count towards it, or None if there is no percentage.
        whole: How many it is over.
    """

    name: str
    value: str
    part: int | None = None
    whole: int = 0


def _totals(census: _Census) -> Backend:
    """Returns the counts behind the percentages of some cells."""
    found = Backend()
    for (state, is_registered), count in census.items():
        if state != report_pb2.WAIVED:
            found.counted += count
            found.registered += count if is_registered else 0
            found.passing += count if state == report_pb2.PASSING else 0
            if state == report_pb2.CLAIMED:
                found.claimed += count
    return found


def totals_of(report: Report) -> list[Backend]:
    """Returns the counts behind each backend's percentages."""
    columns = [collections.Counter[tuple[report_pb2.State, bool]]() for _ in report.backends]
    composites, fallbacks, inherited = (collections.Counter[str]() for _ in range(3))
    for row in counted_rows(report):
        for census, cell in zip(columns, row.cells[:], strict=True):
            census[cell.state, cell.registered] += 1
            if (cell.composite or cell.fallback or cell.inherited) and _counts_as_registered(cell):
                composites[cell.backend] += cell.composite
                fallbacks[cell.backend] += cell.fallback
                inherited[cell.backend] += cell.inherited
    found = list(map(_totals, columns))
    for own, backend in zip(found, report.backends, strict=True):
        own.composite = composites[backend.name]
        if fallbacks[backend.name] or inherited[backend.name]:
            own.fallback, own.inherited = fallbacks[backend.name], inherited[backend.name]
    return found


def registered(report: Report, backend: Backend) -> Share:
    """Returns how much a backend registers."""
    name = "used" if report.settings.layout == "api" else "registered"
    if is_of_records(report):
        name = "recorded"
    return _of_kernels(name, backend)


def of_backend(report: Report, column: int) -> list[Share]:
    """Returns the shares that a summary gives for one backend."""
    backend = report.backends[column]
    found = [registered(report, backend)]
    if any(each.composite for each in report.backends):
        found.append(_of_kernels("without composites", backend, less=backend.composite))
    if any(each.fallback for each in report.backends):
        found.append(_of_kernels("without fallbacks", backend, less=backend.fallback))
    if any(each.inherited for each in report.backends):
        found.append(_of_kernels("own kernels", backend, less=backend.fallback + backend.inherited))
    return [*found, *of_tests(report, column)]


def of_kernels(cell: Cell) -> tuple[bool, ...]:
    """Tells whether a cell is in each share of `KERNEL_SHARES`."""
    borrowed = cell.fallback or cell.inherited
    return tuple(
        cell.registered and not less for less in (0, cell.composite, cell.fallback, borrowed)
    )


def of_tests(report: Report, column: int) -> list[Share]:
    """Returns those of them that rest on cases. Every backend of a report has the same ones."""
    backend, found = report.backends[column], []
    if any(each.claims for each in report.backends):
        found.append(claimed(backend))
    if not all(_only_claims(report, index) for index in range(len(report.backends))):
        found.append(passing(report, column))
    if any(each.HasField("verified") for each in report.backends):
        found.append(verified(backend))
    return found


def claimed(backend: Backend) -> Share:
    """Returns how much a backend claims to support, and no test has shown."""
    if not backend.claims:
        return Share("claimed", "no claims")
    return _share("claimed", backend.claimed, backend.counted)


def verified(backend: Backend, element_type: str = "") -> Share:
    """Returns how many combinations were seen to pass: of all, or of those that have a type."""
    if not backend.HasField("verified"):
        return Share("verified", "no probes")
    own = backend.verified_by_type.get(element_type) if element_type else backend.verified
    return _share("verified", own.verified, own.combinations) if own else _share("verified", 0, 0)


def passing(report: Report, column: int) -> Share:
    """Returns how much passes on one of a report's backends."""
    if _only_claims(report, column) or not any(row.cells[column].evidence for row in report.rows):
        return Share("passing", "no tests")
    backend = report.backends[column]
    return _share("passing", backend.passing, backend.counted)


def percent(part: int, whole: int, decimals: int = 1) -> str:
    """Spells a share of a non-empty whole. Only none is 0%, and only all is 100%."""
    scale = 100 * 10**decimals
    steps = (2 * part * scale + whole) // (2 * whole)
    if 0 < part < whole:
        steps = min(max(steps, 1), scale - 1)
    return f"{steps / 10**decimals:.{decimals}f}%"


def _only_claims(report: Report, column: int) -> bool:
    runs = (run for row in report.rows for run in row.cells[column].tests)
    return report.backends[column].claims and all(run.claims for run in runs)


def _counts_as_registered(cell: Cell) -> bool:
    return cell.registered and not cell.waivers


def _of_kernels(name: str, backend: Backend, less: int = 0) -> Share:
    if not backend.registrations_read:
        return Share(name, "unknown")
    return _share(name, backend.registered - less, backend.counted)


def _share(name: str, part: int, whole: int) -> Share:
    if not whole:
        return Share(name, "nothing to count")
    return Share(name, percent(part, whole), part, whole)
