"""The gate on tables that are kept by hand."""

import collections
import pathlib
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from opcov.audit import findings, request
from opcov.gates import GateResult
from opcov.inputs.description import Input, source_for
from opcov.inputs.reading import Reading
from opcov.inputs.registry import built_in
from opcov.inputs.roles import ROLES
from opcov.model.errors import InputError, printable
from opcov.model.options import Option
from opcov.proto.report_pb2 import Report
from opcov.render.words import plural

if TYPE_CHECKING:
    from opcov.project.file import Project

_TABLE = Option("table", "Name the Markdown or reStructuredText file.", "")
_ALIASES = Option[tuple[str, ...]]("aliases", "List CSV files with the columns name and op.", ())
_UNCHECKED = (
    "what is unchecked does not pass. Give the report what it lacks, name those ops in `ignore`, "
    "or turn `strict` off (--no-strict)."
)


class Page(NamedTuple):
    """A file to check, with the aliases and the options that are given for it."""

    path: pathlib.Path
    aliases: Sequence[pathlib.Path]
    options: Mapping[str, Any]


def pages(
    project: "Project | None",
    path: pathlib.Path | None,
    aliases: Sequence[pathlib.Path],
    options: dict[str, Any],
) -> list[Page]:
    """Returns the page at a path, or else all of the project's.

    Args:
        project: Its `[[audit]]` of a page gives the options that `options` lacks.
        path: The one page to check, if the user has named one.
        aliases: More files of aliases, for every page.
        options: The values that the flags give, for some of `request.OPTIONS`.
    """
    found = list(_of_project(project, aliases, options)) if project else []
    if path:
        same = [page for page in found if page.path.resolve() == path.resolve()]
        return same or [
            Page(path, aliases, {each.name: each.default for each in request.OPTIONS} | options)
        ]
    if not found:
        raise InputError(
            "opcov audit",
            "there is no table to check",
            "Name one, or add [[audit]] to the project.",
        )
    return found


def _of_project(
    project: "Project", aliases: Sequence[pathlib.Path], options: dict[str, Any]
) -> Iterator[Page]:
    for table in project.audits:
        table.allow([_TABLE.name, _ALIASES.name, *(each.name for each in request.OPTIONS)])
        if not table.get(_TABLE):
            raise table.error("table", "this [[audit]] has nothing to check", "Give it `table`.")
        own = {option.name: table.get(option) for option in request.OPTIONS}
        yield Page(
            project.folder / table.get(_TABLE),
            [*(project.folder / name for name in table.get(_ALIASES)), *aliases],
            own | options,
        )


def check(report: Report, audited: Sequence[Page]) -> GateResult:
    """Passes if no page has a fault, or a claim that could not be checked."""
    lines: list[str] = []
    failed = False
    for page in audited:
        asked, source = request.AuditRequest(**page.options), source_for(page.path)
        reading = Reading(built_in(), Input(ROLES["aliases"], "--aliases", page.aliases))
        aliases = [alias for facts in reading.facts() for alias in facts.aliases]
        audit = findings.Audit(source, report, asked, aliases)
        counts = collections.Counter(each.kind for each in audit.findings)
        failed |= any(counts[kind] for kind in findings.KINDS)
        lines += [f"{source.name}:{line}: {kind}: {text}." for line, kind, text in audit.findings]
        faults = ", ".join(plural(counts[kind], kind.replace("-", " ")) for kind in findings.KINDS)
        lines.append(f"{source.name}: {faults}. {' '.join(_scope(audit))}")
        if audit.checked and not any(audit.checked.values()):
            failed = True
            lines.append(f"{source.name}: no cell could be checked, so the table does not pass.")
        elif asked.strict and counts[findings.UNCHECKED]:
            failed = True
            lines.append(f"{source.name}: {_UNCHECKED}")
    return GateResult(not failed, [printable(line) for line in lines])


def _scope(audit: findings.Audit) -> Iterator[str]:
    """Says how much was checked, so that no one takes a pass for more than it is."""
    cells = [
        f"{plural(count, 'cell')} of {header} against {backend}"
        for (header, backend), count in audit.checked.items()
    ]
    yield f"Checked the names in {', '.join([plural(audit.rows, 'row'), *cells])}."
    left = [plural(audit.unchecked, "cell")] if audit.unchecked else []
    if others := audit.other_columns:
        left.append(f"the {'columns' if others[1:] else 'column'} {', '.join(others)}")
    left += (f"the table on line {line}, which is not of ops" for line in audit.other_tables)
    if left:
        yield f"Not checked: {'; '.join(left)}."
