"""The findings that show in a finished report: undeclared ops, and stale waivers."""

from collections.abc import Iterable, Iterator

from opcov.merge.ops.names import Names
from opcov.merge.ops.waivers import Waivers
from opcov.model.errors import did_you_mean
from opcov.model.ops import OpKey, spell_op
from opcov.proto.report_pb2 import Cell, Finding, Report, Row


def undeclared(report: Report, declared_domains: set[str], names: Names) -> Iterator[Finding]:
    """Yields a finding for each use of an op that its domain's declarations lack.

    A domain with no declarations at all says nothing of which ops it has.
    """
    for row in report.rows:
        if row.kind != Row.UNDECLARED or row.custom or row.op.domain not in ("", *declared_domains):
            continue
        op, offer = spell_op(row.op, report.conventions), _offer(OpKey.of(row.op), names)
        for cell in row.cells:
            origins = [each.origin for each in cell.registrations]
            origins += [each.origin for each in cell.tests]
            if origins or cell.records:
                verb = "registers" if cell.registrations else "uses"
                yield Finding(
                    kind="undeclared",
                    op=row.op,
                    backend=cell.backend,
                    problem=f"{cell.backend} {verb} {op}, which is not declared",
                    remedy=f"{offer}Declare it, give it an alias, or correct its name or domain.",
                    origins=origins[:1],
                )


def matched_waivers(
    report: Report, waivers: Waivers, declared: Iterable[OpKey]
) -> dict[bytes, bool]:
    """Returns each waiver that matches a cell, serialized, and whether any such cell needs it."""
    if not waivers.all:
        return {}
    tested = {cell.backend for row in report.rows for cell in row.cells if cell.evidence}
    needed: dict[bytes, bool] = {}
    for row in report.rows:
        for cell in row.cells if row.kind != Row.UNDECLARED else ():
            for waiver in cell.waivers:
                key = waiver.SerializeToString()
                needed[key] = needed.get(key, False) or not _fine(cell, cell.backend in tested)
    if report.settings.opsets:
        # An op that does not exist at the chosen opset has no row to show that its waiver is stale.
        for op in set(declared) - {OpKey.of(row.op) for row in report.rows}:
            needed |= {w.SerializeToString(): True for w in waivers.of(op)}
    return needed


def stale_waivers(waivers: Waivers, needed: dict[bytes, bool], names: Names) -> Iterator[Finding]:
    """Yields a finding for each waiver that matches no cell, or none that needs it."""
    for waiver in waivers.all:
        need = needed.get(waiver.SerializeToString())
        if not need:
            why = (
                "matches no declared op on any backend"
                if need is None
                else "matches only what is covered"
            )
            offer = _offer(OpKey("", waiver.op), names)
            yield Finding(
                kind="stale-waiver",
                problem=f"the waiver of {waiver.op} {why}",
                remedy="Remove it." if need is not None else f"{offer}Correct it, or remove it.",
                origins=[waiver.origin],
            )


def _offer(op: OpKey, names: Names) -> str:
    return did_you_mean(names.near(op), op.name)


def _fine(cell: Cell, backend_has_tests: bool) -> bool:
    """Tells whether a cell is as good as its backend's cells can be."""
    if backend_has_tests:
        return bool(cell.passed) and not (cell.failed or cell.flaky)
    return cell.registered
