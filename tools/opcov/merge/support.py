"""What a backend's registrations cover of one op."""

from opcov.merge.registrations import CellRegistrations
from opcov.model import coverage, versions
from opcov.proto.report_pb2 import Cell


def add_support(
    cell: Cell,
    kernels: CellRegistrations,
    chosen: int | None,
    newest: int,
) -> list[int]:
    """Fills in what a cell's registrations cover, but for their types.

    Args:
        cell: The cell.
        kernels: Its registrations.
        chosen: The opset that the user chose for the op's domain, if any.
        newest: The opset at which that domain's declarations stop.

    Returns:
        The index, among the listed ones, of each that covers it.
    """
    indexes = [
        index
        for index, (_, _, reach, _) in enumerate(kernels.listed)
        if reach is None or (versions.contains(reach, chosen) if chosen else reach)
    ]
    if not indexes:
        return []

    covering = [kernels.listed[index].fact for index in indexes]
    coverage.mark(cell, covering)
    spans = [span for span in kernels.reach if not chosen or span[0] <= chosen <= span[1]]
    cell.versions.extend(map(versions.to_range, spans))
    cell.conditions.extend(sorted({each.text for fact in covering for each in fact.conditions}))
    to_newest = kernels.schema_starts and kernels.versioned and not chosen
    cell.behind = bool(to_newest) and not versions.contains(spans, newest)
    cell.registered = not cell.behind
    return indexes
