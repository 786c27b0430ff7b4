"""What a report says to the claim of one cell, and why."""

import copy
from collections.abc import Mapping, Sequence

from opcov.audit import claims
from opcov.audit.claims import Claim
from opcov.model import conditions, coverage, versions
from opcov.model.errors import place
from opcov.model.ops import OpKey, qualified, spell_op
from opcov.model.reports import LEFT_OUT, newest_opsets, state_name
from opcov.model.versions import OPEN, Span
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Backend, Cell, Report, Row


class Auditor:
    """Judges claims by one report.

    Attributes:
        declares: It was given declarations, and so has the ops that no backend does.
        left_out: Where a declaration could not be read, if any could not.
    """

    def __init__(self, report: Report, rows: Mapping[OpKey, Row]) -> None:
        self._report, self._rows = report, rows
        self._newest = newest_opsets(report, report.conventions)
        self.declares = report.baseline or any(row.origins for row in rows.values())
        lost = (
            item.name
            for account in report.accounts
            if account.unit == "declaration"
            for leftover in account.leftovers
            if leftover.problem == LEFT_OUT and not leftover.intended
            for item in leftover.items
        )
        self.left_out = next(lost, "")

    def judge(
        self, claim: Claim, named: Sequence[Span], op: OpKey, backend: int
    ) -> tuple[bool | None, str]:
        """Tells whether a claim and its versions hold, or None if that is not known, and why."""
        row = self._rows[op]
        cell, name = row.cells[backend], spell_op(op, self._report.conventions)
        if cell.waivers:
            cell = _without_waivers(cell, self._report.backends[backend])
        may_be_absent = cell.conditions and cell.state == report_pb2.REGISTERED
        if may_be_absent and not conditions.is_always_compiled(cell.registrations):
            return None, "the op's kernel is under an #if that is not settled"
        if (holds := claims.holds(claim, cell)) is None:
            return None, "the report does not say whether the op runs"
        if not (holds and named):
            return holds, f"{name} is {state_name(cell.state)} on {cell.backend}{_evidence(cell)}"
        domain = qualified(row.op, self._report.conventions).domain
        spans = coverage.covered_by(cell.registrations, row)
        holds = _agree(named, spans, row, cell, self._newest.get(domain, 0))
        if holds is None or not (holds or coverage.is_complete(self._report.backends[backend])):
            return None, "the op is there, but the report does not bear out its versions"
        covered = versions.spell(spans)
        return holds, f"the kernels of {name} cover {covered} on {cell.backend}{_place(cell)}"


def _agree(
    named: Sequence[Span], spans: list[Span], row: Row, cell: Cell, newest: int
) -> bool | None:
    """Tells whether a table names the `spans` of the kernels, up to the newest declared, if any.

    With fewer it is not known, since `13` can be the oldest, the newest or the only one tested.
    """
    if not spans or spans[0][0] == 0:
        return None
    life = min(coverage.schema_starts_of(row), default=1), newest or OPEN
    claimed, served = versions.common(named, [life]), versions.common(spans, [life])
    if claimed == served:
        return True
    # With no newest opset, nothing says how far `7+` goes.
    certain = [(start, start if end == OPEN else end) for start, end in claimed]
    is_function = cell.function or any(schema.function for schema in row.schemas)
    return None if is_function or versions.join([*served, *certain]) == served else False


def _without_waivers(cell: Cell, backend: Backend) -> Cell:
    """A waiver excuses a missing op. It does not excuse a claim that the op is there."""
    bare = copy.deepcopy(cell)
    bare.ClearField("waivers")
    covered, complete = cell.registered or cell.behind, coverage.is_complete(backend)
    bare.state = coverage.state_of(bare, covered=covered, complete=complete)
    return bare


def _evidence(cell: Cell) -> str:
    if cell.failed:
        return f": {cell.passed} of {cell.passed + cell.failed} tests pass"
    return _place(cell) if cell.registered else ""


def _place(cell: Cell) -> str:
    return f" ({place(cell.registrations[0].origin)})" if cell.registrations else ""
