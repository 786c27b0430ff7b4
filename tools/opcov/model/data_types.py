"""Which of an op's types are of its data, and not of an index, a shape or a condition."""

import bisect
import functools
import re
from collections.abc import Iterable, Sequence

from opcov.model import cases
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Schema, TypeCombination

_INNERMOST = re.compile(r"\w+(?=\s*[,)])")
_INDICES = frozenset({"int32", "int64"})


def elements(written: Iterable[str], spelling: Spelling) -> frozenset[str]:
    """Returns the element types in some names: `seq(tensor(half))` has `float16`."""
    return frozenset().union(*[_elements(each, spelling) for each in written])


class DataTypes:
    """The types of one schema.

    Its data is of the constraints that offer a choice, other than that between int32 and int64.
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
        data = [name for name in wide if len(stated[name]) > 1] or wide[:1] or [*types][:1]
        # A constraint that states no types is the widest of all.
        is_stated = len(stated) == len(self._order)
        self.auxiliary = frozenset(types).difference(data if is_stated else wide)
        self.allowed = frozenset().union(*(types[name] for name in data if is_stated))
        literal = {each.type for each in (*schema.inputs, *schema.outputs)}.difference(self._order)
        self._of_others = elements(literal, spelling).union(*map(types.__getitem__, self.auxiliary))

    def of_case(self, written: Sequence[str]) -> frozenset[str]:
        """Returns those of a case. If each unnamed type could be an index, the first is data."""
        named = cases.constrained(written)
        if all(constraint for constraint, _ in named):
            own = (name for constraint, name in named if constraint not in self.auxiliary)
            return elements(own, self._spelling)
        found = [name for _, each in named for name in _elements(each, self._spelling)]
        if not self.allowed:
            return frozenset(found)
        possible = [name for name in found if name in self.allowed] or found
        return frozenset(possible).difference(self._of_others) or frozenset(possible[:1])

    def of_kernel(self, whole: TypeCombination) -> frozenset[str]:
        """Returns those of a kernel. Slots with no name are of the first constraints."""
        slots, unnamed = list(self._spelling.unfuse_slots(whole.slots)), iter(self._order)
        found = []
        for slot in slots:
            constraint = slot.constraint or next(unnamed, "")
            types = elements(slot.types, self._spelling)
            is_index = self.allowed and constraint not in self._order and types <= _INDICES
            if len(slots) == 1 or not (is_index or constraint in self.auxiliary):
                found.append(types)
        return frozenset().union(*found)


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
