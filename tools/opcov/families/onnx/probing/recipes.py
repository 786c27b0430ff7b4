"""Examples made to measure, of the ops whose nodes differ with their types.

Each takes the type of every constraint and the schema's version. It returns None for types that
do not go together.
"""

import functools
import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from opcov.families.onnx.probing import values
from opcov.families.onnx.probing.example import Example, Port, port
from opcov.families.onnx.probing.values import element, number, parts, sample

Types = Mapping[str, str]
Recipe = Callable[[Types, int], Example | None]

# The slack of a string that is a number.
_ANY_SPELLING = 1e-6


def _any(type_: str, shift: int = 0, shape: tuple[int, ...] = (2, 3)) -> Port:
    return Port(type_, sample(type_, shift, shape))


def _cast_pair(source: str, target: str) -> tuple[Port, Port]:
    numbers = values.palette(*{source, target} - {"string"})
    spelled = Port("tensor(string)", np.array([str(each) for each in numbers], object))
    given, wanted = (
        spelled if each == "string" else port(numbers, each) for each in (source, target)
    )
    if {source, target} == {"string", "bool"}:
        return given, wanted._replace(slack=math.inf)
    return given, wanted._replace(slack=_ANY_SPELLING) if target == "string" else wanted


def _cast(types: Types, version: int) -> Example:
    target = element(types["T2"])
    given, wanted = _cast_pair(element(types["T1"]), target)
    return Example([given], [wanted], {"to": number(target) if version > 1 else target.upper()})


def _cast_like(types: Types, _: int) -> Example:
    given, wanted = _cast_pair(element(types["T1"]), element(types["T2"]))
    return Example([given, wanted._replace(slack=0.0)], [wanted])


def _bit_cast(types: Types, _: int) -> Example | None:
    source, target = element(types["T1"]), element(types["T2"])
    if _bits(source) != _bits(target):
        return None
    # These bits are a value of every type of that width.
    raw = np.array([1, 0, 1], f"u{min(values.dtype(source).itemsize, 8)}").repeat(2)
    given, wanted = (Port(f"tensor({n})", raw.view(values.dtype(n))) for n in (source, target))
    if source != "bool" and target != "bool" and _bits(source) >= 8:
        raw = np.frombuffer(bytes(range(33, 65)), np.uint8).copy()
        given, wanted = (
            each._replace(value=raw.view(each.value.dtype)) for each in (given, wanted)
        )
    return Example([given], [wanted], {"to": number(target)})


def _bits(name: str) -> int:
    narrow = next((bits for bits in (2, 4, 6) if f"t{bits}" in name.replace("t64", "")), 0)
    return narrow or 8 * int(values.dtype(name).itemsize)


def _bitwise_not(types: Types, _: int) -> Example:
    given = _any(types["T"])
    return Example([given], [given._replace(value=~given.value)])


def _identity(types: Types, _: int) -> Example:
    given = _any(types.get("T") or types["V"])
    return Example([given], [given])


def _constant(types: Types, _: int) -> Example:
    wanted = _any(types["T"])
    return Example([], [wanted], {"value": numpy_helper.from_array(wanted.value)})


def _constant_of_shape(types: Types, _: int) -> Example:
    name = element(types["T2"])
    fill = values.palette(name)[-1]
    value = numpy_helper.from_array(values.tensor([fill], name))
    return Example([port([2, 3], "int64")], [port(np.full((2, 3), fill), name)], {"value": value})


def _quantized(numbers: Any, name: str) -> tuple[Port, Port]:
    """Returns some numbers less their zero point, and that. Only narrow integers may have one."""
    zero = int(name in ("int8", "uint8", "int16", "uint16"))
    return port(np.add(numbers, zero), name), port(zero, name)


def _quantize(types: Types, version: int) -> Example:
    source, target = element(types["T1"]), element(types["T3" if version >= 23 else "T2"])
    scale = "float" if version < 19 else element(types["T2"]) if version >= 23 else source
    numbers = values.palette(target)
    wanted, zero = _quantized(numbers, target)
    return Example([port(2 * numbers, source), port(2, scale), zero], [wanted])


