"""The page of kernels: parameters, versions and types, for each backend and domain."""

import collections
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opcov.model import shares, types, versions
from opcov.model.coverage import is_complete, reach, schema_starts_of
from opcov.model.reports import chosen_opset
from opcov.model.versions import OPEN, Span
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Registration, Schema
from opcov.proto.report_pb2 import Backend, Cell, Report, Row
from opcov.render import links, scope
from opcov.render.markdown import markup as md

_KEY = (
    "*Opsets* are those that the kernels serve. Where an op's schemas are declared, an open-ended "
    "kernel may serve only the schema that it starts at. *Types* are listed for each constraint, "
    "over all the kernels of a line: not every combination of them need have a kernel. Types "
    "with no constraint's name are as the registrations write them, and those in parentheses go "
    "together. *Not stated* means that a registration names none."
)


class _LineKey(NamedTuple):
    """What the registrations on one line of a table have in common."""

    spans: tuple[Span, ...]
    conditions: tuple[str, ...]
    note: str


# The markup that starts an op's first line, for every backend: its name and its parameters.
_OpHeading = tuple[str, str]
_KernelsByLine = dict[_LineKey, list[Registration]]


def render(report: Report) -> str:
    """Spells the page."""
    titles = md.backend_titles(report)
    declared = any(row.origins for row in report.rows)
    heads = [(md.op_link(row, report), _parameters(row)) for row in report.rows]
    sections = [_BackendSection(report, index, heads) for index in range(len(titles))]
    summary = md.table(
        ["Backend", "Kernels", "Ops with a kernel", "Declared ops registered"],
        (
            [f"**{title}**", *section.totals(), _share(report, backend) if declared else ""]
            for title, section, backend in zip(titles, sections, report.backends, strict=True)
        ),
        optional=3,
    )
    blocks = ["## Summary", summary, md.doubts(report)]
    blocks += md.text(scope.opsets(report)) if declared else "", _KEY
    for title, section in zip(titles, sections, strict=True):
        blocks += f"## {title}", *section.blocks()
    return md.page(report, blocks)


def _share(report: Report, backend: Backend) -> str:
    share = shares.registered(report, backend)
    return "unknown" if share.part is None else md.share(share)


class _BackendSection:
    """One backend's part of the page. What holds for all its kernels is said once, at the top."""

    def __init__(self, report: Report, index: int, heads: Sequence[_OpHeading]) -> None:
        self._report, self._index, self._backend = report, index, report.backends[index]
        self._spelling = types.Spelling(report.conventions)
        self._rows = [
            (row, head, _groups(row, row.cells[index], report))
            for row, head in zip(report.rows, heads, strict=True)
            if row.kind != Row.TEST
        ]
        self._kernels = [
            [each for found in groups.values() for each in found if each.kind == each.KERNEL]
            for _, _, groups in self._rows
        ]
        every = [each for own in self._kernels for each in own]
        causes = {each.types_unknown for each in every}
        self._shared_cause = causes.pop() if len(causes) == 1 else ""
        self._all_run_time = bool(every) and all(each.run_time for each in every)

    def totals(self) -> list[str]:
        if not self._backend.registrations_read:
            return ["unknown", "unknown"]
        return [str(sum(map(len, self._kernels))), str(sum(map(bool, self._kernels)))]

    def blocks(self) -> Iterator[str]:
        if not self._backend.registrations_read:
            yield "The inputs do not say what this backend registers."
            return
        if self._all_run_time:
            yield "It has a builder for these ops, and decides at run time which nodes it takes."
        if self._shared_cause:
            yield (
                f"The types of these kernels are not known: {md.text(self._shared_cause)}. "
                "Those below are only the tags in their names."
            )
        if not is_complete(self._backend):
            yield f"It may have more kernels: {md.text('; '.join(self._backend.incomplete))}."
        for domain, group in itertools.groupby(self._rows, lambda each: each[0].op.domain):
            yield from self._domain(domain, list(group))

    def _domain(
        self, domain: str, rows: Sequence[tuple[Row, _OpHeading, _KernelsByLine]]
    ) -> Iterator[str]:
        lines, absent = [], collections.defaultdict(list)
        for row, (name, parameters), groups in rows:
            cell = row.cells[self._index]
            head = [name, parameters]
            notes = [note.text for note in cell.notes[:]]
            for shared, found in groups.items():
                lines.append([*head, *self._line(shared, found, notes)])
                head, notes = ["", ""], []
            if not groups and row.kind == Row.DECLARED and row.origins:
                absent[_absence(cell)].append(name)
        if lines or absent:
            yield f"### {md.text(domain) or 'Operators'}"
        if lines:
            yield md.table(["Op", "Parameters", "Opsets", "Types", "Notes"], lines, optional=1)
        for reason, names in sorted(absent.items()):
            yield md.folded(f"{reason} ({len(names)})", ", ".join(names))

    def _line(self, shared: _LineKey, found: list[Registration], more: list[str]) -> list[str]:
        first = min(found, key=lambda each: (each.origin.file, each.origin.line))
        opsets = versions.spell(shared.spans) or ("none" if first.HasField("versions") else "all")
        notes = [shared.note, *(f"if {condition}" for condition in shared.conditions), *more]
        if not self._shared_cause:
            causes = sorted({each.types_unknown for each in found} - {""})
            notes += (f"types not known: {cause}" for cause in causes)
        if first.run_time and not self._all_run_time:
            notes.append("decided at run time")
        return [
            md.link(opsets, links.source_url(first.origin, self._report.settings)),
            self._types(found),
            "; ".join(map(md.text, filter(None, notes))),
        ]

    def _types(self, found: Sequence[Registration]) -> str:
        named: dict[str, set[str]] = collections.defaultdict(set)
        unnamed, remarks = [], set()
        for each in found:
            if each.types_unknown and not self._shared_cause:
                remarks.add("*unknown*")
            elif not each.types:
                remarks.add("*decided at run time*" if each.run_time else "*not stated*")
            else:
                for whole in each.types:
                    slots = whole.slots[:]
                    if not all(slot.constraint for slot in slots):
                        unnamed.append(whole)
                        continue
                    for slot in slots:
                        named[slot.constraint].update(slot.types[:])
        constraints = (
            f"**{md.text(name)}** = {md.text(', '.join(sorted(own)))}"
            for name, own in sorted(named.items())
        )
        others = md.text(types.spell(self._spelling.distinct(unnamed))) if unnamed else ""
        return "; ".join(filter(None, ("<br>".join(constraints), others, *sorted(remarks))))


