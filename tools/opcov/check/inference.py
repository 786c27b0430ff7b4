"""The types that a model does not state: from type constraints, and from attributes."""

from collections.abc import Mapping, Sequence

from opcov.check.declared import Signature, parameter_at
from opcov.check.verdict import Types
from opcov.model.ops import DEFAULT_DOMAIN, OpKey
from opcov.model.types import tensor_of
from opcov.proto import onnx_model_pb2 as onnx
from opcov.proto.facts_pb2 import Parameter

_FLOAT = "tensor(float)"

# For the ops whose first output an attribute types: its name, and what holds without it, which is
# a type or the index of the input to take it from.
_CHOSEN: dict[str, tuple[str, str | int]] = {
    "Bernoulli": ("dtype", 0),
    "BitCast": ("to", ""),
    "BlackmanWindow": ("output_datatype", _FLOAT),
    "Cast": ("to", ""),
    "ConstantOfShape": ("value", _FLOAT),
    "DequantizeLinear": ("output_dtype", 1),
    "EyeLike": ("dtype", 0),
    "HammingWindow": ("output_datatype", _FLOAT),
    "HannWindow": ("output_datatype", _FLOAT),
    "MelWeightMatrix": ("output_datatype", _FLOAT),
    "Multinomial": ("dtype", "tensor(int32)"),
    "QuantizeLinear": ("output_dtype", 2),
    "RandomNormal": ("dtype", _FLOAT),
    "RandomNormalLike": ("dtype", 0),
    "RandomUniform": ("dtype", _FLOAT),
    "RandomUniformLike": ("dtype", 0),
}
_LITERALS = {"value_float": _FLOAT, "value_int": "tensor(int64)", "value_string": "tensor(string)"}


def infer(
    op: OpKey,
    signature: Signature,
    attributes: Mapping[str, onnx.Attribute],
    inputs: Types,
    outputs: Types,
) -> tuple[Types, Types]:
    """Returns a node's input and output types, with as many filled in as can be."""
    if op.domain == DEFAULT_DOMAIN and "" in outputs:
        found = _beyond_constraints(op.name, attributes, inputs)
        outputs = tuple(
            found[index] if type_ == "" and index < len(found) else type_
            for index, type_ in enumerate(outputs)
        )
    if "" not in inputs and "" not in outputs:
        return inputs, outputs
    bound, schema = signature.bind(inputs, outputs), signature.schema
    return _fill(inputs, schema.inputs, bound), _fill(outputs, schema.outputs, bound)


def _fill(types: Types, parameters: Sequence[Parameter], bound: Mapping[str, str]) -> Types:
    filled = list(types)
    for index, type_ in enumerate(types):
        parameter = parameter_at(parameters, index)
        if type_ == "" and parameter and not parameter.heterogeneous:
            filled[index] = bound.get(parameter.type, "")
    return tuple(filled)


def _beyond_constraints(
    name: str, attributes: Mapping[str, onnx.Attribute], inputs: Types
) -> list[str]:
    """Returns the types of an op's first outputs, where its constraints do not tell them."""

    def chosen(attribute: str, default: str) -> str:
        return _named_type(attributes[attribute]) if attribute in attributes else default

    first = (inputs and inputs[0]) or ""
    match name:
        case "Constant":
            return [
                _LITERALS.get(str(key).removesuffix("s")) or _named_type(attribute)
                for key, attribute in attributes.items()
            ]
        case "QuantizeLinear" if len(inputs) < 3 or inputs[2] is None:
            return [chosen("output_dtype", "") or "tensor(uint8)"]
        case "LayerNormalization":
            return [first, *[chosen("stash_type", _FLOAT)] * 2]
        case "SequenceEmpty":
            return [_wrap("seq", chosen("dtype", _FLOAT))]
        case "SequenceConstruct" | "SplitToSequence":
            return [_wrap("seq", first)]
        case "SequenceAt" | "ConcatFromSequence":
            return [_unwrap("seq", first)]
        case "Optional":
            return [_wrap("optional", first)]
        case "OptionalGetElement":
            return [_unwrap("optional", first) or first]
        case _ if name in _CHOSEN:
            attribute, default = _CHOSEN[name]
            if isinstance(default, int):
                default = (default < len(inputs) and inputs[default]) or ""
            return [chosen(attribute, "") or default]
    return []


def _named_type(attribute: onnx.Attribute) -> str:
    """Returns the type that an attribute names by its number, or that of the tensor it holds."""
    return tensor_of(
        attribute.i or attribute.t.data_type or attribute.sparse_tensor.values.data_type
    )


def _wrap(container: str, type_: str) -> str:
    return type_ and f"{container}({type_})"


def _unwrap(container: str, type_: str) -> str:
    return type_[len(container) + 1 : -1] if type_.startswith(f"{container}(") else ""
