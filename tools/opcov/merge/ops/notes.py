"""The notes on cells: those that users keep, and the stubs and near misses in their code."""

import collections
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from opcov.merge.accounts.fates import LANDED, NO_COLUMN, UNDECLARED, Cause, Fate, Fated, best
from opcov.merge.accounts.ledger import Ledger
from opcov.merge.backends import BackendNames
from opcov.merge.kernels.kernel import Kernel
from opcov.merge.ops.names import OpNames
from opcov.model.errors import place
from opcov.model.names import backends_in
from opcov.model.ops import OpKey, spell_op
from opcov.model.reports import NEAR_MISSES
from opcov.proto.facts_pb2 import Note
from opcov.proto.report_pb2 import Cell, Finding, Leftover


class CellNotes:
    """All the notes."""

    def __init__(self, notes: Iterable[Note], names: OpNames, ledger: Ledger) -> None:
        self._names, self._ledger = names, ledger
        self.findings: list[Finding] = []
        self._of_code: dict[OpKey, list[Note]] = collections.defaultdict(list)
        self._joined: list[tuple[tuple[OpKey, ...], Note]] = []
        self._by_op: dict[OpKey, list[Note]] = collections.defaultdict(list)
        for note in sorted(notes, key=lambda each: (each.origin.file, each.origin.line)):
            if note.kind:
                own = ledger.tally("kernels", note.like, note.backend)
                written = OpKey.of(note.op)
                for op in names.join(written, note.origin, loosely=own.loose, globs=own.stands_for):
                    self._of_code[op].append(note)
                continue
            loosely = ledger.tally("notes", note.origin.file).loose
            ops = names.join(OpKey.of(note.op), note.origin, loosely=loosely, any_case=True)
            self._joined.append((ops, note))
            for op in ops:
                self._by_op[op].append(note)

    def add_misspelled(self, by_op: Mapping[OpKey, Mapping[str, Sequence[Kernel]]]) -> None:
        """Takes the kernels of each op and backend. One for `Conv2d` may be for `CONV_2D`.

        These notes have no remedy, and so no warning: the kernel is a leftover, and has one.
        """
        for written, by_backend in by_op.items():
            for op in self._names.respelled(written):
                self._of_code[op] += (
                    Note(
                        backend=backend,
                        text=f"near miss: the sources have {written.name}",
                        origin=kernel.origin(),
                        kind=Note.NEAR_MISS,
                    )
                    for backend, kernels in by_backend.items()
                    for kernel in kernels
                    if not kernel.terms.custom
                )

    def add_to(self, op: OpKey, cells: Iterable[Cell]) -> None:
        """Gives the cells of an op their notes."""
        for note in self._by_op.get(op, ()):
            backends = backends_in(note.backend.casefold())
            for cell in cells:
                if not note.backend or cell.backend.casefold() in backends:
                    cell.notes.add(text=note.text, origin=note.origin)

    def add_of_code(self, op: OpKey, cell: Cell, lenders: Iterable[str]) -> None:
        """Tells a cell with no kernel of its first stub and its first near miss."""
        backends, shown = {each.casefold() for each in (cell.backend, *lenders)}, set()
        for note in self._of_code.get(op, ()):
            if note.kind not in shown and backends.intersection(
                backends_in(note.backend.casefold())
            ):
                shown.add(note.kind)
                cell.notes.add(text=note.text, origin=note.origin, kind=note.kind)
                name = spell_op(op, self._names.conventions)
                if note.kind == Note.DROPPABLE:
                    finding = Finding(
                        kind="droppable",
                        op=op.message(),
                        backend=cell.backend,
                        origins=[note.origin],
                    )
                    finding.problem = f"{name} is registered as the program starts, and {note.text}"
                    finding.remedy = "Give that library `alwayslink = True`."
                    self.findings.append(finding)
                elif note.kind == Note.NEAR_MISS and note.remedy:
                    item = Leftover.Item(name=name, note=place(note.origin), origin=note.origin)
                    account = self._ledger.tally("kernels", note.like, note.backend, "near miss")
                    account.leave(Cause(NEAR_MISSES, note.remedy), item)

    def fates(self, backends: BackendNames, shown: Collection[OpKey]) -> Iterator[Fated]:
        """Yields them, given the ops that have rows."""
        for ops, note in self._joined:
            fate = best(LANDED if op in shown else Fate(UNDECLARED, op) for op in ops)
            if not all(map(backends.knows, backends_in(note.backend))):
                fate = Fate(NO_COLUMN)
            yield fate, note.backend, note.origin
