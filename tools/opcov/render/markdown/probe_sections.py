"""The sections of the matrix page that list what probes showed."""

from collections.abc import Callable, Iterator

from opcov.model import combinations, coverage, shares, verified
from opcov.model.combinations import Combination
from opcov.model.reports import counted_rows, reason_text
from opcov.proto.report_pb2 import Cell, Report, Row
from opcov.proto.report_pb2 import CombinationGroup as Group
from opcov.render.markdown import markup as md
from opcov.render.words import plural

# How many groups of combinations a line spells. The JSON and the HTML page have them all.
_GROUPS_SHOWN = 2

# Yields some of a cell's combinations, each with the number of its reason.
_Picker = Callable[[Row, Cell], Iterator[tuple[Combination, int]]]


def by_type(report: Report) -> list[str]:
    """Returns the share that is verified of each element type, if any backend has one."""
    known = list(report.conventions.element_types)
    names = {name for backend in report.backends for name in backend.verified_by_type}
    rows = [
        [md.text(name), *(md.share(shares.verified(each, name)) for each in report.backends)]
        for name in sorted(names, key=lambda name: ([*known, name].index(name), name))
    ]
    if not rows:
        return []
    table = md.table(["Type", *md.backend_titles(report)], rows)
    return [md.folded("Verified, by element type", table)]


def surprises(report: Report) -> list[str]:
    """Returns the combinations that ended otherwise than a table of kernels would suggest."""
    lists: dict[str, _Picker] = {
        "Wrong answer, crash or hang": _ending(Group.WRONG),
        "Registered but refused": _ending(Group.REFUSED, Group.REGISTERED),
        "Refused at only some opsets of a schema": _unsteady,
        "Runs with no kernel": _ending(Group.PASSED, Group.NO_KERNEL),
    }
    blocks = []
    if any(backend.HasField("verified") for backend in report.backends):
        for heading, pick in lists.items():
            if lines := list(_lines(report, pick)):
                count = plural(sum(count for count, _ in lines), "probe")
                columns = ["Backend", "Op", "Types", "Reason"]
                table = md.table(columns, [line for _, line in lines], optional=3)
                blocks.append(md.folded(f"{heading}: {count}", table))
    return md.section("## What the probes found", blocks)


def _lines(report: Report, pick: _Picker) -> Iterator[tuple[int, list[str]]]:
    for column, title in enumerate(md.backend_titles(report)):
        for row in counted_rows(report):
            cell, by_reason = row.cells[column], dict[int, list[Combination]]()
            if cell.HasField("probes") and not cell.waivers:
                for found, reason in pick(row, cell):
                    by_reason.setdefault(reason, []).append(found)
            for reason, own in by_reason.items():
                types = combinations.spell_some(combinations.grouped(own), _GROUPS_SHOWN)
                name, why = md.op_link(row, report, qualified=True), reason_text(report, reason)
                yield len(own), [title, name, md.text(types), md.text(why)]


def _ending(outcome: "Group.Outcome", claim: "Group.Claim | None" = None) -> _Picker:
    def pick(_: Row, cell: Cell) -> Iterator[tuple[Combination, int]]:
        for group in cell.combinations:
            if group.outcome == outcome and claim in (None, group.claim):
                yield from ((each, group.reason) for each in combinations.members(group))

    return pick


def _unsteady(row: Row, cell: Cell) -> Iterator[tuple[Combination, int]]:
    """Yields the refusals of what passes at another opset, where the op is the same."""
    starts = coverage.schema_starts_of(row)
    passed = {
        each._replace(opset=verified.since_of(each.opset, starts))
        for each in combinations.ending(cell, Group.PASSED)
    }
    for each, reason in _ending(Group.REFUSED)(row, cell):
        if each._replace(opset=verified.since_of(each.opset, starts)) in passed:
            yield each, reason
