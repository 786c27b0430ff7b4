"""Each backend's percentages, release by release."""

from collections.abc import Iterator
from typing import NamedTuple

from opcov.model import shares
from opcov.model.changes import History, Release
from opcov.model.shares import Share
from opcov.render import leftovers
from opcov.render.words import listing


class Point(NamedTuple):
    """One backend in one release.

    Attributes:
        release: The release's place in the history, from 0.
        counted: How many ops the percentages are over.
        shares: Those that the report's own summary gives, by name.
    """

    release: int
    counted: int
    shares: dict[str, Share]


def trends(history: History) -> dict[str, list[Point]]:
    """Returns a point for each release that has a backend, by the backend's name."""
    found: dict[str, list[Point]] = {name: [] for name in history.backends.values()}
    for number, (_, report, _) in enumerate(history.releases):
        for column, backend in enumerate(report.backends):
            if name := history.backends.get(backend.name.casefold()):
                own = {share.name: share for share in shares.of_backend(report, column)}
                found[name].append(Point(number, backend.counted, own))
    return found


def measures(points: list[Point]) -> list[str]:
    """Returns the names of the shares that have a figure at any of the points."""
    named = (name for point in points for name, s in point.shares.items() if s.part is not None)
    return sorted(dict.fromkeys(named), key="passing".__eq__)


def table(history: History) -> tuple[list[str], list[list[str]]]:
    """Returns the heading and the rows of a table of all the trends, as plain text."""
    by_backend = trends(history)
    names = measures([point for points in by_backend.values() for point in points])
    rows = [
        [backend, history.releases[number].name, *(spell(own.get(name)) for name in names)]
        for backend, points in by_backend.items()
        for number, _, own in points
    ]
    return ["Backend", "Release", *map(str.capitalize, names)], rows


def spell(share: Share | None) -> str:
    """Spells a share with its counts."""
    if not share or share.part is None:
        return share.value if share else ""
    return f"{share.value} ({share.part} of {share.whole})"


def doubts(release: Release) -> list[str]:
    """Returns what a release's own report says beside its percentages."""
    found = leftovers.beside_percentages(release.report)
    if claiming := listing([each.name for each in release.report.backends if each.claims]):
        found.append(f"The passes of {claiming} are claims of support: no output was checked.")
    return found


def all_doubts(history: History) -> Iterator[str]:
    """Yields each doubt once, after the releases that it is about."""
    releases: dict[str, list[str]] = {}
    for release in history.releases:
        for line in doubts(release):
            releases.setdefault(line, []).append(release.name)
    for line, names in releases.items():
        is_all = len(names) == len(history.releases)
        yield f"In {'every release' if is_all else ', '.join(names)}: {line}"
