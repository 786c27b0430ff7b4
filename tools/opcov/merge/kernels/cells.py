"""Joins kernels to their cells, and decides what each cell says of them."""

import collections
import dataclasses
import functools
import operator
from collections.abc import Iterable, Mapping

from opcov.merge.accounts.fates import NOT_BORROWED, UNLISTED, Fate, best
from opcov.merge.accounts.ledger import Ledger, Tally
from opcov.merge.backends import BackendNames
from opcov.merge.kernels.cover import Cover, cover_of
from opcov.merge.kernels.findings import KernelFindings
from opcov.merge.kernels.kernel import Kernel
from opcov.merge.kernels.lending import Borrowing, Loans
from opcov.merge.ops.catalog import OpsetScope
from opcov.merge.ops.kinds import OpKinds
from opcov.merge.ops.names import OpNames
from opcov.model.names import backends_in
from opcov.model.ops import OpKey
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Cell, Finding, Leftover

_DATA = operator.attrgetter("data")


class KernelCells:
    """The kernels of each cell.

    Attributes:
        by_op: For each op, the kernels of each backend.
        custom: The ops that are registered as extensions.
        read: The backends that have kernels, besides ops that are built in.
        findings: Those of the cells that have been decided.
    """

    def __init__(
        self,
        kernels: Mapping[tuple[str, str], list[Kernel]],
        columns: BackendNames,
        names: OpNames,
        ledger: Ledger,
        spelling: Spelling,
    ) -> None:
        """Takes the kernels of each file and backend."""
        self._spelling, self._finder = spelling, KernelFindings(spelling)
        self._types_field = functools.lru_cache(maxsize=2**12)(self._spell_types)
        self._covers: dict[object, Cover] = {}
        self.by_op: dict[OpKey, dict[str, list[Kernel]]] = collections.defaultdict(dict)
        self.custom: set[OpKey] = set()
        self.read: set[str] = set()
        self.findings: list[Finding] = []
        self._shared: set[str] = set()
        self._not_borrowed: set[bytes] = set()
        self._accounts: list[tuple[Tally, list[Kernel]]] = []
        for (file, backend), own in kernels.items():
            account = ledger.tally("kernels", file, backend)
            self._accounts.append((account, own))
            loose, globs = account.loose, account.stands_for
            for kernel in own:
                kernel.ops = names.join(kernel.op, kernel.origin, loosely=loose, globs=globs)
                if kernel.terms.custom:
                    self.custom.update(kernel.ops)
            for name in backends_in(backend):
                ledger.registers(file, name)
                self._group(own if name == backend else _on(name, own), columns[name])

    def lend(self, loans: Loans) -> None:
        """Gives each backend the kernels that it borrows, and drops those of shared lenders."""
        borrowers = {name: own for name, own in loans.by_backend.items() if own}
        if not borrowers:
            return
        self._shared = loans.shared
        borrowing, taken = Borrowing(self._spelling), set[bytes]()
        for by_backend in self.by_op.values():
            found = {n: list(borrowing.kernels(n, own, by_backend)) for n, own in borrowers.items()}
            for name, pairs in found.items():
                for lent, copy in pairs:
                    taken.add(lent.data)
                    by_backend.setdefault(name, []).append(copy)
            for name in loans.shared:
                self._not_borrowed.update(kernel.data for kernel in by_backend.pop(name, ()))
        self._not_borrowed -= taken

    def account(self, kinds: OpKinds) -> None:
        """Counts the fate of each kernel."""
        fate_of = functools.cache(lambda ops: best(map(kinds.fate, ops)))
        unlisted = Registration.UNLISTED
        while self._accounts:
            account, kernels = self._accounts.pop()
            for kernel in kernels:
                fate = fate_of(kernel.ops)
                if kernel.terms.kind == unlisted:
                    fate = Fate(UNLISTED, kernel.ops[0])
                elif not fate.cause and kernel.data in self._not_borrowed:
                    fate = Fate(NOT_BORROWED, kernel.ops[0])
                if fate.cause:
                    kinds.leave(account, fate, Leftover.Item(origin=kernel.origin()))
                else:
                    account.landed += 1

    def decide(self, cell: Cell, kernels: list[Kernel], op: OpKey, scope: OpsetScope) -> bool:
        """Fills in what a cell says of its kernels, and tells whether any of them covers it."""
        kernels.sort(key=_DATA)
        key = scope, *[kernel.terms for kernel in kernels]
        cover = self._covers.get(key) or self._covers.setdefault(key, cover_of(kernels, scope))
        add, types = cell.registrations.add, list[bytes]()
        for kernel in kernels:
            if kernel.terms in cover.reach:
                add().MergeFromString(kernel.data)
            if kernel.terms in cover.covering:
                types += kernel.types
        cell.MergeFromString(cover.fields + self._types_field(frozenset(types)))
        for finding in self._finder.of(kernels, cover, self._shared):
            finding.MergeFrom(Finding(op=op.message(), backend=cell.backend))
            self.findings.append(finding)
        return bool(cover.covering)

    def _group(self, kernels: list[Kernel], column: str) -> None:
        if any(kernel.terms.kind == Registration.KERNEL for kernel in kernels):
            self.read.add(column)
        for kernel in kernels:
            for op in kernel.ops:
                self.by_op[op].setdefault(column, []).append(kernel)

    def _spell_types(self, types: frozenset[bytes]) -> bytes:
        return Cell(types=self._spelling.distinct_serialized(types)).SerializeToString()


def _on(backend: str, kernels: Iterable[Kernel]) -> list[Kernel]:
    """Returns kernels that name several backends, as kernels of just one of those."""
    change = Registration(backend=backend).SerializeToString()
    return [dataclasses.replace(kernel, data=kernel.data + change) for kernel in kernels]
