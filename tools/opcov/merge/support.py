"""What a backend's registrations cover of one op."""

from opcov.merge.registrations import CellRegistrations
from opcov.model import coverage, types, versions
from opcov.proto.report_pb2 import Cell


def add_support(
    cell: Cell,
    kernels: CellRegistrations,
    chosen: int | None,
    newest: int,
    spelling: types.Spelling,
) -> bool:
    """Fills in what a cell's registrations cover, and tells whether any of them covers it.

    Args:
        cell: The cell.
        kernels: Its registrations.
        chosen: The opset that the user chose for the op's domain, if any.
        newest: The opset at which that domain's declarations stop.
        spelling: Which names of types mean the same.
    """
    covering = []
    taken: set[bytes] = set()
    conditions: set[str] = set()
    for fact, _, reach, own_types in kernels.listed:
        if reach is None or (versions.contains(reach, chosen) if chosen else reach):
            covering.append(fact)
            taken.update(own_types.serialized)
            if fact.conditions:
                conditions.update(condition.text for condition in fact.conditions)
    if not covering:
        return False

    coverage.mark(cell, covering)
    spans = [span for span in kernels.reach if not chosen or span[0] <= chosen <= span[1]]
    cell.versions.extend(map(versions.to_range, spans))
    cell.types.extend(spelling.distinct_serialized(frozenset(taken)))
    cell.conditions.extend(sorted(conditions))
    to_newest = kernels.schema_starts and kernels.versioned and not chosen
    cell.behind = bool(to_newest) and not versions.contains(spans, newest)
    cell.registered = not cell.behind
    return True
