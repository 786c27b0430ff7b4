"""Element types: one spelling to compare them by, and the notation for their combinations."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opcov.model.errors import excerpt
from opcov.proto.facts_pb2 import Conventions, TypeCombination, TypeSet

_ELEMENTS = (
    "float double float16 bfloat16 int4 int8 int16 int32 int64 uint4 uint8 uint16 uint32 uint64 "
    "bool string complex64 complex128"
).split()

# As C, NumPy, MLIR and Rust have them.
_SPELLINGS = {
    **dict.fromkeys(("float32", "f32", "fp32"), "float"),
    **dict.fromkeys(("float64", "f64", "fp64"), "double"),
    **dict.fromkeys(("half", "f16", "fp16"), "float16"),
    **{
        f"{short}{bits}": f"{long}{bits}"
        for short, long in (("i", "int"), ("si", "int"), ("u", "uint"), ("ui", "uint"))
        for bits in (4, 8, 16, 32, 64)
    },
    "bf16": "bfloat16",
    "int": "int32",
    "std::string": "string",
}

_NAMED = re.compile(r"\s*(\w+)\s*(?:=|:(?!:))(.*)", re.DOTALL)
_BARE_VALUE = re.compile(r"(?<=,)\w+(?=\))")
_NESTING = {"(": 1, "<": 1, ")": -1, ">": -1}

# The types in each slot of a combination, in one spelling.
_Meaning = tuple[tuple[str, ...], ...]


class _Part(NamedTuple):
    meaning: _Meaning
    spelling: str
    whole: TypeCombination


class Spelling:
    """Tells which names mean the same type, under some conventions.

    Attributes:
        element_types: The types that it knows, in the order to list them in.
        places: As in `Conventions`.
        canonical: Returns the one spelling of a type: `half` is `float16` or, with a wrapper,
            `tensor(float16)`. A type that is not known keeps its own, less any spaces.
    """

    def __init__(self, conventions: Conventions) -> None:
        self.element_types = list(dict.fromkeys([*conventions.element_types, *_ELEMENTS]))
        self._elements = {
            **{name: name for name in self.element_types},
            **{f"{name}_t": name for name in self.element_types if "int" in name},
            **_SPELLINGS,
            **conventions.type_spellings,
        }
        self._wrapper, self.places = conventions.type_wrapper, frozenset(conventions.places)
        self.canonical = functools.cache(self._canonical)
        self._parts = functools.cache(self._split_lone_slot)

    def element(self, written: str) -> str | None:
        """Returns the element type that a name stands for, if it is one."""
        return self._elements.get(self.unwrap("".join(written.split()).lower()))

    def unwrap(self, name: str) -> str:
        """Returns `float` for `tensor(float)`, and any other name as it is."""
        opening = f"{self._wrapper}("
        return name[len(opening) : -1] if name.startswith(opening) and name.endswith(")") else name

    def is_known(self, name: str) -> bool:
        """Tells whether a canonical name is made of known element types."""
        return all(word in self.element_types for word in re.findall(r"\b\w+\b(?!\()", name))

    def unfuse(self, written: str) -> list[str]:
        """Splits a name that joins several types, as `float_int8_t` does."""
        parts = re.split(r"_(?!t(?:_|$))", written)
        return parts if all(part.lower() in self._elements for part in parts) else [written]

    def slot_types(self, slots: Iterable[TypeSet]) -> list[frozenset[str]]:
        """Returns the canonical types of each slot."""
        return [frozenset(map(self.canonical, slot.types)) for slot in slots]

    def unfuse_slots(self, slots: Iterable[TypeSet]) -> Iterator[TypeSet]:
        """Yields the slots, with one for each part of a fused name."""
        for slot in slots:
            if len(slot.types) == 1 and len(parts := self.unfuse(slot.types[0])) > 1:
                yield from combination(*parts).slots
            else:
                yield slot

    def distinct(self, combinations: Iterable[TypeCombination]) -> list[TypeCombination]:
        """Sorts combinations, and keeps one of those that differ only in spelling.

        A lone slot that allows several types becomes one combination for each.
        """
        serialized = frozenset(map(TypeCombination.SerializeToString, combinations))
        return [*self.distinct_serialized(serialized)]

    def _canonical(self, written: str) -> str:
        if element := self.element(written):
            return self._wrap(element)
        # Schemas write `map(int64, float)` for what runtimes call `map(int64,tensor(float))`.
        return _BARE_VALUE.sub(lambda value: self._wrap(value[0]), "".join(written.split()))

    def _wrap(self, element: str) -> str:
        return f"{self._wrapper}({element})" if self._wrapper else element

    def distinct_serialized(self, combinations: frozenset[bytes]) -> Sequence[TypeCombination]:
        """Does as `distinct`, for serialized combinations."""
        parts = [part for whole in sorted(combinations) for part in self._parts(whole)]
        parts.sort(key=lambda part: (len(part.meaning), part.meaning, part.spelling))
        found: dict[_Meaning, TypeCombination] = {}
        for part in parts:
            found.setdefault(part.meaning, part.whole)
        return tuple(found.values())

    def _split_lone_slot(self, serialized: bytes) -> list[_Part]:
        whole = TypeCombination.FromString(serialized)
        lone = len(whole.slots) == 1
        return [
            _Part(
                tuple(tuple(sorted(map(self.canonical, slot.types))) for slot in each.slots),
                _spell_combination(each),
                each,
            )
            for each in (map(combination, whole.slots[0].types) if lone else [whole])
        ]


def combination(*types: str) -> TypeCombination:
    """Returns the combination of exactly these types, in unnamed slots."""
    return TypeCombination(slots=[TypeSet(types=[name]) for name in types])


def parse(text: str) -> list[TypeCombination]:
    """Reads the notation that `spell` writes: `float; (int8, float); (T=float|half, I=int64)`.

    Outside parentheses, a comma separates combinations as a semicolon does, unless it is between
    named slots: `float, double` is two combinations and `T=float, I=int64` is one.

    Raises:
        ValueError: The brackets do not balance.
    """
    combinations = []
    for group in _split(text, ";"):
        items = _split(group, ",")
        if _NAMED.match(group):
            combinations.append(_parse_slots(items))
            continue
        for item in items:
            bracketed = item.startswith("(") and item.endswith(")")
            combinations.append(_parse_slots(_split(item[1:-1], ",") if bracketed else [item]))
    return [found for found in combinations if found.slots]


def spell(combinations: Iterable[TypeCombination]) -> str:
    """Spells combinations as in `float; (int8_t, float)`."""
    return "; ".join(map(_spell_combination, combinations))


def _spell_combination(whole: TypeCombination) -> str:
    slots = [
        (f"{slot.constraint}=" if slot.constraint else "") + "|".join(slot.types)
        for slot in whole.slots
    ]
    return slots[0] if len(slots) == 1 else f"({', '.join(slots)})"


def _parse_slots(items: list[str]) -> TypeCombination:
    whole = TypeCombination()
    for item in items:
        if named := _NAMED.match(item):
            whole.slots.add(constraint=named[1], types=_split(named[2], "|"))
        elif whole.slots and whole.slots[-1].constraint:
            whole.slots[-1].types.extend(_split(item, "|"))
        else:
            whole.slots.add(types=_split(item, "|"))
    return whole


def _split(text: str, separator: str) -> list[str]:
    """Splits at separators outside brackets, and drops the empty parts."""
    parts, depth, start = [], 0, 0
    for mark in re.finditer(r"[(<>);,|]", text):
        depth += _NESTING.get(mark[0], 0)
        if depth < 0:
            break
        if depth == 0 and mark[0] == separator:
            parts.append(text[start : mark.start()])
            start = mark.end()
    if depth:
        raise ValueError(f"the brackets in {excerpt(text)} do not balance")
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]
