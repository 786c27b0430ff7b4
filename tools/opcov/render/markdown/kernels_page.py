"""The page of kernels: versions and type combinations, for each backend and domain."""

import collections
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opcov.model import shares, types, versions
from opcov.model.coverage import reach, schema_starts_of
from opcov.model.reports import chosen_opset
from opcov.model.versions import OPEN, Span
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Backend, Cell, Report, Row, Settings
from opcov.render import links, scope
from opcov.render.markdown import markup as md
from opcov.render.markdown import summary_page

_KEY = (
    "*Opsets* are those that the kernels serve. Where an op's schemas are declared, an open-ended "
    "kernel may serve only the schema that it starts at. *Types* are as the "
    "registrations write them, and those in parentheses go together. *Not stated* means that a "
    "registration names none, and leaves them to the kernel's definition."
)


class _Group(NamedTuple):
    """What the registrations on one line of a table have in common."""

    spans: tuple[Span, ...]
    conditions: tuple[str, ...]
    note: str


def render(report: Report) -> str:
    """Spells the page."""
    titles = md.backend_titles(report)
    declared = any(row.origins for row in report.rows)
    summary = md.table(
        ["Backend", "Kernels", "Ops with a kernel", *["Declared ops registered"] * declared],
        (
            [f"**{title}**", *_totals(report, index), *[_share(report, backend)] * declared]
            for index, (title, backend) in enumerate(zip(titles, report.backends, strict=True))
        ),
    )
    blocks = ["## Summary", summary, md.doubts(report)]
    blocks += md.text(scope.opsets(report)) if declared else "", _KEY
    for index, title in enumerate(titles):
        blocks += f"## {title}", *_backend(report, index)
    return md.page(report, blocks)


def _totals(report: Report, index: int) -> list[str]:
    if not report.backends[index].registrations_read:
        return ["unknown", "unknown"]
    counts = [
        sum(
            found.kind == Registration.KERNEL
            for group in _groups(row, row.cells[index], report).values()
            for found in group
        )
        for row in report.rows
    ]
    return [str(sum(counts)), str(sum(map(bool, counts)))]


def _share(report: Report, backend: Backend) -> str:
    share = shares.registered(report, backend)
    return "unknown" if share.part is None else summary_page.spell(share)


def _backend(report: Report, index: int) -> Iterator[str]:
    if not report.backends[index].registrations_read:
        yield "The inputs do not say what this backend registers."
        return
    spelling = types.Spelling(report.conventions)
    ops = (row for row in report.rows if row.kind != Row.TEST)
    for domain, group in itertools.groupby(ops, lambda row: row.op.domain):
        lines, absent = [], collections.defaultdict(list)
        for row in group:
            cell = row.cells[index]
            name = md.link(md.text(row.op.name), links.op_url(row, report))
            groups = _groups(row, cell, report)
            for number, (shared, found) in enumerate(groups.items()):
                lines.append(
                    ["" if number else name, *_line(shared, found, report.settings, spelling)]
                )
            if not groups and row.kind == Row.DECLARED and row.origins:
                absent[_absence(cell)].append(name)
        if lines or absent:
            yield f"### {md.text(domain) or 'Operators'}"
        if lines:
            yield md.table(["Op", "Opsets", "Types", "Notes"], lines)
        for reason, names in sorted(absent.items()):
            yield md.folded(f"{reason} ({len(names)})", ", ".join(names))


def _absence(cell: Cell) -> str:
    if cell.state == report_pb2.WAIVED:
        return "Waived"
    if cell.state == report_pb2.UNKNOWN and not cell.function:
        return "Not known"
    return "No kernel, but can run as a function" if cell.function else "No kernel"


def _groups(row: Row, cell: Cell, report: Report) -> dict[_Group, list[Registration]]:
    """Returns a cell's registrations by line, the oldest opsets first."""
    schema_starts, chosen = schema_starts_of(row), chosen_opset(report, row.op.domain)
    groups = collections.defaultdict(list)
    for found in cell.registrations:
        spans, note = _served(found, schema_starts)
        if not chosen or not found.HasField("versions") or versions.contains(spans, chosen):
            conditions = tuple(condition.text for condition in found.conditions)
            groups[_Group(tuple(spans), conditions, note)].append(found)
    return dict(sorted(groups.items()))


def _served(found: Registration, schema_starts: Sequence[int]) -> tuple[list[Span], str]:
    """Returns the opsets that a registration serves, and a note if they need one."""
    if not found.HasField("versions"):
        return [], "built in" if found.kind == Registration.BUILTIN else ""
    written, spans = versions.to_span(found.versions), list(reach(found, schema_starts))
    said = f"registered as {versions.spell([written])}"
    if not spans:
        return [], f"{said}, which fits no declared schema"
    if written[1] == OPEN and spans[-1][1] != OPEN:
        return spans, f"{said}, but schema {spans[-1][1] + 1} is newer"
    return spans, "" if spans == [written] else said


def _line(
    shared: _Group, found: list[Registration], settings: Settings, spelling: types.Spelling
) -> list[str]:
    first = min(found, key=lambda each: (each.origin.file, each.origin.line))
    opsets = versions.spell(shared.spans) or ("none" if first.HasField("versions") else "all")
    combinations = spelling.distinct(whole for each in found for whole in each.types)
    listed = [md.text(types.spell(combinations))] if combinations else []
    if not all(each.types for each in found):
        listed.append("*not stated*")
    notes = [shared.note, *(f"if {condition}" for condition in shared.conditions)]
    return [
        md.link(opsets, links.source_url(first.origin, settings)),
        "; ".join(listed),
        "; ".join(map(md.text, filter(None, notes))),
    ]
