"""Which of an op's types are of its data, and not of an index, a shape or a condition."""

import bisect
import functools
import re
from collections.abc import Iterable, Sequence

from opcov.model import cases
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Parameter, Schema, TypeCombination

_INNERMOST = re.compile(r"\w+(?=\s*[,)])")
_INDICES = frozenset({"int32", "int64"})


def elements(written: Iterable[str], spelling: Spelling) -> frozenset[str]:
    """Returns the element types in some names: `seq(tensor(half))` has `float16`."""
    return frozenset().union(*[_elements(each, spelling) for each in written])


class DataTypes:
    """The types of one schema.

    Its data is of the constraints that offer a choice, other than that between int32 and int64,
    less those that are only of optional parameters or of places, if that leaves any.
    With no such constraint, it is of the first that is no index, or else of the first.

    Attributes:
        auxiliary: The other constraints.
        allowed: The element types that its data can have. It is empty if the schema does not say.
    """

    def __init__(self, schema: Schema, spelling: Spelling) -> None:
        self._spelling = spelling
        self._order = [each.constraint for each in schema.type_constraints]
        stated = {each.constraint: each.types for each in schema.type_constraints if each.types}
        types = {name: elements(own, spelling) for name, own in stated.items()}
        wide = [name for name in types if not types[name] <= _INDICES]
        choices = [name for name in wide if len(stated[name]) > 1]
        self._inputs, self._outputs = schema.inputs[:], schema.outputs[:]
        parameters = self._inputs + self._outputs
        main = {p.type for p in parameters if not (p.optional or p.name in spelling.places)}
        data = [name for name in choices if name in main] or choices or wide[:1] or [*types][:1]
        # A constraint that states no types is the widest of all.
        is_stated = len(stated) == len(self._order)
        self.auxiliary = frozenset(types).difference(data if is_stated else wide)
        self.allowed = frozenset().union(*(types[name] for name in data if is_stated))
        literal = {each.type for each in parameters}.difference(self._order)
        self._of_others = elements(literal, spelling).union(*map(types.__getitem__, self.auxiliary))

    def of_case(self, written: Sequence[str]) -> frozenset[str]:
        """Returns those of a case. If each unnamed type could be an index, their order tells."""
        named = cases.constrained(written)
        if all(constraint for constraint, _ in named):
            own = (name for constraint, name in named if constraint not in self.auxiliary)
            return elements(own, self._spelling)
        found = [name for _, each in named for name in _elements(each, self._spelling)]
        if not self.allowed:
            return frozenset(found)
        possible = [name for name in found if name in self.allowed] or found
        leads = not self._inputs or self._is_data(self._inputs[0]) or len(set(possible)) == 1
        return frozenset(possible).difference(self._of_others) or frozenset(possible[:leads])

    def of_node(self, inputs: Sequence[str | None], outputs: Sequence[str | None]) -> str:
        """Returns the first of a node's, or nothing if that is not known. See `verdict.Types`."""
        if self.allowed and self._outputs:
            written = [
                each
                for parameters, own in ((self._inputs, inputs), (self._outputs, outputs))
                for at, each in enumerate(own)
                if each and parameters and self._is_data(parameters[min(at, len(parameters) - 1)])
            ]
        else:
            written = [each for each in (*inputs, *outputs) if each is not None]
            written.sort(key=lambda each: elements([each], self._spelling) <= _INDICES)
        return min(elements(written[:1], self._spelling), default="")

    def is_fed(self) -> bool:
        """Tells whether an input may be data, and not only an output."""
        return not self._outputs or any(map(self._is_data, self._inputs))

    def _is_data(self, parameter: Parameter) -> bool:
        return parameter.type in self._order and parameter.type not in self.auxiliary

    def of_kernel(self, whole: TypeCombination) -> frozenset[str]:
        """Returns those of a kernel. Slots with no name are of the first constraints."""
        slots, unnamed = list(self._spelling.unfuse_slots(whole.slots)), iter(self._order)
        tensors: set[str] = set()
        sequences: set[str] = set()
        for slot in slots:
            constraint = slot.constraint or next(unnamed, "")
            types = elements(slot.types, self._spelling)
            is_index = self.allowed and constraint not in self._order and types <= _INDICES
            if len(slots) == 1 or not (is_index or constraint in self.auxiliary):
                is_sequence = all(each.startswith("seq(") for each in slot.types)
                (sequences if is_sequence else tensors).update(types)
        # A sequence of any type is of no use to a kernel that takes tensors of only some.
        return frozenset(tensors or sequences)


class OpDataTypes:
    """The same for each schema of an op."""

    def __init__(self, schemas: Sequence[Schema], spelling: Spelling) -> None:
        self._starts = [each.since for each in schemas]
        self._each = [DataTypes(each, spelling) for each in schemas or [Schema()]]

    def at(self, opset: int) -> DataTypes:
        """Returns those at an opset. With none, they are of the newest schema."""
        return self._each[max(bisect.bisect(self._starts, opset) - 1, 0) if opset else -1]


@functools.lru_cache(maxsize=2**12)
def _elements(written: str, spelling: Spelling) -> list[str]:
    names = _INNERMOST.findall(written) if "(" in written else spelling.unfuse(written)
    return [spelling.element(name) or name for name in names]
