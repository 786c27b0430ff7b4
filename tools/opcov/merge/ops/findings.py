"""The findings that show in finished rows: undeclared ops, and stale waivers."""

from collections.abc import Collection, Iterator

from opcov.merge.ops.catalog import Catalog
from opcov.merge.ops.names import Names
from opcov.merge.ops.waivers import Waivers
from opcov.model.errors import did_you_mean
from opcov.model.ops import OpKey, spell_op
from opcov.proto.facts_pb2 import Conventions
from opcov.proto.report_pb2 import Cell, Finding, Row


class RowFindings:
    """Looks at each row of a report.

    Attributes:
        shown: The ops that have a row.
        needed: Each waiver that matches a cell, serialized, and whether any such cell needs it.
    """

    def __init__(
        self,
        catalog: Catalog,
        names: Names,
        waivers: Waivers,
        conventions: Conventions,
        tested: Collection[str],
    ) -> None:
        """`tested` are the backends that have cases."""
        self._catalog, self._names, self._waivers = catalog, names, waivers
        self._conventions, self._tested = conventions, tested
        # A domain with no declarations at all says nothing of which ops it has.
        self._domains = {"", *(op.domain for op in catalog.declared)}
        self._undeclared: list[Finding] = []
        self.shown: set[OpKey] = set()
        self.needed: dict[bytes, bool] = {}

    def look_at(self, row: Row) -> None:
        """Takes in a row."""
        if row.kind != Row.TEST:
            self.shown.add(OpKey.of(row.op))
        if row.kind == Row.UNDECLARED:
            if not row.custom and row.op.domain in self._domains:
                self._undeclared += self._uses_of_undeclared(row)
        elif self._waivers.all:
            for cell in row.cells:
                for key in (waiver.SerializeToString() for waiver in cell.waivers):
                    self.needed[key] = self.needed.get(key, False) or not self._is_fine(cell)

    def findings(self) -> Iterator[Finding]:
        """Yields them, once it has seen all rows."""
        yield from self._undeclared
        # An op that does not exist at the chosen opset has no row to show that its waiver is stale.
        for op in self._catalog.declared.keys() - self.shown:
            if self._catalog.chosen_opset(op):
                self.needed |= {each.SerializeToString(): True for each in self._waivers.of(op)}
        for waiver in self._waivers.all:
            if (need := self.needed.get(waiver.SerializeToString())) is None:
                why = "matches no declared op on any backend"
                remedy = f"{self._offer(OpKey('', waiver.op))}Correct it, or remove it."
            elif not need:
                why, remedy = "matches only what is covered", "Remove it."
            else:
                continue
            problem = f"the waiver of {waiver.op} {why}"
            yield Finding(
                kind="stale-waiver", problem=problem, remedy=remedy, origins=[waiver.origin]
            )

    def _uses_of_undeclared(self, row: Row) -> Iterator[Finding]:
        op, offer = spell_op(row.op, self._conventions), self._offer(OpKey.of(row.op))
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

    def _offer(self, op: OpKey) -> str:
        return did_you_mean(self._names.near(op), op.name)

    def _is_fine(self, cell: Cell) -> bool:
        """Tells whether a cell is as good as its backend's cells can be."""
        if cell.backend in self._tested:
            return bool(cell.passed) and not (cell.failed or cell.flaky)
        return cell.registered
