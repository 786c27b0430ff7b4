"""The notes that users keep on cells."""

import collections
from collections.abc import Iterable

from opcov.merge.accounts.ledger import Ledger
from opcov.merge.ops.names import Names
from opcov.model.names import backends_in
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Note
from opcov.proto.report_pb2 import Cell


class Notes:
    """All the notes.

    Attributes:
        joined: Each, after the ops that it is about.
    """

    def __init__(self, notes: Iterable[Note], names: Names, ledger: Ledger) -> None:
        self.joined: list[tuple[list[OpKey], Note]] = []
        self._by_op: dict[OpKey, list[Note]] = collections.defaultdict(list)
        for note in sorted(notes, key=lambda each: (each.origin.file, each.origin.line)):
            loosely = ledger.counts("notes", note.origin.file).loose
            ops = names.join(OpKey.of(note.op), note.origin, loosely=loosely, any_case=True)
            self.joined.append((ops, note))
            for op in ops:
                self._by_op[op].append(note)

    def add_to(self, op: OpKey, cells: Iterable[Cell]) -> None:
        """Gives the cells of an op their notes."""
        for note in self._by_op.get(op, ()):
            for cell in cells:
                if not note.backend or cell.backend.casefold() in backends_in(
                    note.backend.casefold()
                ):
                    cell.notes.add(text=note.text, origin=note.origin)
