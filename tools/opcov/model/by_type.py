"""A cell for one element type: which of its registrations take the type, and its state then."""

from collections.abc import Sequence
from typing import NamedTuple

from opcov.model import coverage, versions
from opcov.model.data_types import DataTypes, elements
from opcov.model.types import Spelling
from opcov.model.versions import Span
from opcov.proto.facts_pb2 import Registration, Schema, TypeCombination
from opcov.proto.report_pb2 import Backend, Cell, Counts, Row


class Taken(NamedTuple):
    """The element types of a registration.

    Attributes:
        named: Those that it takes as data.
        unsaid: Those that it may take as well, or None if that is any. A kernel for `T1=float`
            says nothing of its schema's `T2`.
    """

    named: frozenset[str]
    unsaid: frozenset[str] | None

    def leaves_open(self, name: str) -> bool:
        """Tells whether the registration does not say if it takes a type."""
        return name not in self.named and (self.unsaid is None or name in self.unsaid)


class Typed(NamedTuple):
    """A cell for one type.

    Attributes:
        cell: It has the registrations that take the type, and the counts of the cases that have it.
        unsure: The opsets that are covered by registrations which do not say if they take it.
    """

    cell: Cell
    unsure: Sequence[Span]


def taken(registration: Registration, row: Row, spelling: Spelling) -> Taken:
    """Returns the element types of the data of one of a row's registrations."""
    if registration.types_unknown or not registration.types:
        return Taken(frozenset(), None)
    named, unsaid = set[str](), set[str]()
    reached = [each for each in row.schemas if _reaches(registration, each, row)]
    for schema in reached or [Schema()]:
        data = DataTypes(schema, spelling)
        for whole in registration.types:
            named.update(data.of_kernel(whole))
            unsaid.update(_left_open(schema, data, whole, spelling))
    return Taken(frozenset(named), elements(unsaid, spelling))


def of_type(
    row: Row,
    cell: Cell,
    backend: Backend,
    chosen: int,
    taking: Sequence[Registration],
    silent: Sequence[Registration],
    counts: Counts,
) -> Typed:
    """Returns a cell for one type.

    Args:
        row: Its row.
        cell: The cell.
        backend: Its column.
        chosen: The one opset that the report is for, if any.
        taking: Its registrations that take the type.
        silent: Those that do not say.
        counts: How its cases with the type ended.
    """
    starts = coverage.schema_starts_of(row)

    def spans(found: Sequence[Registration]) -> list[Span]:
        joined = coverage.covered_by(found, row)
        return [span for span in joined if not chosen or span[0] <= chosen <= span[1]]

    covering, unsure = [each for each in taking if spans([each])], spans(silent)
    part = coverage.part_of(cell, covering, [counts], function=cell.function)
    part.registrations.extend(taking)
    part.ClearField("fails_for")
    if covering:
        part.versions.extend(
            map(versions.to_range, spans([r for r in covering if r.HasField("versions")]))
        )
        last = spans(covering)[-1][1]
        stops_short = starts and not chosen and last < spans(cell.registrations)[-1][1]
        part.behind = cell.behind or bool(stops_short and not versions.contains(unsure, last + 1))
        part.registered = not part.behind
    if counts.by_opset:
        part.by_opset.MergeFrom(counts.by_opset)
    elif opset := _only_opset(cell, starts):
        part.by_opset[opset].CopyFrom(counts)
    complete = coverage.is_complete(backend) and not (unsure or coverage.passes_unregistered(cell))
    claimed = coverage.is_only_claimed(cell, backend)
    part.state = coverage.state_of(part, covered=bool(covering), complete=complete, claimed=claimed)
    return Typed(part, [coverage.EVERY_OPSET] if coverage.passes_unregistered(cell) else unsure)


def _only_opset(cell: Cell, schema_starts: Sequence[int]) -> int:
    """Returns an opset of the schema that all of a cell's cases are of, or 0 if there is none."""
    tested = cell.by_opset
    known = sum(counts.passed + counts.failed for counts in tested.values())
    if not tested or known < cell.passed + cell.failed:
        return 0
    first, last = min(tested), max(tested)
    return 0 if any(first < since <= last for since in schema_starts) else last


def _reaches(registration: Registration, schema: Schema, row: Row) -> bool:
    starts = coverage.schema_starts_of(row)
    first, last = versions.lifetimes(starts)[starts.index(schema.since)]
    return any(
        start <= last and first <= end for start, end in coverage.reach(registration, starts)
    )


def _left_open(
    schema: Schema, data: DataTypes, whole: TypeCombination, spelling: Spelling
) -> list[str]:
    """Slots with no name are taken for the schema's first type constraints."""
    slots = [slot.constraint for slot in spelling.unfuse_slots(whole.slots)]
    others = [each for each in schema.type_constraints if each.constraint not in slots]
    unsaid = (each for each in others[slots.count("") :] if each.constraint not in data.auxiliary)
    return [name for each in unsaid for name in each.types]
