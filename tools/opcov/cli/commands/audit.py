"""Checks a table that is kept by hand against the report. Exits 1 if the table is wrong.

It lists false claims, absent ops, stale rows and what it could not check, as
`file:line: kind: message`. With no table, it checks each [[audit]] of the project.

examples:
  opcov audit docs/status.md --report coverage.json
  opcov audit OPS.md --report coverage.json --column 'Import Support=cpu' --mark revisit=nothing
"""

import argparse

from opcov.audit import request
from opcov.cli import option_flags, output, project, reports, values
from opcov.plugin import library


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument(
        "table",
        nargs="?",
        type=values.path,
        help="a Markdown or reStructuredText file; by default, the project's",
    )
    reports.add_flag(parser)
    group = parser.add_argument_group("how to read the table")
    values.add_repeated(
        group,
        "--aliases",
        "FILE",
        "CSV with the columns `name` and `op`, for the table's own names",
        values.path,
    )
    for option in request.OPTIONS:
        option_flags.add_flag(group, option)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    library("markdown_it", "markdown-it-py", "opcov audit")
    from opcov.gates import audits

    is_alone = flags.table and flags.report
    found = project.find(flags, otherwise="" if is_alone else "TABLE and --report")
    given = (each for each in request.OPTIONS if option_flags.is_given(flags, each))
    options = {each.name: option_flags.value_of(flags, each) for each in given}
    pages = audits.pages(found, flags.table, flags.aliases, options)
    if any(page.path.name.lower().endswith(request.RST_SUFFIXES) for page in pages):
        library("docutils", "docutils", "opcov audit")
    report, _ = reports.saved_or_made(flags)
    return output.conclude(audits.check(report, pages))
