"""Which kind of row each op gets, and so the fate of whatever is about it."""

import functools
from collections.abc import Collection

from opcov.merge.accounts import fates
from opcov.merge.accounts.fates import Fate
from opcov.merge.ops.catalog import Catalog
from opcov.merge.ops.names import Names
from opcov.model.ops import OpKey, spell_op
from opcov.proto.facts_pb2 import Conventions, Origin
from opcov.proto.report_pb2 import Leftover, Row


class OpKinds:
    """Classifies ops.

    Attributes:
        fate: Returns the fate of what is about an op.
    """

    def __init__(
        self, catalog: Catalog, names: Names, conventions: Conventions, custom: Collection[OpKey]
    ) -> None:
        """`custom` are the ops that are extensions, and so need no declaration."""
        self._catalog, self._names, self._conventions = catalog, names, conventions
        self._custom = custom
        self._domains = {"", *(op.domain for op in catalog.declared)}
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

    def item(self, fate: Fate, name: str, origin: Origin, note: str = "") -> Leftover.Item:
        """Names a leftover: by its op or, if it has none, by `name` and a note."""
        cause, op = fate
        if not op:
            near = self._names.within(name) if cause == fates.NO_OP else ""
            return Leftover.Item(name=name, near=near, note=note, origin=origin)
        item = Leftover.Item(name=spell_op(op, self._conventions), origin=origin)
        if cause and not cause.intended:
            item.near = self._near(op, only_alike=cause == fates.OTHER_DOMAIN)
        return item

    def _fate(self, op: OpKey) -> Fate:
        kind = self.kind(op)
        if kind == Row.DECLARED:
            return fates.LANDED
        if self.is_custom(op):
            return Fate(fates.CUSTOM, op)
        if kind == Row.UNDECLARED:
            return Fate(fates.UNDECLARED if op.domain in self._domains else fates.OTHER_DOMAIN, op)
        return Fate(fates.PRIVATE if self._catalog.declared[op].private else fates.UNCOUNTED, op)
