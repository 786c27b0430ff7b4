"""Gathers the rows of a table into `Outcomes`, which do not grow with the rows that are alike."""

import array
import dataclasses
from collections.abc import Iterator
from typing import NamedTuple

from opcov.model.ops import OpKey
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Outcomes, Result

# How many claims that fail in one way are kept by name.
EXAMPLES = 1


class Kind(NamedTuple):
    """All that a row says, but its name."""

    op: OpKey
    backend: str
    outcome: "Result.Outcome"
    opset: int = 0
    types: tuple[str, ...] = ()
    reason: str = ""


@dataclasses.dataclass(slots=True)
class Group:
    """The rows of one kind.

    Attributes:
        room: How many more of them to keep by name. It is negative for all.
        ids: The `case_id` of each.
        names: The names and lines of those that are kept.
    """

    room: int
    ids: "array.array[int]" = dataclasses.field(default_factory=lambda: array.array("L"))
    names: list[tuple[str, int]] = dataclasses.field(default_factory=list)

    def add(self, name: str, case_id: int, line: int) -> None:
        """Counts a row."""
        self.ids.append(case_id)
        if self.room:
            self.room -= 1
            self.names.append((name, line))


class Gathering:
    """The rows of one file."""

    def __init__(self, source: Source, *, claims: bool, named: bool = False) -> None:
        """Where every row is `named`, those of one name are one case that is there again."""
        self._source, self._claims, self._named = source, claims, named
        self._groups: dict[Kind, Group] = {}

    def group(self, kind: Kind) -> Group:
        """Returns the group that rows of a kind are added to."""
        if kind not in self._groups:
            room = EXAMPLES * (kind.outcome != Result.PASSED) if self._claims else -1
            self._groups[kind] = Group(room)
        return self._groups[kind]

    def facts(self) -> Iterator[Outcomes]:
        """Yields what the rows say of each op on each backend."""
        found: dict[tuple[OpKey, str], Outcomes] = {}
        for kind, group in sorted(self._groups.items()):
            if (cell := kind[:2]) not in found:
                found[cell] = Outcomes(
                    op=kind.op.message(),
                    backend=kind.backend,
                    claims=self._claims,
                    origin=self._source.origin(),
                )
            found[cell].groups.add(
                outcome=kind.outcome,
                opset=kind.opset,
                types=kind.types,
                reason=kind.reason,
                count=len(group.ids),
                ids=sorted(set(group.ids) if self._named else group.ids),
                names=[name for name, _ in group.names],
                lines=[line for _, line in group.names],
            )
        yield from found.values()
