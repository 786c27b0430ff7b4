"""The installed onnx package's schemas, as the schema dump that `opcov dump onnx` writes.

Headers say nothing of type constraints, or of functions and the ops that they expand to, and this
does.
"""

import itertools
import json
from collections.abc import Iterator
from typing import Any

import onnx
import onnx.inliner

# The functions whose body is built for each node, with the attribute values that lead to
# different ops. None leaves the attribute out. A function that is not here gets no expansion.
_REDUCTIONS: dict[str, list[Any]] = {
    "reduction": ["none", "sum", "mean"],
    "ignore_index": [None, 0],
}
_VARIANTS: dict[str, dict[str, list[Any]]] = {
    "Bernoulli": {},
    "CastLike": {},
    "Celu": {},
    "CenterCropPad": {"axes": [None, [0]]},
    "Clip": {},
    "Gelu": {"approximate": ["none", "tanh"]},
    "GroupNormalization": {"num_groups": [1]},
    "LayerNormalization": {"axis": [-1, 0, 1]},
    "LogSoftmax": {},
    "NegativeLogLikelihoodLoss": _REDUCTIONS,
    "Range": {},
    "RMSNormalization": {"axis": [-1, 0, 1]},
    "Softmax": {},
    "SoftmaxCrossEntropyLoss": _REDUCTIONS,
}
_TYPE_ATTRIBUTES = ("dtype", "output_datatype", "stash_type")

# An op's domain and name, and the types of its inputs and of its outputs.
_Step = tuple[str, str, tuple[str, ...], tuple[str, ...]]


def _parameters(parameters: Any) -> list[dict[str, object]]:
    options = onnx.defs.OpSchema.FormalParameterOption
    return [
        {"name": each.name, "type": each.type_str, "variadic": each.option == options.Variadic}
        | ({"optional": True} if each.option == options.Optional else {})
        | ({} if each.is_homogeneous else {"heterogeneous": True})
        for each in parameters
    ]


def _nodes(schema: Any) -> Iterator[Any]:
    """Yields a node for each choice of attributes and of optional inputs and outputs."""
    optional = onnx.defs.OpSchema.FormalParameterOption.Optional
    variants = _VARIANTS.get(schema.name, {})
    defaults = {name: a.default_value for name, a in schema.attributes.items()}
    names = [
        [p.name, ""] if p.option == optional and schema.name in _VARIANTS else [p.name]
        for p in (*schema.inputs, *schema.outputs)
    ]
    for values in itertools.product(*names):
        for chosen in itertools.product(*variants.values()):
            inputs, outputs = values[: len(schema.inputs)], values[len(schema.inputs) :]
            attributes = dict(zip(variants, chosen, strict=True))
            node = onnx.helper.make_node(schema.name, inputs, outputs, **attributes)
            node.attribute.extend(a for n, a in defaults.items() if a.name and n not in variants)
            yield node


def _expand(schema: Any, opset: int, node: Any, bound: dict[str, str]) -> list[_Step]:
    """Returns the steps of one node's body, with the types that ONNX infers for them."""
    elements = (bound.get(p.type_str, p.type_str)[len("tensor(") : -1] for p in schema.inputs)
    types = [
        onnx.helper.make_tensor_type_proto(onnx.TensorProto.DataType.Value(element.upper()), None)
        for element in elements
    ]
    if schema.has_function:
        body = schema.get_function_with_opset_version(opset)
    else:
        body = schema.get_context_dependent_function_with_opset_version(
            opset, node.SerializeToString(), [each.SerializeToString() for each in types]
        )
    function = onnx.FunctionProto.FromString(body)
    if not function.node:
        return []
    inputs = [
        onnx.helper.make_value_info(*pair)
        for pair in zip(node.input, types, strict=True)
        if pair[0]
    ]
    model = onnx.helper.make_model(
        onnx.helper.make_graph([node], "probe", inputs, []),
        opset_imports=[onnx.helper.make_opsetid("", opset), onnx.helper.make_opsetid("local", 1)],
        functions=[function],
    )
    model.graph.node[0].domain = model.functions[0].domain = "local"
    model = onnx.shape_inference.infer_shapes(onnx.inliner.inline_local_functions(model))
    return list(_steps(model.graph, {"": ""}))


