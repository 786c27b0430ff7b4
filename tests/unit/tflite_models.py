"""Writes small LiteRT models."""

import flatbuffers

from opcov.families.litert.models.opcodes import BUILTINS, TENSOR_TYPES

_INPUTS = {"ADD": 2, "MUL": 2, "CONV_2D": 3, "BATCH_MATMUL": 2, "PAD": 2}


def table(builder, **fields):
    """Each field is `_PLACE=(KIND, VALUE)`, or `_PLACE=OFFSET`."""
    builder.StartObject(8)
    for place, value in fields.items():
        kind, number = value if isinstance(value, tuple) else ("UOffsetTRelative", value)
        getattr(builder, f"Prepend{kind}Slot")(int(place[1:]), number, 0)
    return builder.EndObject()


def vector(builder, items, kind="UOffsetTRelative"):
    width = 8 if kind == "Int64" else 4
    builder.StartVector(width, len(items), width)
    for item in reversed(items):
        getattr(builder, f"Prepend{kind}")(item)
    return builder.EndVector()


def opcode(builder, op):
    """An op is a builtin's name or number, or a custom op's name, and perhaps `:VERSION`.

    `custom ABS` is a custom op with a builtin's name.
    """
    name, _, version = op.partition(":")
    number = int(name) if name.isdigit() else BUILTINS.index(name) if name in BUILTINS else 32
    fields = {"_0": ("Int8", min(number, 127)), "_3": ("Int32", number)}
    fields |= {"_2": ("Int32", int(version))} if version else {}
    return table(
        builder,
        **fields,
        _1=builder.CreateString(name.removeprefix("custom ")) if number == 32 else 0,
    )


def model(
    *ops,
    unused=(),
    inner=(),
    signed=False,
    type_="float",
    version=3,
    weights=b"",
    appended=0,
    tensor=0,
    repeat=1,
    axis=0,
    scaled=False,
    in_place=False,
    squeezed=(),
    shape=(1, 1, 1, 1),
    options=None,
    zero=0,
):
    """Returns a model with a node for each op, and a second subgraph for the `inner` ones."""
    builder = flatbuffers.Builder()
    # What is written first is last in the file.
    content = builder.CreateByteVector(weights)
    outside = {"_1": ("Uint64", 4096), "_2": ("Uint64", appended)} if appended else {}
    buffers = vector(builder, [table(builder, _0=content, **outside)])
    listed = list(dict.fromkeys([*ops, *inner, *unused]))
    codes = vector(builder, [opcode(builder, op) for op in listed])
    zeros = vector(builder, [zero], "Int64") if zero else 0
    value = table(
        builder,
        _0=vector(builder, shape, "Int32"),
        _1=("Int8", TENSOR_TYPES.index(type_)),
        _3=builder.CreateString("y"),
        _4=table(builder, _2=vector(builder, [0.5], "Float32"), _3=zeros, _6=("Int32", axis))
        if axis or scaled
        else 0,
    )
    tensors = vector(builder, [value, value])
    outputs = vector(builder, [0 if in_place else 1], "Int32")
    options = {"_0": vector(builder, squeezed, "Int32")} if squeezed else options
    options = table(builder, **options) if options else 0

    def node(op):
        inputs = vector(builder, [*[tensor] * _INPUTS.get(op.partition(":")[0], 1), -1], "Int32")
        return table(builder, _0=("Uint32", listed.index(op)), _1=inputs, _2=outputs, _4=options)

    graphs = [
        table(builder, _0=tensors, _3=vector(builder, list(map(node, own)) * repeat))
        for own in filter(None, (ops, inner))
    ]
    root = table(
        builder,
        _0=("Uint32", version),
        _1=codes,
        _2=vector(builder, graphs * repeat),
        _4=buffers,
        _7=vector(builder, [table(builder, _4=("Uint32", 1))] if signed else []),
    )
    builder.Finish(root, b"TFL3")
    return bytes(builder.Output())
