"""A registration in the merge's normal form."""

import collections
import dataclasses
import functools
import sys
from collections.abc import Iterable

from opcov.model import versions
from opcov.model.ops import OpKey
from opcov.model.versions import Span
from opcov.proto.facts_pb2 import Origin, Registration, TypeCombination


@dataclasses.dataclass(frozen=True, slots=True, eq=False)
class Terms:
    """When a kernel applies. Kernels that differ only in op, backend, types and origin share one.

    Attributes:
        kind: As in `Registration`, like the next three.
        span: Its versions as they are written, which mean nothing unless it is `versioned`.
        branches: For each `#if` that it is under, by its file and line: which branch it is in.
        is_certain: Every build has it, and its types were read.
        lender: The backend that it is borrowed from, if any.
    """

    kind: "Registration.Kind"
    matching: "Registration.Matching"
    cannot_end: bool
    custom: bool
    versioned: bool
    span: Span
    branches: dict[tuple[str, int], int]
    is_certain: bool
    lender: str = ""

    def coexists(self, other: "Terms") -> bool:
        """Tells whether kernels of two terms can be compiled together."""
        return all(other.branches.get(key, own) == own for key, own in self.branches.items())


@dataclasses.dataclass(slots=True)
class Kernel:
    """One registration.

    Its messages are serialized, as a live one would keep all the facts in memory.

    Attributes:
        op: The op, as the input spells it.
        file: The file or, for a built-in op, the label.
        types: Each `TypeCombination`.
        data: The `Registration`.
        ops: The ops that its name stands for, once those are known.
    """

    op: OpKey
    file: str
    line: int
    terms: Terms
    types: tuple[bytes, ...]
    data: bytes
    ops: tuple[OpKey, ...] = ()

    @property
    def fact(self) -> Registration:
        """Returns the message."""
        return Registration.FromString(self.data)

    def origin(self) -> Origin:
        """Returns where it was read."""
        return self.fact.origin


def kernels_of(registrations: Iterable[Registration]) -> dict[tuple[str, str], list[Kernel]]:
    """Returns the distinct kernels of each file and backend. It takes the registrations apart."""
    found: dict[tuple[str, str], dict[bytes, Kernel]] = collections.defaultdict(dict)
    op_key, terms_of = functools.cache(OpKey), functools.cache(_terms)

    @functools.cache
    def read_rest(data: bytes, file: str) -> tuple[Terms, tuple[bytes, ...]]:
        """Reads what many registrations have alike: all but their op, backend and origin."""
        fact = Registration.FromString(data)
        types = tuple(map(TypeCombination.SerializeToString, fact.types))
        fact.ClearField("types")
        return terms_of(fact.SerializeToString(), file), types

    for fact in registrations:
        data, op, origin, backend = fact.SerializeToString(), fact.op, fact.origin, fact.backend
        key, line = op_key(op.domain, op.name), origin.line
        file = sys.intern(origin.file or origin.label)
        fact.ClearField("op")
        fact.ClearField("backend")
        fact.ClearField("origin")
        terms, types = read_rest(fact.SerializeToString(), file if fact.conditions else "")
        found[file, backend][data] = Kernel(key, file, line, terms, types, data)
    return {source: list(kernels.values()) for source, kernels in sorted(found.items())}


def _terms(data: bytes, file: str) -> Terms:
    fact = Registration.FromString(data)
    versioned, span = fact.HasField("versions"), versions.to_span(fact.versions)
    branches = {(file, each.conditional): each.branch for each in fact.conditions}
    is_certain = not (branches or fact.types_unknown or fact.kind == Registration.UNLISTED)
    flags = fact.cannot_end, fact.custom, versioned
    return Terms(fact.kind, fact.matching, *flags, span, branches, is_certain)
