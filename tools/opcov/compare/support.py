"""The versions and types that one cell supports and another does not."""

import collections
import re
from collections.abc import Iterable, Iterator, Sequence

from opcov.compare import boxes
from opcov.model import types, versions
from opcov.model.coverage import reach
from opcov.model.types import Spelling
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
        reached = [
            (spans, each)
            for each in cell.registrations
            if (spans := versions.common(_covered(each, schema_starts, every_start), [within]))
        ]
        self._extents: list[_Extent] = [(spans, each.types) for spans, each in reached]
        self._unread = [span for spans, each in reached if each.types_unknown for span in spans]
        # A baseline does not say which of its types are only the tags in kernels' names.
        self._may_be_tags = all(each.matching == each.BY_SCHEMA for _, each in reached)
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
            taken = (own for spans, own in later._extents if versions.common(spans, narrowed))
            named = "; ".join(dict.fromkeys(types.spell([whole]) for own in taken for whole in own))
            yield f"types may be lost: it named none, and now takes only {named}"
        elif versions.common(self._typed(), later.untyped()):
            yield "its types are no longer named"
        elif later._unread and not self._unread and self._constraints():
            yield "its types are no longer known"
        ours, theirs = self._constraints(), later._constraints()
        gone, new = (", ".join(sorted(only)) for only in (ours - theirs, theirs - ours))
        if gone and new:
            yield f"the constraint {gone} is now {new}"

    def untyped(self) -> list[Span]:
        """Returns the opsets of the kernels that name no types, and so might take any."""
        return versions.join(span for spans, typed in self._extents if not typed for span in spans)

    def opsets_by_type(self, spelling: Spelling) -> dict[str, list[Span]]:
        """Returns where each canonical type is taken, in whichever slot."""
        taken = ((frozenset().union(*box.slots), at) for box, _, at in self._boxes(spelling))
        return boxes.gather((name, spans) for names, spans in taken for name in names)

    def types_not_in(
        self, other: "Support", spelling: Spelling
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
        unread = versions.join(other._unread)
        defined = [(_elements(box.slots), at) for box, at in theirs.items() if any(box.names)]
        for box, part, where in boxes.subtract(ours, theirs):
            if any(box.names):
                where = versions.without(where, unread)
            elif self._may_be_tags and defined:
                # A tag does not say which constraint each of its types is for.
                tag = _elements(part)
                fitting = (span for own, spans in defined if tag <= own for span in spans)
                where = versions.without(where, versions.join(fitting))
            if where:
                lost[tuple(where)].append(boxes.as_written(written[box], part, spelling))
        return [(spelling.distinct(found), list(where)) for where, found in sorted(lost.items())]

    def _typed(self) -> list[Span]:
        return versions.without(self.spans, self.untyped())

    def _constraints(self) -> set[str]:
        wholes = (whole for _, combinations in self._extents for whole in combinations)
        return {slot.constraint for whole in wholes for slot in whole.slots} - {""}

    def _boxes(self, spelling: Spelling) -> Iterator[tuple[boxes.Box, TypeCombination, list[Span]]]:
        for spans, combinations in self._extents:
            for whole in combinations:
                yield *boxes.read(whole.SerializeToString(), spelling), spans


def _elements(slots: Iterable[frozenset[str]]) -> set[str]:
    """Returns the element types in some slots, also those within maps and sequences."""
    return set(re.findall(r"\b\w+\b(?!\()", " ".join(frozenset().union(*slots))))


def _covered(
    registration: Registration, schema_starts: Sequence[int], every_start: Sequence[int]
) -> Sequence[Span]:
    if registration.HasField("versions") and registration.matching == Registration.BY_SCHEMA:
        return reach(registration, every_start)
    exists = every_start[0] if every_start else int(not registration.HasField("versions")), OPEN
    return versions.common(reach(registration, schema_starts), [exists])
