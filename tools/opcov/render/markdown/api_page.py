"""The page for API bindings. It is plain enough to read in a terminal."""

from collections.abc import Iterator

from opcov.model import shares
from opcov.model.errors import place
from opcov.proto.facts_pb2 import Origin
from opcov.proto.report_pb2 import MISSING, Backend, Cell, Report, Row
from opcov.render import links
from opcov.render.markdown import markup as md


def render(report: Report) -> str:
    """Spells the page. Each binding's section ends with its coverage line."""
    titles = md.backend_titles(report)
    stale = md.bullets(
        f"{_place(finding.origins[0], report)}: {md.text(f'{finding.problem}. {finding.remedy}')}"
        for finding in report.findings
        if finding.kind == "stale-waiver"
    )
    blocks = [md.doubts(report), *_side_by_side(report, titles)]
    blocks += md.section("## Stale waivers", [stale])
    for index, title in enumerate(titles):
        blocks += f"## {title}", *_binding(report, index)
    return md.page(report, blocks)


def _side_by_side(report: Report, titles: list[str]) -> Iterator[str]:
    if len(titles) < 2:
        return
    lines = [
        [_name(row, report), *map(_word, row.cells)]
        for row in report.rows
        if row.kind == Row.DECLARED and any(_word(cell) != "used" for cell in row.cells)
    ]
    totals = ["All members", *(_share(report, each) for each in report.backends)]
    lines = [["Member", *titles], *lines, totals]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    header, *rows = (list(map(str.ljust, line, widths)) for line in lines)
    yield "## Side by side"
    yield "Members that every binding uses have no row."
    yield md.table(header, rows)


def _binding(report: Report, index: int) -> Iterator[str]:
    unused, conditional, waived, undeclared = [], [], [], []
    for row in report.rows:
        name, cell = _name(row, report), row.cells[index]
        uses = sorted(cell.registrations, key=lambda use: (use.origin.file, use.origin.line))
        if row.kind != Row.DECLARED:
            if uses:
                undeclared.append(f"{name}, at {_place(uses[0].origin, report)}")
        elif cell.waivers:
            waived.append(f"{name}: {'; '.join(md.text(w.reason) for w in cell.waivers)}")
        elif _word(cell) == "unused":
            unused.append(name)
        elif uses and all(use.conditions for use in uses):
            conditional.append(f"{name}: {', '.join(map(md.code, cell.conditions))}")
    for heading, lines in (
        ("Used only under a condition, and counted", conditional),
        ("Used but not declared, and not counted", undeclared),
        ("Waived, and not counted", waived),
        ("Unused", unused),
    ):
        yield from md.section(f"{heading} ({len(lines)}):", [md.bullets(lines)])
    if unused and not any(row.cells[index].registrations for row in report.rows):
        yield "No call was found. If it has some, name their macro or accessor with `--call`."
    yield f"Coverage: {_share(report, report.backends[index])}"


def _word(cell: Cell) -> str:
    if cell.waivers:
        return "waived"
    if cell.registered:
        return "used"
    return "unused" if cell.state == MISSING else "unknown"


def _share(report: Report, binding: Backend) -> str:
    _, value, used, total = shares.registered(report, binding)
    if used is None:
        return "0/0 (all are waived)" if binding.registrations_read else value
    return f"{used}/{total} ({shares.percent(used, total, 2)})"


def _name(row: Row, report: Report) -> str:
    declared_at = links.source_url(row.origins[0], report.settings) if row.origins else ""
    return md.link(md.text(row.op.name), links.op_url(row, report) or declared_at)


def _place(origin: Origin, report: Report) -> str:
    return md.link(md.code(place(origin)), links.source_url(origin, report.settings))