def _dequantize(types: Types, version: int) -> Example:
    source, scale = element(types.get("T") or types["T1"]), element(types.get("T2", "float"))
    target, numbers = element(types.get("T3", scale)), values.palette(source)
    given, zero = _quantized(numbers, source)
    attributes = {} if target == scale else {"output_dtype": number(target)}
    return Example([given, port(2, scale), zero], [port(2 * numbers, target)], attributes)


def _quantized_product(left: Any, right: Any, product: Any, types: Types, _: int) -> Example:
    scale = element(types.get("TS", "float"))
    (a, a_zero), (b, b_zero), (y, y_zero) = (
        _quantized(numbers, element(types[each]))
        for numbers, each in ((left, "T1"), (right, "T2"), (product, "T3"))
    )
    return Example(
        [a, port(4, scale), a_zero, b, port(0.5, scale), b_zero, port(2, scale), y_zero], [y]
    )


def _body(inputs: Mapping[str, Port], passed: Mapping[str, Port]) -> onnx.GraphProto:
    """Returns a subgraph that passes on some values, its own inputs or the outer graph's."""

    def infos(ports: Mapping[str, Port], suffix: str = "") -> list[onnx.ValueInfoProto]:
        return [
            helper.make_value_info(name + suffix, values.declare(each.type, each.value))
            for name, each in ports.items()
        ]

    nodes = [helper.make_node("Identity", [name], [f"{name}_out"]) for name in passed]
    return helper.make_graph(nodes, "body", infos(inputs), infos(passed, "_out"))


def _if(types: Types, _: int) -> Example:
    a, b = _any(types["V"]), _any(types["V"], 1)
    branches = {"then_branch": _body({}, {"a": a}), "else_branch": _body({}, {"b": b})}
    return Example([port(0, "bool")], [b], branches, captured={"a": a, "b": b})


def _loop(types: Types, _: int) -> Example | None:
    """Each of three rounds swaps two values."""
    a, b, go = _any(types["V"]), _any(types["V"], 1), port(1, "bool")
    rounds = port(3, "int64")
    body = _body({"round": rounds, "go": go, "a": a, "b": b}, {"go": go, "b": b, "a": a})
    # The checker has a loop return what an optional holds, and the text does not say so.
    is_optional = parts(types["V"])[0] == "optional"
    return None if is_optional else Example([rounds, go, a, b], [b, a], {"body": body})


def _scan(types: Types, version: int) -> Example:
    """Each round keeps a row, and gives out the one that it had."""
    state, rows = _any(types["V"], 1, (3,)), _any(types["V"])
    body = _body({"state": state, "row": state}, {"row": state, "state": state})
    ends = state.value, rows.value, rows.value[1], np.stack([state.value, rows.value[0]])
    # Version 8 has an axis for the batch, and an input for the lengths.
    ports = [Port(state.type, each[None] if version == 8 else each) for each in ends]
    inputs = [None, *ports[:2]] if version == 8 else [*ports[:2]]
    return Example(inputs, ports[2:], {"body": body, "num_scan_inputs": 1})


def _sequence_map(types: Types, _: int) -> Example | None:
    if element(types["S"]) != element(types["V"]):
        return None
    items, others = _any(types["S"]), _any(types["V"], 1)
    item, other = (_any(f"tensor({element(each.type)})") for each in (items, others))
    body = _body({"item": item, "other": other}, {"item": item})
    return Example([items, others], [items], {"body": body})


def _of_sequence(make: Callable[[Port, list[Port], Port], Example]) -> Recipe:
    """`make` takes a sequence, its three tensors, and the position of the second."""

    def recipe(types: Types, _: int) -> Example | None:
        items = _any(types["S"])
        held = parts(items.type)[1]
        if types.get("T", held) != held:
            return None
        position = port(1, element(types.get("I", "int64")))
        return make(items, [Port(held, each) for each in items.value], position)

    return recipe


def _sequence(*items: Port) -> Port:
    return Port(f"seq({items[0].type})", [each.value for each in items])


def _joined(items: list[Port]) -> Port:
    return Port(items[0].type, np.concatenate([each.value for each in items]))


def _optional(types: Types, _: int) -> Example | None:
    is_tied = types["O"] == f"optional({types['V']})"
    return Example([_any(types["V"])], [_any(types["O"])]) if is_tied else None


