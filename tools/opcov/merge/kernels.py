"""The registrations by their cell, and what they cover there. Equal cells share that work."""

import collections
import functools
import itertools
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from opcov.merge.backends import BackendNames
from opcov.merge.catalog import Declared
from opcov.merge.kernel_findings import kernel_findings
from opcov.merge.ledger import Ledger
from opcov.merge.names import Names
from opcov.merge.registrations import CellRegistrations, type_reader
from opcov.merge.rivals import share_types
from opcov.merge.support import add_support
from opcov.merge.written import Shape, Written
from opcov.model.backends import backends_in
from opcov.model.ops import OpKey
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Backend, Cell, Finding
from opcov.proto.views_pb2 import CellDetails

# With more kernels than this, a cell is seldom like another, and its pairs of them are many.
_FEW = 8


class Support(NamedTuple):
    """What some registrations give a cell: its fields, serialized, and whether any covers it."""

    fields: bytes
    covered: bool


class _Outline(NamedTuple):
    """What kernels give a cell whatever their types: its fields, and which of them cover it."""

    fields: bytes
    covering: list[int]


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
        self._known: dict[Hashable, _Outline] = {}
        self._share_types = functools.cache(self._find_shared_types)
        self._types_field = functools.cache(self._spell_types)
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
            key = schemas, chosen, newest, self._likeness(groups[0].shapes)
            # Whether kernels of several files or names clash depends on more than their shapes.
            if len(groups) > 1 or not (outline := self._known.get(key)):
                outline, findings = self._work_out(groups, declared, chosen, newest)
                for finding in findings:
                    finding.MergeFrom(Finding(op=op.message(), backend=backend))
                    self.findings.append(finding)
                if len(groups) == 1 and not findings:
                    self._known[key] = outline
            listed, types = [], []
            for group in groups:
                for data, shape in zip(group.data, group.shapes, strict=True):
                    if shape.kind != Registration.UNLISTED:
                        listed.append(data)
                        types.append(shape.types)
            fields = outline.fields + CellDetails(registrations=listed).SerializeToString()
            fields += self._types_field(frozenset(map(types.__getitem__, outline.covering)))
            yield backend, Support(fields, bool(outline.covering))

    def _likeness(self, shapes: Sequence[Shape]) -> Hashable:
        """Returns what two cells have in common if they have the same outline and findings.

        Of their kernels' types, it matters only which kernels of one version share some.
        """
        if len(shapes) > _FEW or Registration.UNLISTED in [shape.kind for shape in shapes]:
            return tuple(shapes)
        clashes = [
            self._share_types(one.types, other.types)
            for one, other in itertools.combinations(shapes, 2)
            if one.span[0] <= other.span[1] and other.span[0] <= one.span[1]
        ]
        return *[shape.rest for shape in shapes], *clashes

    def _find_shared_types(self, one: tuple[bytes, ...], other: tuple[bytes, ...]) -> bool:
        return share_types(self._read_types(*one), self._read_types(*other))

    def _spell_types(self, of_kernels: frozenset[tuple[bytes, ...]]) -> bytes:
        distinct = self._spelling.distinct_serialized(frozenset().union(*of_kernels))
        return Cell(types=distinct).SerializeToString()

    def _work_out(
        self, groups: Sequence[Written], declared: Declared, chosen: int | None, newest: int
    ) -> tuple[_Outline, list[Finding]]:
        facts = [Registration.FromString(data) for group in groups for data in group.data]
        kernels = CellRegistrations(facts, list(declared.schemas), self._read_types)
        cell = Cell()
        covering = add_support(cell, kernels, chosen, newest)
        outline = _Outline(cell.SerializeToString(), covering)
        return outline, list(kernel_findings(kernels, declared.schemas))
