"""The version table: for each op and backend, one linked range for each supported schema."""

import itertools
from collections.abc import Iterator, Sequence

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
    return md.page(report, _VersionsPage(report).blocks())


class _VersionsPage:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._newest = newest_opsets(report, report.conventions)

    def blocks(self) -> Iterator[str]:
        rows = self._report.rows
        yield " ".join(self._legend())
        yield md.doubts(self._report)
        declared = [row for row in rows if row.kind == Row.DECLARED]
        for domain, group in itertools.groupby(declared, key=lambda row: row.op.domain):
            yield f"## {md.text(domain) or 'Operators'}"
            yield self._table(list(group))
        for kind, heading in ((Row.UNDECLARED, "Not declared"), (Row.SCHEMALESS, "Schemaless")):
            if others := [row for row in rows if row.kind == kind]:
                yield f"## {heading}"
                yield "No schema of these ops is known, so their ranges are as registered."
                yield self._table(others)

    def _legend(self) -> Iterator[str]:
        report = self._report
        if any(self._newest.values()):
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

    def _table(self, rows: Sequence[Row]) -> str:
        report = self._report
        lines = []
        for row in rows:
            name = row.op.name if row.kind == Row.DECLARED else spell_op(row.op, report.conventions)
            url = "" if row.kind == Row.UNDECLARED else links.op_url(row, report)
            pairs = zip(row.cells, report.backends, strict=True)
            lines.append([md.link(md.text(name), url), *(self._cell(row, *pair) for pair in pairs)])
        return md.table(["Operator", *md.backend_titles(report)], lines)

    def _cell(self, row: Row, cell: Cell, backend: Backend) -> str:
        if cell.waivers:
            return "waived: " + "; ".join(md.text(waiver.reason) for waiver in cell.waivers)
        parts = list(self._ranges(row, cell))
        if _is_versionless(cell) or cell.records:
            parts.append("recorded" if cell.records else f"✓ {_VERSIONLESS}")
        # The ranges show what is behind, and the page says nothing of tests.
        parts += [md.text(n) for n in cell_text.notes(cell) if n not in ("behind", "indirect")]
        return ", ".join(parts) or ("" if is_complete(backend) else "unknown")

    def _ranges(self, row: Row, cell: Cell) -> Iterator[str]:
        covered = [versions.to_span(found) for found in cell.versions]
        if not row.schemas:
            yield from (versions.spell([span]) for span in covered)
        chosen = chosen_opset(self._report, row.op.domain)
        domain = qualified(row.op, self._report.conventions).domain
        for since, until in versions.lifetimes(schema_starts_of(row)):
            if chosen and not since <= chosen <= until:
                continue
            first, last = (chosen, chosen) if chosen else (since, until)
            needed = min(last, chosen or self._newest[domain])
            if any(start <= first and needed <= end for start, end in covered):
                yield md.link(
                    versions.spell([(first, last)]), links.schema_url(row, since, self._report)
                )


def _is_versionless(cell: Cell) -> bool:
    return any(
        found.kind == Registration.KERNEL and not found.HasField("versions")
        for found in cell.registrations
    )
