"""Element types: one spelling to compare them by, and the notation for their combinations."""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opcov.model.errors import excerpt
from opcov.proto.facts_pb2 import TypeCombination, TypeSet

# ONNX's element types, in the order of their numbers in a model.
ELEMENT_TYPES = (
    "undefined float uint8 int8 uint16 int16 int32 int64 string bool float16 double uint32 uint64 "
    "complex64 complex128 bfloat16 float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz uint4 "
    "int4 float4e2m1 float8e8m0 uint2 int2"
).split()

_SPELLINGS = {
    **{name: name for name in ELEMENT_TYPES},
    **{f"{name}_t": name for name in ELEMENT_TYPES if "int" in name},
    "float32": "float",
    "float64": "double",
    "half": "float16",
    "mlfloat16": "float16",
    "int": "int32",
    "std::string": "string",
    "int4x2": "int4",
    "uint4x2": "uint4",
    "int2x4": "int2",
    "uint2x4": "uint2",
    "float4e2m1x2": "float4e2m1",
}

_NAMED = re.compile(r"\s*(\w+)\s*(?:=|:(?!:))(.*)", re.DOTALL)
# Schemas write `map(int64, float)` for what runtimes call `map(int64,tensor(float))`.
_BARE_MAP = re.compile(r"(map\(\w+,)(\w+)\)")
_NESTING = {"(": 1, "<": 1, ")": -1, ">": -1}

# The types in each slot of a combination, in one spelling.
_Meaning = tuple[tuple[str, ...], ...]


@functools.cache
def canonical(written: str) -> str:
    """Returns ONNX's spelling of a type: `MLFloat16` is `tensor(float16)`.

    A type that ONNX has no name for keeps its own, less any spaces.
    """
    compact = "".join(written.split())
    element = _SPELLINGS.get(compact.lower().removeprefix("tensor(").removesuffix(")"))
    return f"tensor({element})" if element else _BARE_MAP.sub(r"\1tensor(\2))", compact)


def unfuse(written: str) -> list[str]:
    """Splits a name that joins several types, as `float_int8_t` does. Any other is kept whole."""
    parts = re.split(r"_(?!t(?:_|$))", written)
    return parts if all(part.lower() in _SPELLINGS for part in parts) else [written]


def slot_types(slots: Iterable[TypeSet]) -> list[frozenset[str]]:
    """Returns the types of each slot in ONNX's spelling."""
    return [frozenset(map(canonical, slot.types)) for slot in slots]


def unfuse_slots(slots: Iterable[TypeSet]) -> Iterator[TypeSet]:
    """Yields the slots, with one for each part of a fused name."""
    for slot in slots:
        if len(slot.types) == 1 and len(parts := unfuse(slot.types[0])) > 1:
            yield from combination(*parts).slots
        else:
            yield slot


def is_onnx_type(name: str) -> bool:
    """Tells whether ONNX has a type of this canonical name. It has no `fp32`."""
    return all(word in ELEMENT_TYPES for word in re.findall(r"\b\w+\b(?!\()", name))


@functools.lru_cache
def tensor_of(number: int) -> str:
    """Spells the tensor whose element type has this number in a model. Zero gives nothing."""
    return f"tensor({element_name(number)})" if number > 0 else ""


def element_name(number: int) -> str:
    """Spells the element type that has this number in a model. Zero gives nothing."""
    if number <= 0:
        return ""
    return ELEMENT_TYPES[number] if number < len(ELEMENT_TYPES) else f"type{number}"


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


def distinct(combinations: Iterable[TypeCombination]) -> list[TypeCombination]:
    """Sorts combinations, and keeps one of those that differ only in spelling.

    A lone slot that allows several types becomes one combination for each.
    """
    return [*distinct_serialized(frozenset(map(TypeCombination.SerializeToString, combinations)))]


@functools.lru_cache(maxsize=2**12)
def distinct_serialized(combinations: frozenset[bytes]) -> Sequence[TypeCombination]:
    """Does the same for serialized combinations, which many cells share."""
    parts = [part for whole in sorted(combinations) for part in _parts(whole)]
    found: dict[_Meaning, TypeCombination] = {}
    for part in sorted(parts, key=lambda part: (len(part.meaning), part.meaning, part.spelling)):
        found.setdefault(part.meaning, part.whole)
    return tuple(found.values())


class _Part(NamedTuple):
    meaning: _Meaning
    spelling: str
    whole: TypeCombination


@functools.cache
def _parts(serialized: bytes) -> list[_Part]:
    """Splits a lone slot. Many kernels share each combination, and bytes can key a cache."""
    whole = TypeCombination.FromString(serialized)
    return [
        _Part(
            tuple(tuple(sorted(map(canonical, slot.types))) for slot in each.slots),
            _spell_combination(each),
            each,
        )
        for each in (map(combination, whole.slots[0].types) if len(whole.slots) == 1 else [whole])
    ]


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
