"""One backend's registrations of one op, each read out of its message once."""

import functools
import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from opcov.model import types, versions
from opcov.model.coverage import reach
from opcov.model.errors import InputError, place
from opcov.model.versions import Span
from opcov.proto.facts_pb2 import Registration, TypeCombination

MAX_RANGES = 200

_NO_SLOT = frozenset({""})


class RegisteredTypes(NamedTuple):
    """The types of a registration.

    Attributes:
        serialized: Each combination as it is written.
        combinations: The types in each slot of each, in one spelling. A registration that names no
            types has a single combination with no slots.
        columns: The types in their first slots, in their second ones, and so on. A combination
            that is too short for a column has an empty name there.
    """

    serialized: tuple[bytes, ...]
    combinations: tuple[tuple[frozenset[str], ...], ...]
    columns: tuple[frozenset[str], ...]

    def column(self, position: int) -> frozenset[str]:
        """Returns one of the columns, or what one past their end would hold."""
        return self.columns[position] if position < len(self.columns) else _NO_SLOT


TypeReader = Callable[..., RegisteredTypes]


class Registered(NamedTuple):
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
    types: RegisteredTypes

    def __str__(self) -> str:
        written = f" on {types.spell(self.fact.types)}" if self.fact.types else ""
        short = written if len(written) < 60 else ""
        return f"{self.fact.op.name} {versions.spell([self.span])}{short}"


class CellRegistrations:
    """The registrations of a cell.

    Attributes:
        schema_starts: The opset at which each of the op's schemas starts.
        listed: Those that are in a table, or built in.
        unlisted: The classes that are only declared.
        reach: The opsets that those with versions cover together.
        versioned: Every listed one names its versions.
    """

    def __init__(
        self, facts: Iterable[Registration], schema_starts: Sequence[int], read_types: TypeReader
    ) -> None:
        self.schema_starts = schema_starts
        self.listed: list[Registered] = []
        self.unlisted: list[Registered] = []
        self.versioned = True
        spans: list[Span] = []
        for fact in facts:
            span = versions.to_span(fact.versions)
            taken = read_types(*map(TypeCombination.SerializeToString, fact.types[:]))
            if fact.kind == Registration.UNLISTED:
                self.unlisted.append(Registered(fact, span, (), taken))
            elif fact.HasField("versions"):
                covered = reach(fact, schema_starts)
                self.listed.append(Registered(fact, span, covered, taken))
                spans += covered
            else:
                self.listed.append(Registered(fact, span, None, taken))
                self.versioned = False
        self.reach = versions.join(spans)
        if len(self.listed) > MAX_RANGES and len({each.span for each in self.listed}) > MAX_RANGES:
            fact = self.listed[0].fact
            raise InputError(
                place(fact.origin),
                f"{fact.op.name} has more than the limit of {MAX_RANGES} version ranges on "
                f"{fact.backend}",
                "Check that the right numbers are read as its versions.",
            )


def type_reader(spelling: types.Spelling) -> TypeReader:
    """Returns what reads serialized combinations, once for all the kernels that have them."""
    return functools.cache(functools.partial(_read_types, spelling))


def _read_types(spelling: types.Spelling, *serialized: bytes) -> RegisteredTypes:
    combinations = tuple(
        tuple(spelling.slot_types(sorted(whole.slots, key=lambda slot: slot.constraint)))
        for whole in map(TypeCombination.FromString, serialized)
    ) or ((),)
    columns = itertools.zip_longest(*combinations, fillvalue=_NO_SLOT)
    return RegisteredTypes(serialized, combinations, tuple(frozenset().union(*c) for c in columns))
