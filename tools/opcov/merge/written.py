"""The registrations as the inputs wrote them. They stay serialized, as there can be very many."""

import dataclasses
import functools
from collections.abc import Iterable

from opcov.model import versions
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Op, Origin, Registration
from opcov.proto.views_pb2 import RegistrationPlace


@dataclasses.dataclass(slots=True, frozen=True, eq=False)
class Shape:
    """All that a registration says but its op, its backend and its origin. Many have the same.

    Attributes:
        kind: As in `Registration`.
        custom: The same.
        span: Its versions as they are written.
        types: Each of its combinations, serialized.
        rest: All but those, serialized.
    """

    kind: "Registration.Kind"
    custom: bool
    span: versions.Span
    types: tuple[bytes, ...]
    rest: bytes


@dataclasses.dataclass(slots=True)
class Written:
    """The registrations of one op in one file.

    Attributes:
        op: The op, as the file spells it.
        backend: The backends, likewise.
        file: The file or, for built-in ops, the label.
        data: Each registration.
        shapes: The shape of each.
    """

    op: OpKey
    backend: str
    file: str
    data: list[bytes]
    shapes: list[Shape]

    def origin(self, index: int = 0) -> Origin:
        """Returns the origin of one of them."""
        return RegistrationPlace.FromString(self.data[index]).origin

    def on(self, backend: str) -> "Written":
        """Returns the same for one of its several backends."""
        change = Registration(backend=backend).SerializeToString()
        return dataclasses.replace(self, data=[each + change for each in self.data])


def as_written(registrations: Iterable[Registration]) -> list[Written]:
    """Groups registrations, in an order that is not that of the inputs, and drops repeats."""
    groups: dict[tuple[bytes, str, str], Written] = {}
    op_of = functools.cache(lambda data: OpKey.of(Op.FromString(data)))
    shape_of = functools.cache(_shape)
    shared: dict[str, str] = {}
    for data in sorted(set(map(Registration.SerializeToString, registrations))):
        place = RegistrationPlace.FromString(data)
        origin = place.origin
        key = place.op, place.backend, origin.file or origin.label
        place.ClearField("op")
        place.ClearField("backend")
        place.ClearField("origin")
        shape = shape_of(place.SerializeToString())
        if group := groups.get(key):
            group.data.append(data)
            group.shapes.append(shape)
        else:
            backend, file = shared.setdefault(key[1], key[1]), shared.setdefault(key[2], key[2])
            groups[key] = Written(op_of(key[0]), backend, file, [data], [shape])
    return list(groups.values())


def _shape(data: bytes) -> Shape:
    registration = Registration.FromString(data)
    types = tuple(each.SerializeToString() for each in registration.types)
    registration.ClearField("types")
    span, rest = versions.to_span(registration.versions), registration.SerializeToString()
    return Shape(registration.kind, registration.custom, span, types, rest)
