"""What a model does not state of a node: its context, and the types that can be inferred."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.families.onnx.checking.modes import Mode
from opcov.families.onnx.models.walker import tensor_of
from opcov.plugin import OpKey, Parameter
from opcov.plugin.check import Signature, Types, Use, parameter_at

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
_INT64, _STRING = "tensor(int64)", "tensor(string)"
_LITERALS = {"value_float": _FLOAT, "value_int": _INT64, "value_string": _STRING}
_LABELS = {"floats": _FLOAT, "ints": _INT64, "int64s": _INT64, "strings": _STRING}
_MAPPED = {_INT64: _STRING, _STRING: _INT64}


class NodeContext(NamedTuple):
    """The `context` of a `Use`.

    Attributes:
        flaw: Why no runtime takes the node.
        unimported: The model imports no opset of its domain, so the newest stands in.
        droppable: It is in a branch that may never be loaded.
        has_graph: It holds a subgraph.
        final: It is in a model that is optimized already, and is loaded as it is.
        function: The model's own function that it is in, if any.
        retyped: An attribute changes the types inside its op's function body.
        modes: Those of its attributes that a kernel may lack.
    """

    flaw: str = ""
    unimported: bool = False
    droppable: bool = False
    has_graph: bool = False
    final: bool = False
    function: OpKey | None = None
    retyped: bool = False
    modes: tuple[Mode, ...] = ()


def context_of(use: Use) -> NodeContext:
    """Returns a use's context. A step of a function's body has the default one."""
    return use.context or NodeContext()


def infer(use: Use, signature: Signature, attributes: Mapping[str, int]) -> Use:
    """Fills in as many of a node's types as can be.

    Args:
        use: The node, with the types that are known so far.
        signature: Its schema.
        attributes: Each attribute's integer, or the element type of the tensor that it holds.
    """
    inputs, outputs, schema = use.inputs, use.outputs, signature.schema
    found = []
    if use.op.domain == DEFAULT_DOMAIN:
        found = _beyond_constraints(use.op.name, attributes, inputs)
        if use.op.name == "Constant" and "sparse_value" in attributes:
            outputs = ("",) * len(outputs)  # It is dense, whatever is stated.
    elif use.op.domain == "ai.onnx.ml":
        found = [_of_classical(use.op.name, attributes, (inputs and inputs[0]) or "")]
    outputs = tuple(
        found[index] if type_ == "" and index < len(found) else type_
        for index, type_ in enumerate(outputs)
    )
    bound = signature.bind(inputs, outputs)
    retyped = any(
        attributes.get(name, default) != default
        for expansion in schema.expansions
        for name, default in expansion.type_attributes.items()
    )
    return use._replace(
        inputs=_fill(inputs, schema.inputs, bound),
        outputs=_fill(outputs, schema.outputs, bound),
        context=context_of(use)._replace(retyped=retyped),
    )


def contradiction(use: Use, attributes: Mapping[str, int]) -> str:
    """Says how the stated type of a node's output differs from what an attribute makes it."""
    if use.op.domain == DEFAULT_DOMAIN and use.op.name in _CHOSEN and any(use.outputs[:1]):
        attribute, stated = _CHOSEN[use.op.name][0], use.outputs[0]
        if (chosen := tensor_of(attributes.get(attribute, 0))) not in ("", stated):
            return f"its output is stated to be {stated}, and its `{attribute}` makes it {chosen}"
    return ""


def _fill(types: Types, parameters: Sequence[Parameter], bound: Mapping[str, str]) -> Types:
    filled = list(types)
    for index, type_ in enumerate(types):
        parameter = parameter_at(parameters, index)
        if type_ == "" and parameter and not parameter.heterogeneous:
            filled[index] = bound.get(parameter.type, "")
    return tuple(filled)


def _beyond_constraints(name: str, attributes: Mapping[str, int], inputs: Types) -> list[str]:
    """Returns the types of an op's first outputs, where its constraints do not tell them."""

    def chosen(attribute: str, default: str) -> str:
        return tensor_of(attributes[attribute]) if attribute in attributes else default

    first = (inputs and inputs[0]) or ""
    match name:
        case "Constant":
            return [
                _LITERALS.get(str(key).removesuffix("s")) or tensor_of(number)
                for key, number in attributes.items()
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


def _of_classical(name: str, attributes: Mapping[str, int], first: str) -> str:
    """Returns the type of the first output of an op of `ai.onnx.ml`, which its labels give."""
    if name == "DictVectorizer":
        return _unwrap("map", first).partition(",")[2]
    labels = {
        _LABELS.get(kind) or tensor_of(number)
        for key, number in attributes.items()
        for role, _, kind in [str(key).partition("_")]
        if role in ("classlabels", "values")
    }
    if not labels:
        # With no labels of its own, an op turns strings into numbers and back.
        return _MAPPED.get(first, "") if name in ("CategoryMapper", "LabelEncoder") else ""
    label = labels.pop() if len(labels) == 1 else ""
    return label and f"seq(map({_unwrap('tensor', label)},{_FLOAT}))" if name == "ZipMap" else label


def _wrap(container: str, type_: str) -> str:
    return type_ and f"{container}({type_})"


def _unwrap(container: str, type_: str) -> str:
    return type_[len(container) + 1 : -1] if type_.startswith(f"{container}(") else ""
