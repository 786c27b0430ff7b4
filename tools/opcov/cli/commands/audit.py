"""Checks a Markdown table that is kept by hand against the report. Exits 1 if the table is wrong.

It lists false claims, absent ops and stale rows, as `file:line: kind: message`. With no table, it
checks each [[audit]] of the project.

examples:
  opcov audit docs/status.md --report coverage.json
  opcov audit OPS.md --report coverage.json --column 'Import Support=cpu' --mark revisit=nothing
"""

import argparse
import collections
import dataclasses
import pathlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from opcov.audit import request
from opcov.audit.request import Request
from opcov.cli import option_flags, output, project, reports, values
from opcov.inputs.description import Input, source_for
from opcov.inputs.reading import Reading
from opcov.inputs.registry import built_in
from opcov.inputs.roles import ROLES
from opcov.model.errors import InputError, printable
from opcov.model.options import Option
from opcov.plugin import Alias, library
from opcov.render.words import plural

if TYPE_CHECKING:
    from opcov.audit.findings import Audit
    from opcov.inputs.project import Project

_TABLE = Option("table", "Name the Markdown file.", "")
_ALIASES = Option[tuple[str, ...]]("aliases", "List CSV files with the columns name and op.", ())


class _Job(NamedTuple):
    """One page to check, with the options that the project gives for it."""

    table: pathlib.Path
    aliases: Sequence[pathlib.Path] = ()
    options: Sequence[tuple[str, Any]] = ()


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument(
        "table", nargs="?", type=values.path, help="a Markdown file; by default, the project's"
    )
    parser.add_argument(
        "--report",
        type=values.path,
        metavar="FILE",
        help="a report, as json or pb; by default, the project's",
    )
    project.add_flag(parser)
    group = parser.add_argument_group("how to read the table")
    group.add_argument(
        "--aliases",
        action="append",
        default=[],
        type=values.path,
        metavar="FILE",
        help="CSV with the columns `name` and `op`, for the table's own names",
    )
    for option in request.OPTIONS:
        option_flags.add_flag(group, option)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    library("markdown_it", "markdown-it-py", "opcov audit")
    from opcov.audit import findings

    is_alone = flags.table and flags.report
    jobs = _jobs(
        flags.table, project.find(flags, otherwise="" if is_alone else "TABLE and --report")
    )
    report, _ = reports.saved_or_made(flags)
    given = {each.name: option_flags.value_of(flags, each) for each in request.OPTIONS}
    lines: list[str] = []
    failed = False
    for job in jobs:
        asked = dataclasses.replace(
            Request(**given), **{key: value for key, value in job.options if not given[key]}
        )
        aliases = _aliases([*job.aliases, *flags.aliases])
        source = source_for(job.table)
        audit = findings.audit(source, report, asked, aliases)
        counts = collections.Counter(each.kind for each in audit.findings)
        failed |= any(counts[kind] for kind in findings.KINDS)
        failed |= asked.strict and bool(counts[findings.UNCHECKED])
        lines += [f"{source.name}:{line}: {kind}: {text}." for line, kind, text in audit.findings]
        faults = ", ".join(plural(counts[kind], kind.replace("-", " ")) for kind in findings.KINDS)
        lines.append(f"{source.name}: {faults}. {' '.join(_scope(audit))}")
    output.write_lines(map(printable, lines), None)
    return int(failed)


def _jobs(table: pathlib.Path | None, found: "Project | None") -> list[_Job]:
    """A table that is named takes the options that the project has for it."""
    jobs = list(_of_project(found)) if found else []
    if table:
        return [job for job in jobs if job.table.resolve() == table.resolve()] or [_Job(table)]
    if not jobs:
        raise InputError(
            "opcov audit",
            "there is no table to check",
            "Name one, or add [[audit]] to the project.",
        )
    return jobs


def _of_project(found: "Project") -> Iterator[_Job]:
    for each in found.audits:
        each.allow([_TABLE.name, _ALIASES.name, *(option.name for option in request.OPTIONS)])
        if not each.get(_TABLE):
            raise each.error(_TABLE.name, "this [[audit]] has nothing to check", "Give it `table`.")
        yield _Job(
            found.folder / each.get(_TABLE),
            [found.folder / name for name in each.get(_ALIASES)],
            [(option.name, each.get(option)) for option in request.OPTIONS],
        )


def _aliases(paths: Sequence[pathlib.Path]) -> list[Alias]:
    reading = Reading(built_in(), Input(ROLES["aliases"], "--aliases", paths))
    return [alias for facts in reading.facts() for alias in facts.aliases]


def _scope(audit: "Audit") -> Iterator[str]:
    """Says how much was checked, so that no one takes a pass for more than it is."""
    cells = [
        f"{plural(count, 'cell')} of {header} against {backend}"
        for (header, backend), count in audit.checked.items()
    ]
    yield f"Checked the names in {', '.join([plural(audit.rows, 'row'), *cells])}."
    left = [plural(audit.unchecked, "cell")] * bool(audit.unchecked)
    if others := audit.other_columns:
        left.append(f"the {'columns' if others[1:] else 'column'} {', '.join(others)}")
    left += (f"the table on line {line}, which is not of ops" for line in audit.other_tables)
    if left:
        yield f"Not checked: {'; '.join(left)}."
