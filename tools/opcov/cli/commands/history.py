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

from opcov.cli import output, progress, project, reports, values
from opcov.compare.history import history
from opcov.model import writing
from opcov.project import history_table
from opcov.render.history import FORMATS, PageTitle, render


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
    values.add_repeated(parser, "--backend", "NAME", "follow only these backends")
    parser.add_argument("--title", metavar="TEXT", help="the heading, as plain text")
    parser.add_argument(
        "--command", default="opcov history", metavar="TEXT", help="what pages say generated them"
    )
    project.add_flag(parser)
    output.add_flags(parser, FORMATS)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    found = project.find(flags, otherwise="" if flags.releases else "NAME=REPORT for each release")
    table = history_table.read(found) if found else history_table.HistoryTable({})
    named, between = [*table.reports.items(), *flags.releases], flags.between or table.between
    paths = history_table.releases(named, between)
    with progress.Status("Comparing the reports"):
        read = {name: reports.read(flags, path) for name, path in paths.items()}
        whole = history(read, flags.backend or table.backends)
    title = f"Operator changes from {between[0]} to {between[1]}" if between else "Operator history"
    heading = PageTitle(flags.title or table.title or title, flags.command)
    text = render(whole, heading, output.chosen_format(flags, FORMATS))
    writing.write(text.encode(), flags.output, [*flags.files_read, *dict(named).values()])
    return 0


def _release(text: str) -> tuple[str, pathlib.Path]:
    """Reads `[NAME=]PATH`. A name can have a slash, as a branch's does."""
    if "=" not in text or os.path.lexists(text):
        return pathlib.Path(text).stem, values.path(text)
    name, path = values.pair(text)
    return name, values.path(path)
