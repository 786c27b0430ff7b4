"""The page for serialized tests: a summary, and folded lists of ops."""

from collections.abc import Iterator, Sequence

from opcov.model import shares
from opcov.model.reports import is_of_records
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Report, Row
from opcov.render import scope
from opcov.render.markdown import markup as md


def render(report: Report) -> str:
    """Spells the page."""
    blocks = [md.doubts(report), md.text(scope.chosen_axes(report))]
    for index, title in enumerate(md.backend_titles(report)):
        blocks.append("## Summary" if is_of_records(report) else f"## {title}")
        blocks.extend(_column(report, index))
    if not report.backends:
        blocks += ["## Summary", "Coverage is unknown: the inputs hold no record and no backend."]
    return md.page(report, [*blocks, *md.section("## Not counted", _uncounted(report))])


def _column(report: Report, index: int) -> Iterator[str]:
    """Yields what one column covers: by its records, by its tests or else by its kernels."""
    tested = any(row.cells[index].tests for row in report.rows)
    if tested:
        meaning = "it has tests on this backend, and all pass"
    elif is_of_records(report):
        meaning = "a serialized test uses it"
    elif report.backends[index].registrations_read:
        meaning = "this backend, whose tests are not known, registers it"
        if any(row.schemas for row in report.rows):
            meaning += " at the chosen opset or else the newest"
    else:
        yield "Coverage is unknown: the inputs hold no test and no registration of this backend."
        return

    rows = [row for row in report.rows if row.kind == Row.DECLARED]
    covered: list[str] = []
    uncovered: list[str] = []
    waived = []
    for row in rows:
        cell, name = row.cells[index], md.op_link(row, report, qualified=True)
        if notes := dict.fromkeys(md.text(note.text) for note in cell.notes):
            name += f" ({'; '.join(notes)})"
        if cell.waivers:
            waived.append(f"{name}: {'; '.join(md.text(found.reason) for found in cell.waivers)}")
        else:
            counts = cell.state == report_pb2.PASSING if tested else cell.registered
            (covered if counts else uncovered).append(name)

    backend = report.backends[index]
    share = shares.passing(report, index) if tested else shares.registered(report, backend)
    part, total = share.part or 0, share.whole
    if rows and not any(row.origins for row in rows):
        yield f"Operators covered: **{part}**. With no op list, the total is unknown."
    elif rows and total:
        yield f"Operators covered: **{part}/{total} ({_cut(part, total)})**."
    else:
        yield "There is no operator to count."
    yield f"An operator is covered if {meaning}."
    for summary, items in (("Not covered", uncovered), ("Covered", covered), ("Waived", waived)):
        yield from _folded(summary, items)


def _uncounted(report: Report) -> Iterator[str]:
    for kind, summary in ((Row.SCHEMALESS, "Schemaless"), (Row.UNDECLARED, "Not in the op list")):
        items = []
        for row in (row for row in report.rows if row.kind == kind):
            name = md.op_link(row, report, qualified=True)
            items.append(f"{name} (recorded)" if any(cell.records for cell in row.cells) else name)
        yield from _folded(summary, items)


def _cut(part: int, whole: int) -> str:
    """Spells a share cut to one decimal. Only none is 0%."""
    return shares.percent(max(1000 * part // whole, min(part, 1)), 1000)


def _folded(summary: str, items: Sequence[str]) -> Iterator[str]:
    if items:
        yield md.folded(f"{summary} ({len(items)})", md.bullets(items))
