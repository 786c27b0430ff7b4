"""Writes each backend's trend over some releases, and what arrived or was lost in each.

Give a saved report or a baseline for each release, the oldest first. With none, it reads the table
[history] of ./opcov.toml.

examples:
  opcov history 1.0=old.json 1.1=mid.json 2.0=new.json --output history.html
  opcov history 1.0=old.json 1.1=mid.json 2.0=new.json --between 1.0 2.0
"""

import argparse
import os
import pathlib
from collections.abc import Sequence

from opcov.cli import history_table, output, progress, project, reports, values
from opcov.cli.history_table import HistoryTable
from opcov.compare.history import history
from opcov.model.errors import InputError, choose_among, excerpt
from opcov.render.history import FORMATS, Heading, render


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument(
        "releases",
        nargs="*",
        type=_release,
        metavar="NAME=REPORT",
        help="a release and its report; with no NAME, the file's name less its extension",
    )
    parser.add_argument(
        "--between", nargs=2, metavar=("OLD", "NEW"), help="compare just these two releases"
    )
    parser.add_argument(
        "--backend", action="append", default=[], metavar="NAME", help="follow only these backends"
    )
    parser.add_argument("--title", metavar="TEXT", help="the heading, as plain text")
    parser.add_argument(
        "--command", default="opcov history", metavar="TEXT", help="what pages say generated them"
    )
    project.add_flag(parser)
    parser.add_argument(
        "--format", choices=FORMATS, help="by default, the extension of --output, or md"
    )
    parser.add_argument(
        "--output", type=pathlib.Path, metavar="FILE", help="by default, the standard output"
    )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    found = project.find(flags, otherwise="" if flags.releases else "NAME=REPORT for each release")
    table = history_table.read(found) if found else HistoryTable({})
    paths = _paths([*table.reports.items(), *flags.releases])
    between = flags.between or table.between
    _check_between(between, paths)
    with progress.Status("Comparing the reports"):
        read = {name: reports.read(flags, paths[name]) for name in between or paths}
        whole = history(read, flags.backend or table.backends)
    title = f"Operator changes from {between[0]} to {between[1]}" if between else "Operator history"
    heading = Heading(flags.title or table.title or title, flags.command)
    implied = output.format_of(flags.output)
    text = render(whole, heading, flags.format or (implied if implied in FORMATS else "md"))
    output.write(text.encode(), flags.output, [*flags.files_read, *paths.values()])
    return 0


def _release(text: str) -> tuple[str, pathlib.Path]:
    """Reads `[NAME=]PATH`. A name can have a slash, as a branch's does."""
    if "=" not in text or os.path.lexists(text):
        return pathlib.Path(text).stem, values.path(text)
    name, path = values.pair(text)
    return name, values.path(path)


def _paths(releases: list[tuple[str, pathlib.Path]]) -> dict[str, pathlib.Path]:
    paths: dict[str, pathlib.Path] = {}
    for name, path in releases:
        if name in paths:
            raise InputError(
                str(path),
                f"this release has the name {excerpt(name)}, and so has {paths[name]}",
                "Give each a name of its own, as NAME=REPORT.",
            )
        paths[name] = path
    return paths


def _check_between(between: Sequence[str], paths: dict[str, pathlib.Path]) -> None:
    for name in between:
        if name not in paths:
            raise InputError(
                "between", f"there is no release {excerpt(name)}", choose_among(name, paths)
            )
    if len(set(between)) == 1:
        raise InputError("between", f"both releases are {between[0]}", "Name two that differ.")
