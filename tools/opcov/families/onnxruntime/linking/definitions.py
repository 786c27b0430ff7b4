"""Gives each entry of a table the types that its kernel's definition states."""

import collections
import posixpath
from collections.abc import Iterable, Sequence

from opcov.families.onnxruntime.cpp.interpreter import Interpreter
from opcov.families.onnxruntime.cpp.values import Chain, Unknown, Value, doubt_of, type_names
from opcov.families.onnxruntime.reading.units import (
    NO_DEFINITION,
    KernelDefinition,
    Unit,
    kernel_key,
)
from opcov.plugin import Registration

# Each constraint with its types, sorted.
Constraints = tuple[tuple[str, tuple[str, ...]], ...]


class Definitions:
    """The kernel definitions of a tree."""

    def __init__(self, units: Sequence[Unit], interpreter: Interpreter) -> None:
        self._interpreter = interpreter
        self._by_key: dict[str, list[tuple[Unit, KernelDefinition]]] = collections.defaultdict(list)
        self._known: dict[tuple[Unit, str], Constraints | Unknown] = {}
        for unit in units:
            for definition in unit.definitions:
                self._by_key[definition.key].append((unit, definition))

    def give_types(self, registrations: Iterable[Registration]) -> None:
        """Replaces the tags of the entries that have a definition, or says why it cannot."""
        for entry in registrations if self._by_key else ():
            if entry.types_unknown != NO_DEFINITION or not (found := self._by_key.get(_key(entry))):
                continue
            if len(found) > 1:
                found = _nearest(found, entry.origin.file)
            answers = [self._constraints(unit, each.builder) for unit, each in found]
            answer, (unit, definition) = answers[0], found[0]
            if any(other != answer for other in answers):
                answer = Unknown("it has several definitions, which differ")
            if isinstance(answer, Unknown):
                entry.types_unknown = f"at {unit.file}:{definition.line}, {answer.reason}"
            else:
                set_types(entry, answer)

    def _constraints(self, unit: Unit, builder: str) -> Constraints | Unknown:
        if (unit, builder) not in self._known:
            self._known[unit, builder] = constraints_of(self._interpreter.evaluate(unit, builder))
        return self._known[unit, builder]


def constraints_of(builder: Value) -> Constraints | Unknown:
    """Returns the constraints of a builder or a schema. Of two with one name, the later holds."""
    if not isinstance(builder, Chain) or builder.doubt:
        return doubt_of(builder) or Unknown("it has no KernelDefBuilder")
    found = {}
    for method, arguments in builder.calls:
        if method == "TypeConstraint":
            if len(arguments) < 2 or not isinstance(arguments[0], str):
                return Unknown("a constraint's name is not known")
            types = type_names(arguments[1])
            if isinstance(types, Unknown):
                return types
            found[arguments[0]] = tuple(types)
    return tuple(sorted(found.items()))


def set_types(registration: Registration, constraints: Constraints) -> None:
    """Makes these a registration's types."""
    registration.types_unknown = ""
    del registration.types[:]
    if constraints:
        slots = registration.types.add().slots
        for name, types in constraints:
            slots.add(constraint=name, types=types)


def _nearest(
    found: list[tuple[Unit, KernelDefinition]], table: str
) -> list[tuple[Unit, KernelDefinition]]:
    """Chooses among definitions of one name, which are in other namespaces or other builds.

    A provider's folder `plugin` is for its build as a plug-in, which uses no table.
    """
    ranks = [
        (posixpath.commonprefix([unit.file, table]).count("/"), "/plugin/" not in unit.file)
        for unit, _ in found
    ]
    best = max(ranks)
    return [each for each, rank in zip(found, ranks, strict=True) if rank == best]


def _key(entry: Registration) -> str:
    versions, op = entry.versions, entry.op
    tag = "_".join([slot.types[0] for whole in entry.types for slot in whole.slots])
    end = versions.end if versions.HasField("end") else ""
    return kernel_key(entry.backend, op.domain, op.name, versions.start, end, tag)