def _steps(graph: Any, outer: dict[str, str]) -> Iterator[_Step]:
    types = dict(outer)
    for value in (*graph.input, *graph.value_info, *graph.output):
        if element := value.type.tensor_type.elem_type:
            types[value.name] = f"tensor({onnx.TensorProto.DataType.Name(element).lower()})"
    for node in graph.node:
        inputs, outputs = ([types.get(v, "?") for v in side] for side in (node.input, node.output))
        yield node.domain or "ai.onnx", node.op_type, tuple(inputs), tuple(outputs)
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from _steps(attribute.g, types)


def _general_bodies(schema: Any, opset: int, node: Any) -> Iterator[set[_Step]]:
    """Expands a node at every combination of types, and names each type by what it follows."""
    allowed = {
        constraint.type_param_str: sorted(constraint.allowed_type_strs)
        for constraint in schema.type_constraints
        if any(parameter.type_str == constraint.type_param_str for parameter in schema.inputs)
    }
    alike: dict[tuple[str, ...], list[tuple[dict[str, str], list[_Step]]]] = {}
    for types in itertools.product(*allowed.values()):
        bound = dict(zip(allowed, types, strict=True))
        steps = _expand(schema, opset, node, bound)
        alike.setdefault(tuple(step[1] for step in steps), []).append((bound, steps))
    for probes in alike.values():
        follows = {tuple(bound[name] for bound, _ in probes): name for name in allowed}
        yield {
            _general_step(versions, follows)
            for versions in zip(*(steps for _, steps in probes), strict=True)
        }


def _general_step(versions: tuple[_Step, ...], follows: dict[tuple[str, ...], str]) -> _Step:
    def general(sides: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
        return tuple(
            seen[0] if len(set(seen)) == 1 else follows.get(seen, "?")
            for seen in zip(*sides, strict=True)
        )

    domains, names, inputs, outputs = zip(*versions, strict=True)
    return domains[0], names[0], general(inputs), general(outputs)


def _expansions(schema: Any) -> Iterator[dict[str, object]]:
    built = schema.context_dependent_function_opset_versions if schema.name in _VARIANTS else []
    for opset in schema.function_opset_versions or built:
        bodies = [body for node in _nodes(schema) for body in _general_bodies(schema, opset, node)]
        if not all(bodies):
            continue  # This release of onnx builds the body only for a node with more to it.
        always = set.intersection(*bodies)
        yield {
            "opset": opset,
            "steps": [
                {
                    "op": {"domain": step[0], "name": step[1]},
                    "inputs": step[2],
                    "outputs": step[3],
                    "sometimes": step not in always,
                }
                for step in sorted(set.union(*bodies))
            ],
            "type_attributes": {
                name: schema.attributes[name].default_value.i
                for name in _TYPE_ATTRIBUTES
                if name in schema.attributes
            },
        }


def _schema(schema: Any) -> dict[str, object]:
    return {
        "since": schema.since_version,
        "function": schema.has_function or schema.has_context_dependent_function,
        "deprecated": schema.deprecated,
        "type_constraints": [
            {"constraint": constraint.type_param_str, "types": sorted(constraint.allowed_type_strs)}
            for constraint in schema.type_constraints
        ],
        "inputs": _parameters(schema.inputs),
        "outputs": _parameters(schema.outputs),
        "expansions": list(_expansions(schema)),
    }


def dump() -> bytes:
    """Returns the dump."""
    schemas = sorted(
        onnx.defs.get_all_schemas_with_history(), key=lambda s: (s.domain, s.name, s.since_version)
    )
    declarations = [
        {"op": {"domain": domain or "ai.onnx", "name": name}, "schemas": list(map(_schema, group))}
        for (domain, name), group in itertools.groupby(schemas, key=lambda s: (s.domain, s.name))
    ]
    traits = [{"name": "declared_ir_version", "value": str(onnx.IR_VERSION)}]
    return f"{json.dumps({'declarations': declarations, 'traits': traits}, indent=1)}\n".encode()
