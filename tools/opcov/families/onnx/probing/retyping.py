"""Gives an example other types, and works out its answer in them."""

import dataclasses
import functools
import math
from collections.abc import Mapping, Sequence

import numpy as np
import onnx
from onnx import numpy_helper
from onnx.defs import OpSchema

from opcov.families.onnx.probing import compare, values
from opcov.families.onnx.probing.backends import reference
from opcov.families.onnx.probing.example import Example, Port, allowed, signature
from opcov.families.onnx.probing.values import Tensor
from opcov.plugin.probes import RefusedError, UntestableError

Types = Mapping[str, str]

# The attributes that choose the type of an output.
STEERING = "to", "dtype", "output_dtype", "output_datatype", "stash_type"
# In these an example's values neither overflow nor lose much to rounding.
_WIDE = "float", "double", "int64", "int32"
# These hold any of an example's values nearly.
_FINE = "float", "double", "float16", "bfloat16", "complex64", "complex128"


def types_of(example: Example, schema: OpSchema) -> dict[str, str]:
    """Returns the type that an example gives each constraint that it uses."""
    found: dict[str, str] = {}
    for constraint, port in example.constrained(schema):
        if constraint in allowed(schema):
            found.setdefault(constraint, port.type)
    return {each: found[each] for each in allowed(schema) if each in found}


@functools.cache
def distance(own: str, other: str) -> float:
    """Tells how poor a start an example of one type is for another. Infinite is none at all."""
    if own == other:
        return 0
    (own_kind, own), (other_kind, other) = values.parts(own), values.parts(other)
    if own_kind != other_kind or own in ("string", "bool"):
        return math.inf
    if own_kind != "tensor":
        return distance(own, other)
    # An op may treat whole numbers in another way, as Div does.
    is_alike = ("int" in own) == ("int" in other)
    return (1 if is_alike else 4) + (0 if own in _WIDE else 2)


def retyped(example: Example, schema: OpSchema, types: Types) -> Example | None:
    """Returns an example of a schema in other types, which that schema need not allow."""
    own = types_of(example, schema)
    changed = {each: types[each] for each in own if types.get(each, own[each]) != own[each]}
    if not changed:
        return example
    attributes = _attributes(example, schema, own, changed)
    if attributes is None:
        return None
    inputs, outputs = (
        [formal[min(n, len(formal) - 1)] for n in range(len(ports))]
        for ports, formal in zip((example.inputs, example.outputs), signature(schema), strict=True)
    )
    # First the values change, to those that the new types have, and then the types.
    sources = list(example.inputs)
    for constraint, type_ in changed.items():
        group = {n: p for n, p in enumerate(example.inputs) if p and inputs[n] == constraint}
        for n, port in zip(group, _fitted(list(group.values()), type_), strict=True):
            sources[n] = port
    is_same = all(new is old for new, old in zip(sources, example.inputs, strict=True))
    answer = example.outputs if is_same else _computed(example, schema, sources)
    return dataclasses.replace(
        example,
        inputs=[_input(p, changed.get(c)) for p, c in zip(sources, inputs, strict=True)],
        outputs=[
            _output(p, changed.get(c))
            for p, c in zip(answer or example.outputs, outputs, strict=True)
        ],
        attributes=attributes,
        is_answered=bool(answer),
    )


def _attributes(
    example: Example, schema: OpSchema, own: Types, changed: Types
) -> dict[str, object] | None:
    attributes = dict(example.attributes)
    for constraint in changed.keys() - signature(schema)[0]:
        if not (name := next((each for each in STEERING if each in schema.attributes), None)):
            return None
        attributes[name] = values.number(values.element(changed[constraint]))
    for name, value in example.attributes.items():
        if isinstance(value, onnx.GraphProto):
            return None
        # A tree's thresholds and weights have the type of its input.
        is_tensor = isinstance(value, onnx.TensorProto) and "T" in changed
        if is_tensor and value.data_type == values.number(values.element(own["T"])):
            numbers, wanted = numpy_helper.to_array(value), values.element(changed["T"])
            if not values.holds(wanted, numbers).all():
                return None
            attributes[name] = numpy_helper.from_array(values.tensor(numbers, wanted))
    # With no `dtype`, an output has the type of the input.
    if "dtype" in schema.attributes and "T2" in own:
        attributes["dtype"] = values.number(values.element(changed.get("T2", own["T2"])))
    return attributes


