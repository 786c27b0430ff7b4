"""Joins kernels to their cells, and decides what they cover there."""

import collections
import dataclasses
import functools
import operator
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from opcov.merge.accounts.fates import UNLISTED, Fate, best
from opcov.merge.accounts.ledger import Ledger
from opcov.merge.backends import BackendNames
from opcov.merge.kernels.findings import kernel_findings
from opcov.merge.kernels.kernel import Kernel, Terms
from opcov.merge.kernels.rivals import Rivalry
from opcov.merge.ops.catalog import Scope
from opcov.merge.ops.kinds import OpKinds
from opcov.merge.ops.names import Names
from opcov.model import coverage, versions
from opcov.model.backends import backends_in
from opcov.model.errors import InputError, place
from opcov.model.ops import OpKey
from opcov.model.types import Spelling
from opcov.model.versions import Span
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Cell, Finding

MAX_RANGES = 200


class _Cover(NamedTuple):
    """What kernels of some terms cover of an op, whatever their types.

    Attributes:
        cell: The fields that say so.
        reach: The opsets that each of the terms covers.
        covering: The terms that hold at the opsets that the report is about.
        gaps: The opsets between those that are covered.
    """

    cell: Cell
    reach: dict[Terms, Sequence[Span]]
    covering: set[Terms]
    gaps: list[Span]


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
        kernels: Iterable[Kernel],
        columns: BackendNames,
        names: Names,
        ledger: Ledger,
        spelling: Spelling,
    ) -> None:
        self._ledger, self._rivalry = ledger, Rivalry(spelling)
        self._distinct_types = functools.lru_cache(maxsize=2**12)(spelling.distinct_serialized)
        self._covers: dict[tuple[Scope, tuple[Terms, ...]], _Cover] = {}
        self.by_op: dict[OpKey, dict[str, list[Kernel]]] = collections.defaultdict(dict)
        self.custom: set[OpKey] = set()
        self.read: set[str] = set()
        self.findings: list[Finding] = []

        by_source: dict[tuple[str, str], list[Kernel]] = collections.defaultdict(list)
        for kernel in kernels:
            by_source[kernel.file, kernel.backend].append(kernel)
        # The kernels of each file and backend, and the ops that each name there stands for.
        self._joined: list[tuple[list[Kernel], dict[OpKey, list[OpKey]]]] = []
        for (file, backend), own in sorted(by_source.items()):
            loosely = ledger.counts("kernels", file, backend).loose
            ops = {
                op: names.join(op, kernel.origin, loosely=loosely)
                for op, kernel in {kernel.op: kernel for kernel in own}.items()
            }
            self._joined.append((own, ops))
            self.custom.update(op for each in own if each.terms.custom for op in ops[each.op])
            for name in backends_in(backend):
                ledger.registers(file, name)
                self._group(own if name == backend else _on(name, own), columns[name], ops)

    def account(self, kinds: OpKinds) -> None:
        """Counts the fate of each kernel. Nothing else needs them by file."""
        for kernels, ops in self._joined:
            counts = self._ledger.counts("kernels", kernels[0].file, kernels[0].backend)
            fates = {written: best(map(kinds.fate, own)) for written, own in ops.items()}
            for kernel in kernels:
                fate = fates[kernel.op]
                if kernel.terms.kind == Registration.UNLISTED:
                    fate = Fate(UNLISTED, ops[kernel.op][0])
                if fate.cause:
                    counts.leave(fate.cause, kinds.item(fate, "", kernel.origin()))
                else:
                    counts.landed += 1
        self._joined.clear()

    def decide(self, cell: Cell, kernels: list[Kernel], op: OpKey, scope: Scope) -> bool:
        """Fills in what a cell says of its kernels, and tells whether any of them covers it."""
        kernels.sort(key=operator.attrgetter("data"))
        by_terms = {kernel.terms: kernel for kernel in kernels}
        key = scope, tuple(by_terms)
        cover = self._covers.get(key) or self._covers.setdefault(key, _cover(by_terms, scope))
        cell.MergeFrom(cover.cell)
        types: list[bytes] = []
        for kernel in kernels:
            kernel.reach = cover.reach[kernel.terms]
            if kernel.terms.kind != Registration.UNLISTED:
                cell.registrations.add().MergeFromString(kernel.data)
            if kernel.terms in cover.covering:
                types += kernel.types
        cell.types.extend(self._distinct_types(frozenset(types)))
        for finding in kernel_findings(kernels, scope.schemas, cover.gaps, self._rivalry):
            finding.MergeFrom(Finding(op=op.message(), backend=cell.backend))
            self.findings.append(finding)
        return bool(cover.covering)

    def _group(self, kernels: list[Kernel], column: str, ops: dict[OpKey, list[OpKey]]) -> None:
        if any(kernel.terms.kind == Registration.KERNEL for kernel in kernels):
            self.read.add(column)
        for kernel in kernels:
            for op in ops[kernel.op]:
                self.by_op[op].setdefault(column, []).append(kernel)


def _on(backend: str, kernels: Iterable[Kernel]) -> list[Kernel]:
    """Returns kernels that name several backends, as kernels of just one of those."""
    change = Registration(backend=backend).SerializeToString()
    return [dataclasses.replace(kernel, data=kernel.data + change) for kernel in kernels]


def _cover(by_terms: dict[Terms, Kernel], scope: Scope) -> _Cover:
    listed = {
        terms: kernel.fact
        for terms, kernel in by_terms.items()
        if terms.kind != Registration.UNLISTED
    }
    if len({terms.span for terms in listed}) > MAX_RANGES:
        fact = next(iter(listed.values()))
        raise InputError(
            place(fact.origin),
            f"{fact.op.name} has more than the limit of {MAX_RANGES} version ranges on "
            f"{fact.backend}",
            "Check that the right numbers are read as its versions.",
        )
    starts, chosen = [since for since, _ in scope.schemas], scope.chosen
    reach: dict[Terms, Sequence[Span]] = dict.fromkeys(by_terms, ())
    reach |= {terms: coverage.reach(fact, starts) for terms, fact in listed.items()}
    spans = versions.join(span for terms in listed if terms.versioned for span in reach[terms])
    all_versioned = all(terms.versioned for terms in listed)
    gaps = versions.without([(spans[0][0], spans[-1][1])], spans) if spans and all_versioned else []

    if chosen:
        spans = [span for span in spans if versions.contains([span], chosen)]
        listed = {t: fact for t, fact in listed.items() if versions.contains(reach[t], chosen)}
    covering = {terms: fact for terms, fact in listed.items() if reach[terms]}
    cell = Cell()
    if covering:
        coverage.mark(cell, list(covering.values()))
        cell.versions.extend(map(versions.to_range, spans))
        if starts and all_versioned and not chosen:
            cell.behind = not versions.contains(spans, scope.newest)
        cell.registered = not cell.behind
    return _Cover(cell, reach, set(covering), gaps)
