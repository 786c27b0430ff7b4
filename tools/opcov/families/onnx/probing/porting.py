"""Rewrites an example for an older schema of its op, where that has the same answer."""

import dataclasses
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from onnx import AttributeProto
from onnx.defs import OpSchema

from opcov.families.onnx.probing import values
from opcov.families.onnx.probing.example import Example, Port, defaults, port

# The attribute that an input once was, where it had another name.
_FORMER_NAMES = {"K": "k", "constant_value": "value", "pads": "paddings"}
_FORMER_VALUES = {("GridSample", b"linear"): b"bilinear", ("GridSample", b"cubic"): b"bicubic"}
# How an op behaved before it had an attribute, where that is not the attribute's default.
_IMPLIED = {("RoiAlign", "coordinate_transformation_mode"): b"output_half_pixel"}
# What the oldest schemas need to be told, in order to behave as the later ones always do.
_TOLD = {"is_test": 1, "output_sequence": 1}
_SOFTMAXES = "Softmax", "LogSoftmax", "Hardmax"
_FROM_INPUT: dict[int, Callable[[Any], Any]] = {
    AttributeProto.INT: lambda value: int(value.item()),
    AttributeProto.FLOAT: lambda value: float(value.item()),
    AttributeProto.INTS: lambda value: [int(each) for each in value.flat],
    AttributeProto.FLOATS: lambda value: [float(each) for each in value.flat],
}


def ported(example: Example, own: OpSchema, other: OpSchema) -> Example | None:
    """Returns the example for another schema than its own, or None if it may not hold there."""
    if own is other:
        return example
    attributes = _attributes(example, own, other)
    if attributes is None or not all(map(_is_ordinary, example.feeds().values())):
        return None
    names = [each.name for each in own.inputs]
    inputs: list[Port | None] = []
    for index, given in enumerate(example.inputs):
        name = names[min(index, len(names) - 1)]
        name = name if name in other.attributes else _FORMER_NAMES.get(name, name)
        if name in other.attributes:
            if given and given.value.size:
                attributes[name] = _FROM_INPUT[int(other.attributes[name].type)](given.value)
        elif index < other.max_input:
            inputs.append(given)
        elif given:
            return None
    if other.name == "Resize" and other.since_version == 11:
        inputs = [each or port([]) for each in inputs]
    result = dataclasses.replace(example, inputs=inputs, attributes=attributes)
    if "broadcast" in other.attributes and not _add_broadcast(result, attributes):
        return None
    fits = len(inputs) >= other.min_input and len(example.outputs) <= other.max_output
    return result if fits and _prose_allows(result, other) else None


def _attributes(example: Example, own: OpSchema, other: OpSchema) -> dict[str, Any] | None:
    kept: dict[str, Any] = {
        name: value for name, value in _TOLD.items() if name in other.attributes
    }
    for name, value in (defaults(own) | dict(example.attributes)).items():
        if name not in other.attributes:
            implied = _IMPLIED.get((own.name, name), defaults(own).get(name))
            is_even = name == "num_outputs" and len(_shapes(example.results())) == 1
            is_now_input = any(each.name == name for each in other.inputs)
            if is_now_input or (value != implied and not is_even):
                return None
            continue
        if isinstance(value, bytes) and name != "equation":
            value = (
                _FORMER_VALUES.get((own.name, value), value) if other.since_version < 20 else value
            )
            prose = f"{other.doc} {other.attributes[name].description}"
            if not re.search(rf"\b{re.escape(value.decode())}\b", prose, re.IGNORECASE):
                return None
        if name in example.attributes or value != defaults(other).get(name):
            is_float = int(other.attributes[name].type) == AttributeProto.FLOAT
            kept[name] = float(value) if is_float else value
    if own.name == "BatchNormalization" and "consumed_inputs" in other.attributes:
        kept["consumed_inputs"] = [0, 0, 0, 1, 1]
    return kept


def _is_ordinary(given: Port) -> bool:
    """What an op makes of no elements was often settled only in a later version."""
    value = given.value
    return not isinstance(value, np.ndarray) or bool(value.size or value.ndim == 1)


def _add_broadcast(example: Example, attributes: dict[str, Any]) -> bool:
    """Before opset 7 only the last input was broadcast, on request, along leading axes."""
    last = list(example.feeds().values())[-1].value.shape
    (whole,) = _shapes(example.results())
    if last != whole:
        attributes["broadcast"] = 1
    is_first_whole = len(example.inputs) > 2 or example.feeds()["x0"].value.shape == whole
    return bool(is_first_whole and whole[len(whole) - len(last) :] == last)


def _prose_allows(example: Example, schema: OpSchema) -> bool:
    """The checker passes these, though an older schema's text forbids them or means otherwise."""
    op, version, attributes = schema.name, schema.since_version, example.attributes
    feeds = example.feeds()
    named = {each.name: feeds.get(f"x{n}") for n, each in enumerate(schema.inputs)}
    if op in _SOFTMAXES and version < 13 <= example.version:
        rank = feeds["x0"].value.ndim
        if attributes.get("axis", 1) % rank != rank - 1:
            return False
    if op not in ("IsNaN", "IsInf") and any(map(_has_nan, feeds.values())):
        return False
    if version < 11:
        counted = [attributes.get(name, 0) for name in ("axis", "axes")]
        counted += [given.value for name in ("axes", "indices") if (given := named.get(name))]
        if any(np.any(np.less(each, 0)) for each in counted) and op not in (
            "TopK",
            "LpNormalization",
        ):
            return False
        is_same = attributes.get("auto_pad", b"").startswith(b"SAME")
        if is_same and max(attributes.get("strides", [1])) > 1:
            return False
        if op == "ConvTranspose" and (is_same or "output_shape" in attributes):
            return False
    if op == "Dropout" and version < 12:
        return len(example.outputs) == 1
    if "paddings" in attributes:
        # The text lists the starts and then the ends, and its example has them in pairs.
        return False
    if op == "Clip" and version < 13:
        low, high = (
            given.value if (given := named.get(name)) else attributes.get(name, unbounded)
            for name, unbounded in (("min", -np.inf), ("max", np.inf))
        )
        return bool(low <= high)
    if op == "PRelu" and version < 7:
        return len(_shapes(feeds)) == 1
    return not (op == "GridSample" and version < 20 and feeds["x0"].value.ndim != 4)


def _has_nan(given: Port) -> bool:
    is_floats = isinstance(given.value, np.ndarray) and values.is_float(values.element(given.type))
    return is_floats and bool(np.isnan(values.real(given.value)).any())


def _shapes(ports: Mapping[str, Port]) -> set[tuple[int, ...]]:
    return {each.value.shape for each in ports.values()}
