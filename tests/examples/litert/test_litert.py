"""The example, and our reader of models against the code that flatc generated from the schema."""

import json
import pathlib
import re
import runpy
import types

import flatbuffers
import hypothesis
import pytest
from hypothesis import strategies as st

from opcov.families.litert.models import opcodes, records
from opcov.plugin import Source
from tests.support import data, reader_options

schema = types.SimpleNamespace(**runpy.run_path(str(data("SCHEMA")[0])))


def members(enum):
    return {number: name for name, number in vars(enum).items() if not name.startswith("_")}


OPS = members(schema.BuiltinOperator)
TYPES = {
    number: {"FLOAT32": "float", "FLOAT64": "double"}.get(name, name.lower().replace("_", ""))
    for number, name in members(schema.TensorType).items()
}


def theirs(content):
    """Returns the types of each op and version."""
    model, found = schema.Model.GetRootAs(content), {}
    for graph in map(model.Subgraphs, range(model.SubgraphsLength())):
        for node in map(graph.Operators, range(graph.OperatorsLength())):
            code = model.OperatorCodes(node.OpcodeIndex())
            name = OPS[max(code.BuiltinCode(), code.DeprecatedBuiltinCode())]
            name = code.CustomCode().decode() if name == "CUSTOM" else name
            tensors = [*map(node.Inputs, range(node.InputsLength()))]
            tensors += map(node.Outputs, range(node.OutputsLength()))
            found.setdefault((name, code.Version()), set()).update(
                TYPES[graph.Tensors(each).Type()] for each in tensors if each >= 0
            )
    return found


def ours(content):
    source = Source(pathlib.Path("m.tflite"), "m.tflite").holding(content)
    uses = records.read(source, reader_options()).records[0].uses
    return {(use.op.name, use.opset): set(use.types) for use in uses}


def made(kind, **fields):
    table = kind()
    vars(table).update(fields)
    return table


@st.composite
def models(draw):
    codes = []
    for number in draw(st.lists(st.sampled_from([32] * 50 + [*OPS]), min_size=1, max_size=9)):
        is_old = number < 127 and draw(st.booleans())
        code = made(
            schema.OperatorCodeT,
            deprecatedBuiltinCode=min(number, 127),
            builtinCode=0 if is_old else number,
            customCode=draw(st.text("aé_-.", min_size=1)) if number == 32 else None,
            version=draw(st.integers(1, 14)),
        )
        codes.append(code)
    tensors = st.lists(st.integers(-1, len(TYPES) - 1), max_size=3)
    node = st.builds(
        made,
        st.just(schema.OperatorT),
        opcodeIndex=st.integers(0, len(codes) - 1),
        inputs=tensors,
        outputs=tensors,
    )
    graph = st.builds(
        made,
        st.just(schema.SubGraphT),
        tensors=st.just([made(schema.TensorT, type=number, name="t") for number in TYPES]),
        operators=st.lists(node, max_size=9),
    )
    graphs = draw(st.lists(graph, min_size=1, max_size=3))
    builder = flatbuffers.Builder()
    model = made(schema.ModelT, version=3, operatorCodes=codes, subgraphs=graphs)
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


@hypothesis.given(models())
def test_made_models_read_as_with_the_generated_code(content):
    assert ours(content) == theirs(content)


@pytest.mark.parametrize("path", data("MODELS"), ids=lambda path: path.name)
def test_real_models_read_as_with_the_generated_code(path):
    content = path.read_bytes()
    assert ours(content) == theirs(content) == {("FULLY_CONNECTED", 1): {"float"}}


def test_the_numbers_that_we_know_are_the_schemas():
    assert dict(enumerate(opcodes.BUILTINS)) == OPS
    assert dict(enumerate(opcodes.TENSOR_TYPES)).items() >= TYPES.items()


def test_the_report():
    rows = json.loads(data("JSON")[0].read_text())["rows"]
    states = {row["op"]["name"]: row["cells"][0]["state"].lower() for row in rows}
    assert set(OPS.values()) - set(states) == {
        "CUSTOM",
        "DELEGATE",
        "PLACEHOLDER_FOR_GREATER_OP_CODES",
    }
    assert {op: state for op, state in states.items() if state != "missing"} == dict.fromkeys(
        ("CONV_2D", "FULLY_CONNECTED", "SOFTMAX"), "registered"
    )


def test_the_resolver():
    header = data("HEADER")[0].read_text()
    assert re.findall(r"resolver\.(\w+)\(", header) == ["AddFullyConnected"]
    assert "MicroMutableOpResolver<1>" in header
