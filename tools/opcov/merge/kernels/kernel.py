"""A registration in the merge's normal form."""

import dataclasses
import functools
import itertools
import operator
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opcov.model import versions
from opcov.model.ops import OpKey
from opcov.model.versions import Span
from opcov.proto.facts_pb2 import Origin, Registration, TypeCombination

_NO_SLOT = frozenset({""})
_TERMS = operator.attrgetter(
    *"kind matching cannot_end custom composite run_time fallback types_unknown".split()
)


@dataclasses.dataclass(frozen=True, slots=True, eq=False)
class Terms:
    """When a kernel applies. Kernels that differ only in op, backend, types and origin share one.

    Attributes:
        span: Its versions as they are written, which mean nothing unless it is `versioned`.
        branches: For each `#if` that it is under, which branch it is in.
    """

    kind: "Registration.Kind"
    matching: "Registration.Matching"
    cannot_end: bool
    custom: bool
    versioned: bool
    span: Span
    branches: dict[int, int]


class KernelTypes(NamedTuple):
    """The types of a kernel, in one spelling.

    Attributes:
        combinations: The types in each slot of each combination. A kernel that names no types has
            a single combination with no slots.
        columns: The types in their first slots, in their second ones, and so on. A combination
            that is too short for a column has an empty name there.
    """

    combinations: tuple[tuple[frozenset[str], ...], ...]
    columns: tuple[frozenset[str], ...]

    @classmethod
    def of(cls, combinations: Iterable[Iterable[frozenset[str]]]) -> "KernelTypes":
        """Returns those of some combinations."""
        slots = tuple(map(tuple, combinations)) or ((),)
        columns = itertools.zip_longest(*slots, fillvalue=_NO_SLOT)
        return cls(slots, tuple(frozenset().union(*column) for column in columns))

    def column(self, position: int) -> frozenset[str]:
        """Returns one of the columns, or what one past their end would hold."""
        return self.columns[position] if position < len(self.columns) else _NO_SLOT


@dataclasses.dataclass(slots=True)
class Kernel:
    """One registration.

    Its messages are serialized, as a live one would keep all the facts in memory.

    Attributes:
        op: The op, as the input spells it.
        backend: The backends, likewise.
        file: The file or, for a built-in op, the label.
        types: Each `TypeCombination`.
        data: The `Registration`.
        reach: The opsets that it covers, once its op is known.
    """

    op: OpKey
    backend: str
    file: str
    line: int
    terms: Terms
    types: tuple[bytes, ...]
    data: bytes
    reach: Sequence[Span] = ()

    @property
    def fact(self) -> Registration:
        """Returns the message."""
        return Registration.FromString(self.data)

    def origin(self) -> Origin:
        """Returns where it was read."""
        return self.fact.origin


def kernels_of(registrations: Iterable[Registration]) -> Iterator[Kernel]:
    """Yields a kernel for each distinct registration."""
    seen: set[bytes] = set()
    known_terms: dict[object, Terms] = {}
    known_types: dict[tuple[bytes, ...], tuple[bytes, ...]] = {}
    op_key = functools.cache(OpKey)
    for fact in registrations:
        if (data := fact.SerializeToString()) in seen:
            continue
        seen.add(data)
        span = versions.to_span(fact.versions) if fact.HasField("versions") else None
        conditions = [(each.text, each.conditional, each.branch) for each in fact.conditions[:]]
        key = span, _TERMS(fact), *conditions
        terms = known_terms.get(key) or known_terms.setdefault(key, _terms(fact))
        types = tuple(map(TypeCombination.SerializeToString, fact.types[:]))
        op, origin = fact.op, fact.origin
        yield Kernel(
            op_key(op.domain, op.name),
            sys.intern(fact.backend),
            sys.intern(origin.file or origin.label),
            origin.line,
            terms,
            known_types.setdefault(types, types),
            data,
        )


def _terms(fact: Registration) -> Terms:
    return Terms(
        kind=fact.kind,
        matching=fact.matching,
        cannot_end=fact.cannot_end,
        custom=fact.custom,
        versioned=fact.HasField("versions"),
        span=versions.to_span(fact.versions),
        branches={each.conditional: each.branch for each in fact.conditions},
    )