def _optional_element(types: Types, _: int) -> Example | None:
    is_tied = types["O"] in (types["V"], f"optional({types['V']})")
    return Example([_any(types["O"])], [_any(types["V"])]) if is_tied else None


def _label_encoder(types: Types, version: int) -> Example | None:
    key, value = element(types["T1"]), element(types["T2"])
    attributes: dict[str, Any] = {}
    if version == 1:
        if key == value:
            return None
        numbers, letters = port([2, 0, 1], "int64"), port([3, 1, 2], "string")
        pair = (letters, numbers) if key == "string" else (numbers, letters)
        return Example(pair[:1], pair[1:], {"classes_strings": [b"a", b"b", b"c"]})
    for side, name, listed in ("keys", key, [1, 2, 3]), ("values", value, [6, 5, 4]):
        if name in ("float", "int64", "string"):
            attributes[f"{side}_{name}s"] = values.tensor(listed, name).tolist()
        else:
            attributes[f"{side}_tensor"] = numpy_helper.from_array(values.tensor(listed, name))
    if "values_tensor" in attributes:
        attributes["default_tensor"] = numpy_helper.from_array(values.tensor([0], value))
    return Example([port([3, 1, 2], key)], [port([4, 6, 5], value)], attributes)


def _dict_vectorizer(types: Types, _: int) -> Example | None:
    key, value = parts(types["T1"])[1].partition(",")[0], element(types["T1"])
    if value != element(types["T2"]):
        return None
    keys, held = values.tensor([1, 2, 3], key).tolist(), values.tensor([4, 5], value)
    given = Port(types["T1"], {keys[2]: held[0], keys[0]: held[1]})
    return Example([given], [port([[5, 0, 4]], value)], {f"{key}_vocabulary": keys})


def _cast_map(types: Types, _: int) -> Example:
    source, target = element(types["T1"]), element(types["T2"])
    given, wanted = _cast_pair(source, target)
    mapped = Port(types["T1"], dict(enumerate(given.value)))
    wanted = wanted._replace(value=wanted.value[None])
    return Example([mapped], [wanted], {"cast_to": f"TO_{target.upper()}".encode()})


RECIPES: dict[str, Recipe] = {
    "BitCast": _bit_cast,
    "BitwiseNot": _bitwise_not,
    "Cast": _cast,
    "CastLike": _cast_like,
    "CastMap": _cast_map,
    "ConcatFromSequence": _of_sequence(lambda s, t, _: Example([s], [_joined(t)], {"axis": 0})),
    "Constant": _constant,
    "ConstantOfShape": _constant_of_shape,
    "DequantizeLinear": _dequantize,
    "DictVectorizer": _dict_vectorizer,
    "Identity": _identity,
    "If": _if,
    "LabelEncoder": _label_encoder,
    "Loop": _loop,
    "Optional": _optional,
    "OptionalGetElement": _optional_element,
    "OptionalHasElement": lambda types, _: Example([_any(types["O"])], [port(1, "bool")]),
    "QLinearConv": functools.partial(
        _quantized_product, [[[[1, 2], [3, 1]]]], [[[[2, 1]]]], [[[[4], [7]]]]
    ),
    "QLinearMatMul": functools.partial(
        _quantized_product, [[1, 2], [2, 1]], [[1, 2], [1, 1]], [[3, 4], [3, 5]]
    ),
    "QuantizeLinear": _quantize,
    "Scan": _scan,
    "SequenceAt": _of_sequence(lambda s, t, at: Example([s, at], [t[1]])),
    "SequenceConstruct": _of_sequence(lambda s, t, _: Example(t, [s])),
    "SequenceEmpty": _of_sequence(
        lambda s, *_: Example([], [Port(s.type, [])], {"dtype": number(element(s.type))})
    ),
    "SequenceErase": _of_sequence(lambda s, t, at: Example([s, at], [_sequence(t[0], t[2])])),
    "SequenceInsert": _of_sequence(
        lambda s, t, at: Example([_sequence(t[0], t[2]), t[1], at], [s])
    ),
    "SequenceLength": _of_sequence(lambda s, *_: Example([s], [port(3, "int64")])),
    "SequenceMap": _sequence_map,
    "SplitToSequence": _of_sequence(
        lambda s, t, at: Example([_joined(t), port([2, 2, 2], element(at.type))], [s])
    ),
}
