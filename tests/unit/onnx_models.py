"""Small ONNX models, built without the onnx package."""

from opcov.families.onnx import ELEMENT_TYPES
from opcov.proto import onnx_model_pb2 as onnx


def number(element):
    return ELEMENT_TYPES.index(element)


def values(text):
    """Reads `x:float y`, in which y has no stated type."""
    return [
        {"name": name, "type": {"tensor_type": {"elem_type": number(element or "undefined")}}}
        for name, _, element in (item.partition(":") for item in text.split())
    ]


def node(op, inputs="x", outputs="y", name="", **attributes):
    """An attribute is an int, a graph, or the fields of any other."""
    domain, _, op_type = op.rpartition(":")
    made = onnx.Node(
        op_type=op_type, domain=domain, name=name, input=inputs.split(), output=outputs.split()
    )
    for key, value in attributes.items():
        fields = {int: {"i": value}, onnx.Graph: {"g": value}}.get(type(value), value)
        made.attribute.add(name=key, **fields)
    return made


def graph(*nodes, inputs="", outputs=""):
    return onnx.Graph(node=nodes, input=values(inputs), output=values(outputs))


def function(name, *nodes, inputs="x", outputs="y", **fields):
    return onnx.Function(
        domain="local",
        name=name,
        node=nodes,
        input=inputs.split(),
        output=outputs.split(),
        **fields,
    )


def model(*nodes, inputs="x:float", outputs="", opset=13, functions=(), domains=("local",)):
    return onnx.Model(
        ir_version=8,
        graph=graph(*nodes, inputs=inputs, outputs=outputs),
        opset_import=[{"version": opset}, *({"domain": d, "version": 1} for d in domains)],
        functions=functions,
    ).SerializeToString()


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(tag, *parts):
    """A field with a length, for what our messages leave out."""
    payload = b"".join(parts)
    return varint(tag << 3 | 2) + varint(len(payload)) + payload
