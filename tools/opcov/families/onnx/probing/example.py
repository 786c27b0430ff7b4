"""One node with its inputs and its right outputs, and the model that it makes."""

import dataclasses
import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper

from opcov.families.onnx.probing import values
from opcov.families.onnx.probing.values import Value


class Port(NamedTuple):
    """An input or an output.

    Attributes:
        slack: How much further each element of an output may be off. It is infinite where the
            specification leaves the element open.
    """

    type: str
    value: Value
    slack: Any = 0.0


@dataclasses.dataclass(frozen=True, eq=False)
class Example:
    """A node. One of its ports is None if the node leaves it out.

    Attributes:
        attributes: As `onnx.helper.make_node` takes them.
        version: That of the schema that it was written for, or 0 if it suits them all.
        captured: The values, by name, that its subgraphs take from outside.
        is_answered: Its outputs have the right values, and not only the right types.
    """

    inputs: Sequence[Port | None]
    outputs: Sequence[Port | None]
    attributes: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    version: int = 0
    captured: Mapping[str, Port] = dataclasses.field(default_factory=dict)
    is_answered: bool = True

    def feeds(self) -> dict[str, Port]:
        """Returns the model's inputs by name."""
        return {f"x{n}": port for n, port in enumerate(self.inputs) if port} | dict(self.captured)

    def results(self) -> dict[str, Port]:
        """Returns the model's outputs by name."""
        return {f"y{n}": port for n, port in enumerate(self.outputs) if port}

    def model(self, schema: onnx.defs.OpSchema, opset: int) -> onnx.ModelProto:
        """Returns a model of the node alone, whose inputs are all the graph's."""
        model = onnx.ModelProto(ir_version=_ir_version(schema.domain, opset))
        model.opset_import.add(domain=schema.domain, version=opset)
        graph = model.graph
        graph.name = schema.name
        node = graph.node.add(op_type=schema.name, domain=schema.domain)
        node.input.extend(f"x{n}" if port else "" for n, port in enumerate(self.inputs))
        node.output.extend(f"y{n}" if port else "" for n, port in enumerate(self.outputs))
        for name, value in self.attributes.items():
            kind = int(schema.attributes[name].type)
            node.attribute.append(helper.make_attribute(name, value, attr_type=kind))
            if kind == onnx.AttributeProto.GRAPH and schema.domain and len(model.opset_import) < 2:
                model.opset_import.add(domain="", version=onnx.defs.onnx_opset_version())
                model.ir_version = onnx.IR_VERSION
        for infos, ports in (graph.input, self.feeds()), (graph.output, self.results()):
            for name, port in ports.items():
                infos.add(name=name, type=values.declare(port.type, port.value))
        return model

    def constrained(self, schema: onnx.defs.OpSchema) -> Iterator[tuple[str, Port]]:
        """Yields each of its ports after the constraint or the type that a schema gives it."""
        for ports, formal in zip((self.inputs, self.outputs), signature(schema), strict=True):
            for index, port in enumerate(ports):
                if port:
                    yield formal[min(index, len(formal) - 1)], port


def port(numbers: Any, name: str = "float") -> Port:
    """Returns a tensor of some numbers, as `values.tensor` makes it."""
    return Port(f"tensor({name})", values.tensor(numbers, name))


def words(*texts: str) -> Port:
    """Returns a tensor of some strings."""
    return Port("tensor(string)", np.array(texts, object))


@functools.cache
def signature(schema: onnx.defs.OpSchema) -> tuple[list[str], list[str]]:
    """Returns the constraint or the type of each of a schema's inputs, and of each output."""
    return [each.type_str for each in schema.inputs], [each.type_str for each in schema.outputs]


@functools.cache
def allowed(schema: onnx.defs.OpSchema) -> dict[str, list[str]]:
    """Returns the types of each of a schema's constraints."""
    return {each.type_param_str: sorted(each.allowed_type_strs) for each in schema.type_constraints}


@functools.cache
def defaults(schema: onnx.defs.OpSchema) -> dict[str, Any]:
    """Returns the value of each attribute that has a default."""
    stated = {name: each.default_value for name, each in schema.attributes.items()}
    return {name: helper.get_attribute_value(each) for name, each in stated.items() if each.type}


@functools.cache
def schemas() -> dict[tuple[str, str], dict[int, onnx.defs.OpSchema]]:
    """Returns each op's schemas by their versions, in order, under its domain and name."""
    found: dict[tuple[str, str], dict[int, onnx.defs.OpSchema]] = {}
    every = onnx.defs.get_all_schemas_with_history()
    for each in sorted(every, key=lambda each: (each.domain, each.name, each.since_version)):
        found.setdefault((each.domain, each.name), {})[each.since_version] = each
    return found


@functools.cache
def _ir_version(domain: str, opset: int) -> int:
    """A model says that it is no newer than it has to be, so that older backends load it."""
    imports = [helper.make_opsetid(domain, opset)]
    return int(helper.find_min_ir_version_for(imports, ignore_unknown=True))
