"""Gives each entry of a table the types that its kernel's definition states."""

import collections
import functools
from collections.abc import Iterable, Sequence

from opcov.families.onnxruntime.cpp.interpreter import Interpreter
from opcov.families.onnxruntime.cpp.symbols import highest, shared_folders
from opcov.families.onnxruntime.cpp.values import Chain, Unknown, Value, constraint_types, doubt_of
from opcov.families.onnxruntime.units import (
    NO_DEFINITION,
    Unit,
    kernel_key,
)
from opcov.plugin import Registration

# Each constraint with its types, sorted.
Constraints = tuple[tuple[str, tuple[str, ...]], ...]


def give_types(
    registrations: Iterable[Registration], units: Sequence[Unit], interpreter: Interpreter
) -> None:
    """Replaces the tags of the entries that have a definition, or says why it cannot."""
    by_key = collections.defaultdict(list)
    for unit in units:
        for line, key, builder in unit.definitions:
            by_key[key].append((unit, line, builder))

    @functools.cache
    def constraints(unit: Unit, builder: str) -> Constraints | Unknown:
        return constraints_of(interpreter.evaluate(unit, builder))

    for entry in registrations if by_key else ():
        if entry.types_unknown == NO_DEFINITION and (found := by_key.get(_key(entry))):
            found = highest(found, functools.partial(_nearness, entry.origin.file))
            answer, *others = (constraints(unit, builder) for unit, _, builder in found)
            if any(other != answer for other in others):
                answer = Unknown("it has several definitions, which differ")
            set_types(entry, answer, *found[0][:2])


def constraints_of(builder: Value) -> Constraints | Unknown:
    """Returns the constraints of a builder or a schema. Of two with one name, the later holds."""
    if not isinstance(builder, Chain) or builder.doubt:
        return doubt_of(builder) or Unknown("it has no KernelDefBuilder")
    found = {}
    for method, arguments in builder.calls:
        if method == "TypeConstraint":
            if len(arguments) < 2 or not isinstance(arguments[0], str):
                return Unknown("a constraint's name is not known")
            types = constraint_types(arguments[1])
            if isinstance(types, Unknown):
                return types
            found[arguments[0]] = tuple(types)
    return tuple(sorted(found.items()))


def set_types(
    registration: Registration, constraints: Constraints | Unknown, unit: Unit, line: int
) -> None:
    """Gives a registration the types that a line states, or the reason why they are not known."""
    if isinstance(constraints, Unknown):
        registration.types_unknown = f"at {unit.file}:{line}, {constraints.reason}"
        return
    registration.types_unknown = ""
    del registration.types[:]
    if constraints:
        slots = registration.types.add().slots
        for name, types in constraints:
            slots.add(constraint=name, types=types)


def _nearness(table: str, definition: tuple[Unit, int, str]) -> tuple[int, bool]:
    """Ranks definitions of one name, which are in other namespaces or other builds.

    A provider's folder `plugin` is for its build as a plug-in, which uses no table.
    """
    file = definition[0].file
    return shared_folders(file, table), "/plugin/" not in file


def _key(entry: Registration) -> str:
    versions, op = entry.versions, entry.op
    tag = "_".join([slot.types[0] for whole in entry.types for slot in whole.slots])
    end = versions.end if versions.HasField("end") else ""
    return kernel_key(entry.backend, op.domain, op.name, versions.start, end, tag)
