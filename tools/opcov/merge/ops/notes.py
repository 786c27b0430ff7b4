"""The notes that users keep on cells."""

import collections
from collections.abc import Collection, Iterable, Iterator

from opcov.merge.accounts.fates import LANDED, NO_COLUMN, UNDECLARED, Fate, Fated, best
from opcov.merge.accounts.ledger import Ledger
from opcov.merge.backends import BackendNames
from opcov.merge.ops.names import OpNames
from opcov.model.names import backends_in
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Note
from opcov.proto.report_pb2 import Cell


class CellNotes:
    """All the notes."""

    def __init__(self, notes: Iterable[Note], names: OpNames, ledger: Ledger) -> None:
        self._joined: list[tuple[tuple[OpKey, ...], Note]] = []
        self._by_op: dict[OpKey, list[Note]] = collections.defaultdict(list)
        for note in sorted(notes, key=lambda each: (each.origin.file, each.origin.line)):
            loosely = ledger.tally("notes", note.origin.file).loose
            ops = names.join(OpKey.of(note.op), note.origin, loosely=loosely, any_case=True)
            self._joined.append((ops, note))
            for op in ops:
                self._by_op[op].append(note)

    def add_to(self, op: OpKey, cells: Iterable[Cell]) -> None:
        """Gives the cells of an op their notes."""
        for note in self._by_op.get(op, ()):
            backends = backends_in(note.backend.casefold())
            for cell in cells:
                if not note.backend or cell.backend.casefold() in backends:
                    cell.notes.add(text=note.text, origin=note.origin)

    def fates(self, backends: BackendNames, shown: Collection[OpKey]) -> Iterator[Fated]:
        """Yields them, given the ops that have rows."""
        for ops, note in self._joined:
            fate = best(LANDED if op in shown else Fate(UNDECLARED, op) for op in ops)
            if not all(map(backends.knows, backends_in(note.backend))):
                fate = Fate(NO_COLUMN)
            yield fate, note.backend, note.origin
