"""One backend's registrations of one op, each read out of its message once."""

import functools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from opcov.model import types, versions
from opcov.model.reach import covered
from opcov.model.versions import Span
from opcov.proto.facts_pb2 import Registration, TypeCombination


class KernelTypes(NamedTuple):
    """The types of a registration.

    Attributes:
        serialized: Each combination as it is written.
        combinations: The types in each slot of each, in one spelling. A registration that names no
            types has a single combination with no slots.
        firsts: The types in their first slots.
    """

    serialized: tuple[bytes, ...]
    combinations: tuple[tuple[frozenset[str], ...], ...]
    firsts: frozenset[str]


class Kernel(NamedTuple):
    """A registration.

    Attributes:
        fact: Its message.
        span: Its versions as they are written. They mean nothing if it names none.
        reach: The opsets that it covers, or None if it names no versions.
        types: Its types.
    """

    fact: Registration
    span: Span
    reach: Sequence[Span] | None
    types: KernelTypes

    def __str__(self) -> str:
        written = f" on {types.spell(self.fact.types)}" if self.fact.types else ""
        short = written if len(written) < 60 else ""
        return f"{self.fact.op.name} {versions.spell([self.span])}{short}"


class Kernels:
    """The registrations of a cell.

    Attributes:
        sinces: The opset at which each of the op's schemas starts.
        listed: Those that are in a table, or built in.
        unlisted: The classes that are only declared.
        reach: The opsets that those with versions cover together.
        versioned: Every listed one names its versions.
    """

    def __init__(self, facts: Iterable[Registration], sinces: Sequence[int]) -> None:
        self.sinces = sinces
        self.listed: list[Kernel] = []
        self.unlisted: list[Kernel] = []
        self.versioned = True
        spans: list[Span] = []
        for fact in facts:
            span = versions.to_span(fact.versions)
            taken = _read_types(*map(TypeCombination.SerializeToString, fact.types[:]))
            if fact.kind == Registration.UNLISTED:
                self.unlisted.append(Kernel(fact, span, (), taken))
            elif fact.HasField("versions"):
                reach = covered(fact, sinces)
                self.listed.append(Kernel(fact, span, reach, taken))
                spans += reach
            else:
                self.listed.append(Kernel(fact, span, None, taken))
                self.versioned = False
        self.reach = versions.join(spans)


@functools.cache
def _read_types(*serialized: bytes) -> KernelTypes:
    """Many kernels take the same types, and bytes can key a cache."""
    combinations = tuple(
        tuple(
            frozenset(map(types.canonical, slot.types))
            for slot in sorted(whole.slots, key=lambda slot: slot.constraint)
        )
        for whole in map(TypeCombination.FromString, serialized)
    ) or ((),)
    firsts = frozenset(name for slots in combinations for name in (slots[0] if slots else [""]))
    return KernelTypes(serialized, combinations, firsts)
