"""Reading a model without its weights, and refusing a bad one."""

import pathlib
import tempfile
import tracemalloc
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opcov.families.onnx import onnx_model_pb2 as onnx
from opcov.families.onnx.models import walker, wire
from opcov.model.errors import InputError
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts
from tests.unit.onnx_models import field, function, graph, model, node


def ops(content):
    with tempfile.TemporaryDirectory() as folder:
        source = Source(pathlib.Path(folder, "m.onnx"), "m.onnx")
        source.path.write_bytes(content)
        return [walker.op_of(source, each).name for _, _, each in walker.walk(source)]


def heavy(size):
    """Has weights as an initializer, a Constant, a list of floats, and inside a subgraph."""
    tensor = onnx.Tensor(name="w", data_type=1).SerializeToString() + field(9, bytes(size))
    floats = b"\x3d\0\0\x80\x3f" * (size // 5)
    constant = node("Constant", "").SerializeToString()
    weights = (
        field(5, tensor)
        + field(1, constant, field(5, field(1, b"value"), field(5, tensor)))
        + field(1, constant, field(5, field(1, b"value_floats"), floats))
    )
    branch = field(1, node("If").SerializeToString(), field(5, field(6, weights)))
    return model(node("Relu")) + field(7, weights, branch)


def in_small_pieces():
    return mock.patch.multiple(wire, _LONG_FIELD=32, _PIECE=48)


def test_weights_are_not_held_in_memory(tmp_path):
    path = tmp_path / "m.onnx"
    path.write_bytes(heavy(2**22))
    tracemalloc.start()
    with path.open("rb") as file:
        read = wire.read(file, onnx.Model)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**21
    assert read.ByteSize() < 500
    assert [each.op_type for each in read.graph.node] == ["Relu", "Constant", "Constant", "If"]


@pytest.mark.parametrize("size", [0, 10, 31, 32, 100, 1000])
def test_reading_in_pieces_gives_what_protobuf_gives(tmp_path, size):
    path = tmp_path / "m.onnx"
    path.write_bytes(heavy(size) + model(node("Abs", name="n" * size)))
    with in_small_pieces(), path.open("rb") as file:
        read = wire.read(file, onnx.Model)
    whole = onnx.Model.FromString(path.read_bytes())
    whole.DiscardUnknownFields()
    assert read == whole


def test_a_model_that_is_cut_short_is_refused():
    whole = model(node("If", body=graph(node("Relu", name="n" * 50))), domains=())
    for length in range(len(whole)):
        with pytest.raises(InputError):
            ops(whole[:length])
        with in_small_pieces(), pytest.raises(InputError):
            ops(whole[:length])


@given(st.dictionaries(st.integers(0, len(heavy(40)) - 1), st.integers(0, 255), max_size=4))
def test_a_corrupt_model_raises_only_input_error(changes):
    content = bytes(changes.get(index, byte) for index, byte in enumerate(heavy(40)))
    try:
        with in_small_pieces():
            assert all(isinstance(name, str) for name in ops(content))
    except InputError as error:
        assert error.place.endswith("m.onnx")


def nested(depth):
    inner = field(1, node("Relu").SerializeToString())
    for _ in range(depth):
        inner = field(1, node("If").SerializeToString(), field(5, field(6, inner)))
    return model() + field(7, inner)


def test_graphs_nest_30_deep():
    assert ops(nested(30)) == ["Relu"] + ["If"] * 30
    for depth in (31, 2000):
        with pytest.raises(InputError, match="over 30 graphs deep"):
            ops(nested(depth))
        with in_small_pieces(), pytest.raises(InputError, match="over 30 graphs deep"):
            ops(nested(depth))


def test_a_recursive_function_is_refused():
    with pytest.raises(InputError, match="call themselves"):
        ops(model(node("local:F"), functions=[function("F", node("local:F"))]))


def test_a_function_is_walked_once_for_calls_that_are_alike():
    chain = [function(f"F{n}", *[node(f"local:F{n + 1}")] * 2) for n in range(60)]
    assert ops(model(node("local:F0"), functions=[*chain, function("F60", node("Abs"))])) == ["Abs"]


def test_a_record_has_the_ops_of_subgraphs_and_of_called_functions(opcov):
    content = model(
        node("If", "c", "z", then_branch=graph(node("Neg"))),
        node("local:F"),
        inputs="x:float c:bool",
        functions=[function("F", node("Abs")), function("Unused", node("Exp"))],
    )
    opcov.ok("extract", "--records", opcov.write("case/model.onnx", content), "--output=f.pb")
    [record] = Facts.FromString(pathlib.Path("f.pb").read_bytes()).records
    assert record.name == "case"
    assert [(use.op.name, use.opset, *use.types) for use in record.uses] == [
        ("Abs", 13, "tensor(float)"),
        ("If", 13, "tensor(bool)"),
        ("Neg", 13, "tensor(float)"),
    ]
