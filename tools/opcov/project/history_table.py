"""The table `[history]` of a project file, whose keys are the attributes of `coverage_history`."""

import pathlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from opcov.model.errors import InputError, choose_among, excerpt
from opcov.model.options import Option

if TYPE_CHECKING:
    from opcov.project.file import Project

KEYS = ("name", "reports", "title", "backends", "between")

_AS_THE_RULE = "It is as for `coverage_history`: see docs/history.md."
_NAME_THE_REPORTS = (
    'Under [history.reports], write a line such as "1.2" = "reports/1.2.json" for each release, '
    "with its name in quotes."
)


class HistoryTable(NamedTuple):
    """What a project asks of its history.

    Attributes:
        reports: Each release's report, the oldest first.
        title: The heading.
        backends: The backends to follow, or none for all.
        between: The two releases to compare, or none for each with the one before it.
    """

    reports: dict[str, pathlib.Path]
    title: str = ""
    backends: tuple[str, ...] = ()
    between: tuple[str, ...] = ()


def read(project: "Project") -> HistoryTable:
    """Returns a project's table, which it must have."""
    if not project.histories:
        raise InputError(str(project.path), "the project has no [history]", _NAME_THE_REPORTS)
    table, *others = project.histories
    if others:
        raise others[0].error("", "a project has one history", "Write a project file for each.")
    table.allow(KEYS)
    reports = table.get(Option[dict[str, str]]("reports", _NAME_THE_REPORTS, {}))
    if not (reports and all(reports) and all(reports.values())):
        raise table.error(
            "reports", "a history needs releases, each with a name and a report", _NAME_THE_REPORTS
        )
    backends, between = (
        table.get(Option[tuple[str, ...]](key, _AS_THE_RULE, ())) for key in ("backends", "between")
    )
    if len(between) not in (0, 2):
        raise table.error("between", "`between` does not name two releases", _AS_THE_RULE)
    return HistoryTable(
        {name: project.folder / path for name, path in reports.items()},
        table.get(Option("title", _AS_THE_RULE, "")),
        backends,
        between,
    )


def releases(
    named: Iterable[tuple[str, pathlib.Path]], between: Sequence[str]
) -> dict[str, pathlib.Path]:
    """Returns the report of each release to compare: the two of `between`, or else all."""
    paths: dict[str, pathlib.Path] = {}
    for name, path in named:
        if name in paths:
            raise InputError(
                str(path),
                f"this release has the name {excerpt(name)}, and so has {paths[name]}",
                "Give each a name of its own, as NAME=REPORT.",
            )
        paths[name] = path
    for name in between:
        if name not in paths:
            raise InputError(
                "between", f"there is no release {excerpt(name)}", choose_among(name, paths)
            )
    if len(set(between)) == 1:
        raise InputError("between", f"both releases are {between[0]}", "Name two that differ.")
    return {name: paths[name] for name in between or paths}