def _fitted(ports: Sequence[Port], type_: str) -> list[Port]:
    """Returns ports of the same types whose values another type has too, in the same order."""
    name = values.element(type_)
    numbers = [values.real(each.value) for each in ports]
    if all(values.holds(name, each).all() for each in numbers):
        return list(ports)
    distinct = np.unique(np.concatenate([each[np.isfinite(each)] for each in numbers]))
    if name not in _FINE or not np.isfinite(values.real(values.tensor(distinct, name))).all():
        choices = values.palette(name, values.element(ports[0].type))
        if len(choices) > 4:
            # No divisor becomes zero, and no argument of a logarithm negative.
            choices = choices[choices != 0 if distinct.min(initial=0) < 0 else choices > 0]
        numbers = [_ranked(each, distinct, choices) for each in numbers]
    rounded = (values.real(values.tensor(each, name)) for each in numbers)
    return [
        Port(port.type, values.tensor(each, values.element(port.type)))
        for port, each in zip(ports, rounded, strict=True)
    ]


def _ranked(numbers: Tensor, distinct: Tensor, choices: Tensor) -> Tensor:
    at = np.searchsorted(distinct, numbers) * len(choices) // max(len(distinct), 1)
    return np.where(np.isfinite(numbers), choices[np.minimum(at, len(choices) - 1)], numbers)


def _computed(
    example: Example, schema: OpSchema, inputs: Sequence[Port | None]
) -> list[Port | None] | None:
    """Asks the reference, in the example's own types, if it has the example itself right."""
    key = tuple(each and each.value.tobytes() for each in inputs)
    if (answers := _answers(example, schema)) is None:
        return None
    if key not in answers:
        answers[key] = _by_reference(dataclasses.replace(example, inputs=inputs), schema)
    return answers[key]


@functools.lru_cache(maxsize=64)
def _answers(example: Example, schema: OpSchema) -> dict[object, list[Port | None] | None] | None:
    own = _by_reference(example, schema)
    got = [each.value for each in own or () if each]
    return {} if compare.worst(got, example).error <= 1 else None


def _by_reference(example: Example, schema: OpSchema) -> list[Port | None] | None:
    feeds = {name: each.value for name, each in example.feeds().items()}
    try:
        got = reference.run(example.model(schema, schema.since_version), feeds)
    except (RefusedError, UntestableError):
        return None
    results = iter(got)
    return [each and _typed_as(each, next(results)) for each in example.outputs]


def _typed_as(port: Port, value: values.Value) -> Port:
    dtype = values.dtype(values.element(port.type))
    if isinstance(value, list):
        return port._replace(value=[np.asarray(each, dtype) for each in value])
    return port._replace(value=np.asarray(value, dtype))


def _input(port: Port | None, type_: str | None) -> Port | None:
    if not (port and type_):
        return port
    return Port(type_, values.tensor(port.value, values.element(type_)))


def _output(port: Port | None, type_: str | None) -> Port | None:
    """The specification fixes neither how whole numbers are rounded, nor how they overflow."""
    if not (port and type_):
        return port
    name = values.element(type_)
    if isinstance(port.value, list):
        return Port(type_, [values.tensor(each, name) for each in port.value])
    numbers, value = values.real(port.value), values.tensor(port.value, name)
    if name in _FINE:
        overflows = np.isfinite(numbers) & ~np.isfinite(values.real(value))
        return Port(type_, value, np.where(overflows, math.inf, port.slack))
    is_near = values.holds(name, np.floor(numbers)) & values.holds(name, np.ceil(numbers))
    slack = np.where(is_near & ("int" in name), 1.0, math.inf)
    return Port(type_, value, np.where(values.holds(name, numbers), port.slack, slack))
