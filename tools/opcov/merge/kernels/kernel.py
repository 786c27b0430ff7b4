"""A registration in the merge's normal form."""

import collections
import dataclasses
import functools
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
    """

    kind: "Registration.Kind"
    matching: "Registration.Matching"
    cannot_end: bool
    custom: bool
    versioned: bool
    span: Span
    branches: dict[tuple[str, int], int]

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
    """

    op: OpKey
    file: str
    line: int
    terms: Terms
    types: tuple[bytes, ...]
    data: bytes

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
    op_key, read_rest = functools.cache(OpKey), functools.cache(_RestReader().read)
    files: dict[str, str] = {}
    for fact in registrations:
        data, op, origin, backend = fact.SerializeToString(), fact.op, fact.origin, fact.backend
        key, line = op_key(op.domain, op.name), origin.line
        file = origin.file or origin.label
        fact.ClearField("op")
        fact.ClearField("backend")
        fact.ClearField("origin")
        terms, types = read_rest(fact.SerializeToString(), file if fact.conditions else "")
        found[file, backend][data] = Kernel(
            key, files.setdefault(file, file), line, terms, types, data
        )
    return {source: list(kernels.values()) for source, kernels in sorted(found.items())}


class _RestReader:
    """Reads what a registration says besides its op, backend and origin, which many have alike."""

    def __init__(self) -> None:
        self._terms: dict[tuple[bytes, str], Terms] = {}

    def read(self, data: bytes, file: str) -> tuple[Terms, tuple[bytes, ...]]:
        fact = Registration.FromString(data)
        types = tuple(map(TypeCombination.SerializeToString, fact.types))
        fact.ClearField("types")
        if (key := (fact.SerializeToString(), file)) not in self._terms:
            self._terms[key] = Terms(
                kind=fact.kind,
                matching=fact.matching,
                cannot_end=fact.cannot_end,
                custom=fact.custom,
                versioned=fact.HasField("versions"),
                span=versions.to_span(fact.versions),
                branches={(file, each.conditional): each.branch for each in fact.conditions},
            )
        return self._terms[key], types
