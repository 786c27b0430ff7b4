"""Which waivers match a cell, and which are stale."""

import collections
import fnmatch
import re
from collections.abc import Collection, Iterator, Sequence

from opcov.merge.accounts.fates import LANDED, NO_MATCH, Fate, Fated
from opcov.merge.ops.names import OpNames
from opcov.model.errors import did_you_mean
from opcov.model.names import backends_in
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Waiver
from opcov.proto.report_pb2 import Cell, Finding, Row


class Waivers:
    """All the waivers, each known by its index. Those that spell out one op are found by name."""

    def __init__(self, waivers: Sequence[Waiver], names: OpNames, tested: Collection[str]) -> None:
        """`tested` are the backends that have cases."""
        self._all, self._names, self._tested = waivers, names, tested
        self._by_op: dict[str, list[int]] = collections.defaultdict(list)
        for index, waiver in enumerate(waivers):
            self._by_op[waiver.op].append(index)
        self._globs = {
            op: re.compile(fnmatch.translate(op)) for op in self._by_op if set(op) & set("*?[")
        }
        # For each that matches a cell: whether any such cell needs it.
        self._needed: dict[int, bool] = {}

    def add_to(self, op: OpKey, row: Row) -> None:
        """Gives the cells of a row their waivers, once they have their kernels and cases."""
        for index in self._of(op):
            globs = backends_in(self._all[index].backend.casefold()) or ["*"]
            for cell in row.cells:
                if any(fnmatch.fnmatchcase(cell.backend.casefold(), glob) for glob in globs):
                    cell.waivers.append(self._all[index])
                    if row.kind != Row.UNDECLARED:
                        self._needed[index] = self._needed.get(index) or not self._is_fine(cell)

    def findings(self, shown: Collection[OpKey]) -> Iterator[Finding]:
        """Yields one for each stale waiver, given the ops that have rows."""
        # An op that does not exist at the chosen opset has no row to show that its waiver is stale.
        for op in filter(self._names.catalog.chosen_opset, self._names.catalog.declared):
            if op not in shown:
                self._needed |= dict.fromkeys(self._of(op), True)
        for index, waiver in enumerate(self._all):
            if index not in self._needed:
                offer = did_you_mean(self._names.near(OpKey("", waiver.op)), waiver.op)
                why, remedy = "no declared op on any backend", f"{offer}Correct it, or remove it."
            elif not self._needed[index]:
                why, remedy = "only what is covered", "Remove it."
            else:
                continue
            problem, origins = f"the waiver of {waiver.op} matches {why}", [waiver.origin]
            yield Finding(kind="stale-waiver", problem=problem, remedy=remedy, origins=origins)

    def fates(self) -> Iterator[Fated]:
        """Yields them, after the findings."""
        for index, waiver in enumerate(self._all):
            fate = LANDED if index in self._needed else Fate(NO_MATCH, OpKey("", waiver.op))
            yield fate, "", waiver.origin

    def _of(self, op: OpKey) -> list[int]:
        written = [glob for glob, pattern in self._globs.items() if pattern.match(op.name)]
        if op.name not in self._globs:
            written.append(op.name)
        named = sorted(index for each in written for index in self._by_op.get(each, ()))
        domain = op.domain or self._names.conventions.default_domain
        return [i for i in named if fnmatch.fnmatchcase(domain, self._all[i].domain or "*")]

    def _is_fine(self, cell: Cell) -> bool:
        """Tells whether a cell is as good as its backend's cells can be."""
        if cell.backend in self._tested:
            return bool(cell.passed) and not (cell.failed or cell.flaky)
        return cell.registered
