"""Names that differ from the declared ones: aliases, loose names, and the near name."""

import pytest

from opcov.model.names import NearNames
from tests.unit.samples import junit, model


@pytest.fixture
def joined(opcov):
    def joined(declared, registered, aliases="", *flags):
        """Returns the declared ops that are registered."""
        opcov.write("ops.txt", declared.replace(" ", "\n"))
        opcov.write("k.csv", "op\n" + registered.replace(" ", "\n"))
        opcov.write("a.csv", "name,op\n" + aliases)
        found = opcov.cells("--declared=ops.txt", "--kernels=cpu=k.csv", "--aliases=a.csv", *flags)
        rows = (cell for cell in found.values() if cell["kind"] == "declared")
        return " ".join(cell["op"] for cell in rows if cell["state"] == "registered")

    return joined


def test_an_exact_name_wins_then_an_alias_then_a_loose_one(joined):
    assert joined("Conv CONV_1D Conv1d", "Conv1d", "Conv1d,Conv", "--names=loose") == "Conv1d"
    assert joined("Conv CONV_1D", "Conv1d", "Conv1d,Conv", "--names=loose") == "Conv"
    assert joined("Conv CONV_1D", "Conv1d", "", "--names=loose") == "CONV_1D"
    assert joined("Conv CONV_1D", "Conv1d") == ""


def test_a_loose_name_joins_only_if_one_op_fits(joined, caplog):
    assert joined("add add_", "ADD", "", "--names=loose") == ""
    assert joined("log_1p log1_p", "Log1p", "", "--names=loose") == ""
    assert "Log1p (near log1_p or log_1p)" in caplog.text


@pytest.mark.parametrize("aliases", ["L,L1\nL,L2", "L,L1 L2", 'L,"L1, L2"', "L,L1|L2"])
def test_an_alias_can_stand_for_several_ops(joined, aliases):
    assert joined("L1 L2 L3", "L", aliases) == "L1 L2"


def test_aliases_of_one_op_do_not_overlap(opcov):
    opcov.write("k.csv", "op,start,end\nConv1d,1,5\nConv2d,1,5\n")
    opcov.write("a.csv", "name,op\nConv1d,Conv\nConv2d,Conv\n")
    assert (
        opcov.ok(
            "lint",
            "--declared",
            opcov.write("o.txt", "Conv"),
            "--kernels=cpu=k.csv",
            "--aliases=a.csv",
        )
        == ""
    )


def test_a_loose_name_stays_in_its_domain(opcov):
    opcov.write("k.csv", "op,domain\nlstm,b\ngru,a\n")
    found = opcov.cells(
        "--declared", opcov.write("o.txt", "a:LSTM\na:GRU"), "--kernels=x=k.csv", "--names=loose"
    )
    assert (found["LSTM", "x"]["state"], found["GRU", "x"]["state"]) == ("missing", "registered")


def test_loose_holds_for_the_input_that_asks_for_it(opcov):
    tables = '{srcs = "a.csv", backend = "a", names = "loose"}, {srcs = "b.csv", backend = "b"}'
    opcov.write("opcov.toml", f'declared = [{{srcs = "o.txt"}}]\nkernels = [{tables}]')
    for name, text in {"o.txt": "LSTM", "a.csv": "op\nLstm", "b.csv": "op\nLstm"}.items():
        opcov.write(name, text)
    assert [opcov.cells()["LSTM", name]["state"] for name in "ab"] == ["registered", "unknown"]


def test_tests_cases_and_records_join_in_the_same_ways(opcov):
    opcov.write("ops.txt", "L1\nL2\nCONV_2D\nMAX_POOL\n")
    opcov.write("a.csv", "name,op\nL,L1 L2\n")
    opcov.write("t.txt", "//t:s__op__L\n")
    opcov.write("r.xml", junit(["pool", "test_L"], ["test_conv2d"]))
    opcov.write("pool.onnx", model("MaxPool"))
    flags = "--declared=ops.txt --aliases=a.csv --passing=cpu=t.txt --results=cpu=r.xml"
    flags += " --records=pool.onnx --names=loose --name-pattern=test_(?P<op>.+)"
    assert {
        op: (c["passed"], c["failed"]) for (op, _), c in opcov.cells(*flags.split()).items()
    } == {
        "CONV_2D": ("0", "1"),
        "L1": ("2", "0"),
        "L2": ("2", "0"),
        "MAX_POOL": ("1", "0"),
    }


@pytest.mark.parametrize(
    ("name", "near"),
    [
        ("lstm", "LSTM"),
        ("Sofmtax", "Softmax"),
        ("Softmx", "Softmax"),
        ("Conv1d", "Conv"),
        ("OP_ADD", "Add"),
        ("kTfLiteBuiltinSoftmax", "Softmax"),
        ("BiasAdd", ""),
        ("And", ""),
    ],
)
def test_the_near_name(name, near):
    assert NearNames(["Add", "Conv", "LSTM", "Softmax"]).nearest(name) == near


def test_a_manifest_gets_the_near_name(opcov):
    inputs = "--records", opcov.write("conv_small.onnx", model("Conv")), "--cases=c.csv"
    opcov.write("c.csv", "test,case\n//t:x,conv_smal\n")
    assert "Did you mean conv_small?" in opcov.error(
        "report", *inputs, "--passing=a=" + opcov.write("t.txt", "//t:x")
    )
