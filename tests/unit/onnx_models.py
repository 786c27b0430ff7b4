"""Small ONNX models, built without the onnx package."""

import flatbuffers

from opcov.families.onnx import ELEMENT_TYPES
from opcov.families.onnx import onnx_model_pb2 as onnx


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


def ort_model(op, element="float", opset=13, version="6"):
    """A model of one node in ONNX Runtime's own format, by the places of fields in `ort.fbs`."""
    builder = flatbuffers.Builder()
    text = builder.CreateString

    def table(offsets, **numbers):
        builder.StartObject(12)
        for place, offset in offsets.items():
            builder.PrependUOffsetTRelativeSlot(place, offset, 0)
        for kind, (place, value) in numbers.items():
            getattr(builder, f"Prepend{kind}Slot")(place, value, 0)
        return builder.EndObject()

    def vector(*offsets):
        builder.StartVector(4, len(offsets), 4)
        for offset in reversed(offsets):
            builder.PrependUOffsetTRelative(offset)
        return builder.EndVector()

    type_ = table({2: table({}, Int32=(0, number(element)))}, Uint8=(1, 1))
    typed = vector(*(table({0: text(name), 2: type_}) for name in "xy"))
    nodes = vector(table({5: text(op), 8: vector(text("x")), 9: vector(text("y"))}))
    imports = vector(table({0: text("")}, Int64=(1, opset)))
    whole = table({1: imports, 7: table({1: typed, 2: nodes})}, Int64=(0, 8))
    builder.Finish(table({0: text(version), 1: whole}), b"ORTM")
    return bytes(builder.Output())


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(tag, *parts):
    """A field with a length, for what our messages leave out."""
    payload = b"".join(parts)
    return varint(tag << 3 | 2) + varint(len(payload)) + payload
