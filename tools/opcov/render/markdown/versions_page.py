"""The version table: for each op and backend, one linked range for each supported schema."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from opcov.model import versions
from opcov.model.coverage import is_complete, schema_starts_of
from opcov.model.ops import qualified, spell_op
from opcov.model.reports import chosen_opset, newest_opsets
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Backend, Cell, Report, Row
from opcov.render import cell_text, links
from opcov.render.markdown import markup as md

_VERSIONLESS = "versions unknown"


def render(report: Report) -> str:
    """Spells the page."""
    newest = newest_opsets(report, report.conventions)
    blocks = [" ".join(_legend(report, newest)), md.doubts(report)]
    declared = [row for row in report.rows if row.kind == Row.DECLARED]
    for domain, group in itertools.groupby(declared, key=lambda row: row.op.domain):
        blocks += f"## {md.text(domain) or 'Operators'}", _table(report, newest, list(group))
    for kind, heading in ((Row.UNDECLARED, "Not declared"), (Row.SCHEMALESS, "Schemaless")):
        if others := [row for row in report.rows if row.kind == kind]:
            remark = "No schema of these ops is known, so their ranges are as registered."
            blocks += f"## {heading}", remark, _table(report, newest, others)
    return md.page(report, blocks)


def _legend(report: Report, newest: Mapping[str, int]) -> Iterator[str]:
    if any(newest.values()):
        yield (
            "Each range is one schema version of the op, in opsets: `7-9` lasts from opset 7 "
            "to 9, and `11+` to the newest one declared. It is listed only if the backend "
            "registers the op for every opset in it."
        )
    elif report.conventions.versions_per_op:
        yield "Each op has versions of its own, and each range is as registered."
    else:
        yield "No schema versions are declared, so each range of opsets is as registered."
    for domain, opset in sorted(report.settings.opsets.items()):
        yield f"{f'For {md.text(domain)}, only' if domain else 'Only'} opset {opset} is shown."
    if any(_is_versionless(cell) for row in report.rows for cell in row.cells):
        yield f"*{_VERSIONLESS.capitalize()}* means that the op is registered by name alone."
    if any(cell.tests for row in report.rows for cell in row.cells):
        yield "Tests are not shown."


def _table(report: Report, newest: Mapping[str, int], rows: Sequence[Row]) -> str:
    lines = []
    for row in rows:
        name = row.op.name if row.kind == Row.DECLARED else spell_op(row.op, report.conventions)
        url = "" if row.kind == Row.UNDECLARED else links.op_url(row, report)
        pairs = zip(row.cells, report.backends, strict=True)
        cells = (
            _cell(cell, backend, _ranges(report, newest, row, cell)) for cell, backend in pairs
        )
        lines.append([md.link(md.text(name), url), *cells])
    return md.table(["Operator", *md.backend_titles(report)], lines)


def _cell(cell: Cell, backend: Backend, ranges: Iterable[str]) -> str:
    if cell.waivers:
        return "waived: " + "; ".join(md.text(waiver.reason) for waiver in cell.waivers)
    parts = list(ranges)
    if _is_versionless(cell) or cell.records:
        parts.append("recorded" if cell.records else f"✓ {_VERSIONLESS}")
    # The ranges show what is behind, and the page says nothing of tests.
    parts += [md.text(n) for n in cell_text.notes(cell) if n not in ("behind", "indirect")]
    return ", ".join(parts) or ("" if is_complete(backend) else "unknown")


def _ranges(report: Report, newest: Mapping[str, int], row: Row, cell: Cell) -> Iterator[str]:
    covered = [versions.to_span(found) for found in cell.versions]
    if not row.schemas:
        yield from (versions.spell([span]) for span in covered)
    chosen = chosen_opset(report, row.op.domain)
    domain = qualified(row.op, report.conventions).domain
    for since, until in versions.lifetimes(schema_starts_of(row)):
        if chosen and not since <= chosen <= until:
            continue
        first, last = (chosen, chosen) if chosen else (since, until)
        needed = min(last, chosen or newest[domain])
        if any(start <= first and needed <= end for start, end in covered):
            yield md.link(versions.spell([(first, last)]), links.schema_url(row, since, report))


def _is_versionless(cell: Cell) -> bool:
    return any(
        found.kind == Registration.KERNEL and not found.HasField("versions")
        for found in cell.registrations
    )
