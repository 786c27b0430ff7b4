"""The registrations by their cell, and what they cover there. Equal cells share that work."""

import collections
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from opcov.merge.backends import BackendNames
from opcov.merge.catalog import Declared
from opcov.merge.kernel_findings import kernel_findings
from opcov.merge.ledger import Ledger
from opcov.merge.names import Names
from opcov.merge.registrations import CellRegistrations, type_reader
from opcov.merge.support import add_support
from opcov.merge.written import Written
from opcov.model.backends import backends_in
from opcov.model.ops import OpKey
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Backend, Cell, Finding
from opcov.proto.views_pb2 import CellDetails


class Support(NamedTuple):
    """What some registrations give a cell: its fields, serialized, and whether any covers it."""

    fields: bytes
    covered: bool


class Kernels:
    """All the registrations.

    Attributes:
        by_op: For each op, those of each backend.
        joined: Each group of them, after the ops that it joined.
        findings: Those of the ops that `support` has been asked about.
    """

    def __init__(
        self,
        written: Iterable[Written],
        columns: BackendNames,
        names: Names,
        ledger: Ledger,
        spelling: Spelling,
    ) -> None:
        self._columns, self._ledger, self._spelling = columns, ledger, spelling
        self._read_types = type_reader(spelling)
        self._known: dict[Hashable, Support] = {}
        self.by_op: dict[OpKey, dict[str, list[Written]]] = collections.defaultdict(dict)
        self.joined: list[tuple[list[OpKey], Written]] = []
        self.findings: list[Finding] = []
        ops_of: dict[tuple[OpKey, bool], list[OpKey]] = {}
        for group in written:
            asked = group.op, ledger.is_loose("kernels", group.file, group.backend)
            if not (ops := ops_of.get(asked)):
                ops = ops_of[asked] = names.join(group.op, group.origin(), loosely=asked[1])
            self.joined.append((ops, group))
            for name in backends_in(group.backend):
                own = group if name == group.backend else group.on(name)
                for op in ops:
                    self.by_op[op].setdefault(columns[name], []).append(own)

    def backends(self, stated: Iterable[str]) -> list[Backend]:
        """Returns the columns, given the backends whose registrations are stated to be read."""
        read, seen = {self._columns[backend] for backend in stated}, set()
        for _, group in self.joined:
            if (group.file, group.backend) not in seen:
                own = [self._columns[name] for name in backends_in(group.backend)]
                for backend in own:
                    self._ledger.registers(group.file, backend)
                if any(shape.kind == Registration.KERNEL for shape in group.shapes):
                    read.update(own)
                    seen.add((group.file, group.backend))
        reasons = collections.defaultdict(set)
        for backend, reason in self._ledger.incomplete():
            reasons[backend].add(reason)
        return [
            Backend(
                name=name,
                registrations_read=name in read,
                incomplete=sorted(reasons[name.casefold()]),
            )
            for name in self._columns.ordered
        ]

    def custom(self) -> set[OpKey]:
        """Returns the ops that are registered as extensions."""
        return {op for ops, group in self.joined if group.shapes[0].custom for op in ops}

    def support(
        self, op: OpKey, declared: Declared, chosen: int | None, newest: int
    ) -> Iterator[tuple[str, Support]]:
        """Yields each backend that registers an op, and notes the findings. See `add_support`."""
        schemas = tuple((since, schema.deprecated) for since, schema in declared.schemas.items())
        for backend, groups in self.by_op.get(op, {}).items():
            key = schemas, chosen, newest, *groups[0].shapes
            # Whether kernels of several files or names clash depends on more than their shapes.
            if len(groups) > 1 or not (found := self._known.get(key)):
                found, findings = self._work_out(groups, declared, chosen, newest)
                for finding in findings:
                    finding.MergeFrom(Finding(op=op.message(), backend=backend))
                    self.findings.append(finding)
                if len(groups) == 1 and not findings:
                    self._known[key] = found
            listed = [
                data
                for group in groups
                for data, shape in zip(group.data, group.shapes, strict=True)
                if shape.kind != Registration.UNLISTED
            ]
            own = CellDetails(registrations=listed).SerializeToString()
            yield backend, Support(found.fields + own, found.covered)

    def _work_out(
        self, groups: Sequence[Written], declared: Declared, chosen: int | None, newest: int
    ) -> tuple[Support, list[Finding]]:
        facts = [Registration.FromString(data) for group in groups for data in group.data]
        kernels = CellRegistrations(facts, list(declared.schemas), self._read_types)
        cell = Cell()
        covered = add_support(cell, kernels, chosen, newest, self._spelling)
        support = Support(cell.SerializeToString(), covered)
        return support, list(kernel_findings(kernels, declared.schemas))