def _parameters(row: Row) -> str:
    """Spells each distinct list of parameters, with its opsets if there are several."""
    spans: dict[str, list[Span]] = collections.defaultdict(list)
    for schema, span in zip(row.schemas, versions.lifetimes(schema_starts_of(row)), strict=False):
        if spelled := _signature(schema):
            spans[spelled].append(span)
    if len(spans) < 2:
        return "".join(spans)
    return "<br><br>".join(
        f"*{versions.spell(versions.join(own))}:*<br>{spelled}" for spelled, own in spans.items()
    )


def _signature(schema: Schema) -> str:
    return "<br>".join(
        f"*{direction}* {md.text(each.name)}: **{md.text(each.type)}**"
        for direction, parameters in (("in", schema.inputs), ("out", schema.outputs))
        for each in parameters
    )


def _absence(cell: Cell) -> str:
    if cell.state == report_pb2.WAIVED:
        return "Waived"
    if cell.state == report_pb2.UNKNOWN and not cell.function:
        return "Not known"
    return "No kernel, but can run as a function" if cell.function else "No kernel"


def _groups(row: Row, cell: Cell, report: Report) -> _KernelsByLine:
    """Returns a cell's registrations by line, the oldest opsets first."""
    if not cell.registrations:
        return {}
    schema_starts, chosen = schema_starts_of(row), chosen_opset(report, row.op.domain)
    groups = collections.defaultdict(list)
    for found in cell.registrations[:]:
        spans, note = _served(found, schema_starts)
        if not chosen or not found.HasField("versions") or versions.contains(spans, chosen):
            conditions = tuple(condition.text for condition in found.conditions[:])
            groups[_LineKey(tuple(spans), conditions, note)].append(found)
    return dict(sorted(groups.items()))


def _served(found: Registration, schema_starts: Sequence[int]) -> tuple[list[Span], str]:
    """Returns the opsets that a registration serves, and a note if they need one."""
    if not found.HasField("versions"):
        return [], "built in" if found.kind == Registration.BUILTIN else ""
    written, spans = versions.to_span(found.versions), list(reach(found, schema_starts))
    if spans == [written]:
        return spans, ""
    said = f"registered as {versions.spell([written])}"
    if not spans:
        return [], f"{said}, which fits no declared schema"
    if written[1] == OPEN and spans[-1][1] != OPEN:
        return spans, f"{said}, but schema {spans[-1][1] + 1} is newer"
    return spans, said
