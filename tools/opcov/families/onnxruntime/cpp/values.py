"""The values that ONNX Runtime's registration code works with."""

import copy
import dataclasses
import enum
from collections import ChainMap
from collections.abc import Callable, Sequence
from typing import NamedTuple

from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.families.onnxruntime.cpp import nodes
from opcov.families.onnxruntime.units import Unit


class Unknown(NamedTuple):
    """A value that the sources do not give.

    Attributes:
        reason: Why, as a clause.
        name: The constant that it is, if it is one, such as `kOnnxDomain`.
    """

    reason: str
    name: str = ""


class ElementType(NamedTuple):
    """A C++ type, by ONNX's name for it: `float16`, or `map(int64,tensor(float))`."""

    name: str


class Marker(enum.Enum):
    """A value of which there is only one."""

    REGISTRY = "a registry of kernels"
    LISTED = "an entry of a table, which the reader of tables has already"
    LONE = "an entry that is in no table"
    SINK = "the parameter of a `ForEachSchema`, which registers the schema that it is called with"


REGISTRY, LISTED, LONE, SINK = Marker.REGISTRY, Marker.LISTED, Marker.LONE, Marker.SINK


@dataclasses.dataclass(eq=False)
class Mutable:
    """A value that statements can change.

    Attributes:
        depth: How many undecided branches the code was in when it made this.
        doubt: Set once it may have been changed in a way that is not known.
    """

    depth: int = 0
    doubt: Unknown | None = None


@dataclasses.dataclass(eq=False)
class Items(Mutable):
    """A vector, a type list or anything else in braces, and a struct that is given its fields."""

    values: list["Value"] = dataclasses.field(default_factory=list)
    fields: dict[str, "Value"] = dataclasses.field(default_factory=dict)


@dataclasses.dataclass(eq=False)
class Chain(Mutable):
    """A `KernelDefBuilder` or an `OpSchema`: the calls made on it, of those that matter."""

    calls: list[tuple[str, Sequence["Value"]]] = dataclasses.field(default_factory=list)

    def argument(self, method: str, default: "Value" = None) -> "Value":
        """Returns the first argument of the last call of a method."""
        return next(iter(self.last(method)), default)

    def last(self, method: str) -> Sequence["Value"]:
        """Returns the arguments of the last call of a method, if there is one."""
        return next((found for name, found in reversed(self.calls) if name == method), ())


class Position(NamedTuple):
    """What `begin()` or `end()` returns."""

    items: Items
    at_end: bool


class Closure(NamedTuple):
    """A function or a lambda, with the file that it is in and the variables that it sees."""

    parameters: Sequence[nodes.Declaration]
    body: Callable[[], nodes.Statement]
    unit: Unit
    variables: "ChainMap[str, Value]"
    templates: Sequence[str] = ()


# A type that a kernel takes is a string, such as `tensor(float)`.
Value = int | str | None | Unknown | ElementType | Marker | Items | Chain | Position | Closure


def copied(value: Value, depth: int) -> Value:
    """Returns a value that can be changed with no effect on the given one."""
    if not isinstance(value, Items | Chain):
        return value
    own = copy.copy(value)
    own.depth = depth
    if isinstance(own, Items):
        own.values, own.fields = [*own.values], {**own.fields}
    else:
        own.calls = [*own.calls]
    return own


def doubt_of(*values: Value) -> Unknown | None:
    """Returns why some of the values are not known, if so."""
    for value in values:
        if isinstance(value, Unknown):
            return value
        if isinstance(value, Mutable) and value.doubt:
            return value.doubt
    return None


def listed(value: Value) -> list[Value] | Unknown:
    """Returns what a list holds. Any other value stands for a list of it."""
    return doubt_of(value) or (value.values if isinstance(value, Items) else [value])


def constraint_types(value: Value) -> list[str] | Unknown:
    """Returns the types of a constraint, sorted."""
    values = listed(value)
    if isinstance(values, Unknown):
        return values
    if len(values) == 1 and isinstance(values[0], Items) and values[0] is not value:
        return constraint_types(values[0])
    names = [each for each in values if isinstance(each, str)]
    if len(names) < len(values):
        return doubt_of(*values) or Unknown("it is not a list of types")
    return sorted(set(names))


def name_of(value: Value) -> str:
    """Returns the name of a constant that the sources do not define, or else nothing."""
    return value.name if isinstance(value, Unknown) else ""


def domain_in(value: Value, unit: Unit) -> str:
    """Returns the domain that a string or a constant gives, or else nothing."""
    if isinstance(value, str):
        return value or DEFAULT_DOMAIN
    return name_of(value) and unit.domain(name_of(value))
