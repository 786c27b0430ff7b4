"""Which kind of row each op gets, and so the fate of whatever is about it."""

import functools
from collections.abc import Collection, Iterable, Iterator

from opcov.merge.accounts import fates
from opcov.merge.accounts.fates import Fate, Fated
from opcov.merge.accounts.ledger import Ledger, Tally
from opcov.merge.ops.names import OpNames
from opcov.model.errors import did_you_mean
from opcov.model.ops import OpKey, spell_op
from opcov.proto.report_pb2 import Finding, Leftover, Row


class OpKinds:
    """Classifies ops.

    Attributes:
        fate: Returns the fate of what is about an op.
    """

    def __init__(self, names: OpNames, ledger: Ledger, custom: Collection[OpKey]) -> None:
        """`custom` are the ops that are extensions, and so need no declaration."""
        self._catalog, self._names, self._conventions = names.catalog, names, names.conventions
        self._ledger, self._custom = ledger, custom
        # A domain with no declarations at all says nothing of which ops it has.
        self._domains = {"", *(op.domain for op in names.catalog.declared)}
        self._near = functools.cache(names.near)
        self.fate = functools.cache(self._fate)

    def kind(self, op: OpKey) -> "Row.Kind | None":
        """Returns the kind of an op's row, or None if the report leaves it out."""
        declared = self._catalog.declared.get(op)
        if not declared:
            return Row.UNDECLARED if self._catalog.declared else Row.DECLARED
        chosen = self._catalog.chosen_opset(op)
        if declared.private or (chosen and declared.schemas and not declared.schema_at(chosen)):
            return None
        return Row.SCHEMALESS if declared.schemaless else Row.DECLARED

    def is_custom(self, op: OpKey) -> bool:
        """Tells whether an op is not declared, and need not be."""
        return op in self._custom and self.kind(op) == Row.UNDECLARED

    def count(self, role: str, facts: Iterable[Fated]) -> None:
        """Puts facts in the accounts of the inputs that have them in a role."""
        for fate, name, origin in facts:
            account = self._ledger.tally(role, origin.file)
            if fate.cause:
                self.leave(account, fate, Leftover.Item(name=name, origin=origin))
            else:
                account.landed += 1

    def leave(self, account: Tally, fate: Fate, item: Leftover.Item, count: int = 1) -> None:
        """Counts a leftover. If it has an op, that names it."""
        cause, op = fate
        assert cause
        if op:
            item = Leftover.Item(name=spell_op(op, self._conventions), origin=item.origin)
            if not cause.intended:
                item.near = self._near(op, only_alike=cause == fates.OTHER_DOMAIN)
        elif cause == fates.NO_OP:
            item.near = self._names.within(item.name)
        account.leave(cause, item, count)

    def uses_of_undeclared(self, row: Row) -> Iterator[Finding]:
        """Yields a finding for each cell that has something, if the row's op should be declared."""
        if self.fate(op := OpKey.of(row.op)).cause != fates.UNDECLARED:
            return
        name, offer = spell_op(op, self._conventions), did_you_mean(self._near(op), op.name)
        for cell in row.cells:
            origins = [each.origin for each in cell.registrations or cell.tests]
            if origins or cell.records:
                verb = "registers" if cell.registrations else "uses"
                yield Finding(
                    kind="undeclared",
                    op=row.op,
                    backend=cell.backend,
                    problem=f"{cell.backend} {verb} {name}, which is not declared",
                    remedy=f"{offer}Declare it, give it an alias, or correct its name or domain.",
                    origins=origins[:1],
                )

    def _fate(self, op: OpKey) -> Fate:
        kind = self.kind(op)
        if kind == Row.DECLARED:
            return fates.LANDED
        if self.is_custom(op):
            return Fate(fates.CUSTOM, op)
        if kind == Row.UNDECLARED:
            return Fate(fates.UNDECLARED if op.domain in self._domains else fates.OTHER_DOMAIN, op)
        return Fate(fates.PRIVATE if self._catalog.declared[op].private else fates.UNCOUNTED, op)
