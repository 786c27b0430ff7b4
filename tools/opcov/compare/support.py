"""The versions and types that one cell supports and another does not."""

import collections
from collections.abc import Iterator, Sequence

from opcov.compare import boxes
from opcov.model import types, versions
from opcov.model.coverage import reach
from opcov.model.versions import OPEN, Span
from opcov.proto.facts_pb2 import Registration, TypeCombination
from opcov.proto.report_pb2 import Cell

# The opsets that a registration covers, and its types.
_Extent = tuple[list[Span], Sequence[TypeCombination]]


class Support:
    """What a cell's registrations cover, within the opsets that a comparison is about.

    Attributes:
        spans: Those opsets.
    """

    def __init__(
        self, cell: Cell, schema_starts: Sequence[int], within: Span, foreseen: Sequence[int] = ()
    ) -> None:
        """Reads a cell.

        Args:
            cell: The cell.
            schema_starts: The opset at which each of its op's schemas starts.
            within: The opsets to look at.
            foreseen: The other report's starts. A schema can join an opset that is still in the
                making, and a kernel that it leaves behind has lost nothing. Nor has one whose op
                is only now declared.
        """
        last = schema_starts[-1] if schema_starts else -1
        every_start = [*schema_starts, *(since for since in foreseen if since > last)]
        self._extents: list[_Extent] = [
            (spans, each.types)
            for each in cell.registrations
            if (spans := versions.common(_covered(each, schema_starts, every_start), [within]))
        ]
        self.spans = versions.join(span for spans, _ in self._extents for span in spans)

    def is_same(self, other: "Support") -> bool:
        """Tells quickly that nothing differs. Two that are only written differently get a no."""
        return self._extents == other._extents

    def versions_not_in(self, other: "Support") -> list[Span]:
        """Returns the opsets that only this one covers."""
        return versions.without(self.spans, other.spans)

    def doubts(self, later: "Support") -> Iterator[str]:
        """Describes the changes to types that may be a loss, and may be only a change of words."""
        if narrowed := versions.common(self.untyped(), later._typed()):
            taken = (
                whole
                for spans, combinations in later._extents
                if versions.common(spans, narrowed)
                for whole in combinations
            )
            named = "; ".join(dict.fromkeys(types.spell([whole]) for whole in taken))
            yield f"types may be lost: it named none, and now takes only {named}"
        elif versions.common(self._typed(), later.untyped()):
            yield "its types are no longer named"
        ours, theirs = self._constraints(), later._constraints()
        gone, new = (", ".join(sorted(only)) for only in (ours - theirs, theirs - ours))
        if gone and new:
            yield f"the constraint {gone} is now {new}"

    def untyped(self) -> list[Span]:
        """Returns the opsets of the kernels that name no types, and so might take any."""
        return versions.join(span for spans, typed in self._extents if not typed for span in spans)

    def opsets_by_type(self, spelling: types.Spelling) -> dict[str, list[Span]]:
        """Returns where each canonical type is taken, in whichever slot."""
        found: dict[str, list[Span]] = collections.defaultdict(list)
        for box, _, spans in self._boxes(spelling):
            for name in frozenset().union(*box.slots):
                found[name] += spans
        return {name: versions.join(spans) for name, spans in found.items()}

    def types_not_in(
        self, other: "Support", spelling: types.Spelling
    ) -> list[tuple[list[TypeCombination], list[Span]]]:
        """Returns the combinations that only this one takes, at opsets that both cover.

        A kernel that names no types might take any, so nothing is known to be absent from it.
        """
        if self.is_same(other):
            return []
        comparable = other._typed()
        ours, theirs = (
            boxes.gather(
                (box, versions.common(spans, comparable)) for box, _, spans in side._boxes(spelling)
            )
            for side in (self, other)
        )
        written = {box: whole for box, whole, _ in self._boxes(spelling)}
        lost: dict[tuple[Span, ...], list[TypeCombination]] = collections.defaultdict(list)
        for box, part, where in boxes.subtract(ours, theirs):
            lost[tuple(where)].append(boxes.as_written(written[box], part, spelling))
        return [(spelling.distinct(found), list(where)) for where, found in sorted(lost.items())]

    def _typed(self) -> list[Span]:
        return versions.without(self.spans, self.untyped())

    def _constraints(self) -> set[str]:
        wholes = (whole for _, combinations in self._extents for whole in combinations)
        return {slot.constraint for whole in wholes for slot in whole.slots} - {""}

    def _boxes(
        self, spelling: types.Spelling
    ) -> Iterator[tuple[boxes.Box, TypeCombination, list[Span]]]:
        for spans, combinations in self._extents:
            for whole in combinations:
                yield *boxes.read(whole.SerializeToString(), spelling), spans


def _covered(
    registration: Registration, schema_starts: Sequence[int], every_start: Sequence[int]
) -> Sequence[Span]:
    if registration.HasField("versions") and registration.matching == Registration.BY_SCHEMA:
        return reach(registration, every_start)
    exists = every_start[0] if every_start else int(not registration.HasField("versions")), OPEN
    return versions.common(reach(registration, schema_starts), [exists])
