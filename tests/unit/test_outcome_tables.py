"""Tables of outcomes: any CSV with a mapping of its columns, and llama.cpp's with none."""

import json

import pytest

from tests.unit.samples import model

HEADER = "backend_name,op_name,op_params,test_mode,supported,error_message,backend_reg_name\n"


def probe(op, type_, supported, backend="MTL", mode="support"):
    return f'{backend}0,{op},"type={type_},pool_type=avg,ne=[1,2]",{mode},{supported},,{backend}\n'


PROBES = HEADER + "".join(
    [
        probe("ABS", "f32", 1),
        probe("ABS", "f32", 1),
        probe("ABS", "f16", 0),
        probe("ADD", "f32", 1),
        probe("ADD", "f16", 0, mode="test"),
        probe("NEG", "q4_0", 0),
        probe("CONTEXT_ERROR", "f32", 0),
    ]
)


def brief(cells):
    return {key: (c["state"], c["passed"], c["failed"], c["notes"]) for key, c in cells.items()}


@pytest.mark.parametrize(
    "text", [PROBES, "\ufeffggml_init: loading\r\n\r\n" + PROBES.replace("\n", "\r\n\r\n") + HEADER]
)
def test_probes(opcov, text):
    opcov.write("ops/Metal.csv", text)
    opcov.write("ops/CPU.csv", HEADER + probe("ABS", "f32", 1, "CPU").removesuffix("CPU\n"))
    assert brief(opcov.cells("--results=ops")) == {
        ("ABS", "CPU0"): ("claimed", "1", "0", ""),
        ("ADD", "CPU0"): ("unknown", "0", "0", ""),
        ("NEG", "CPU0"): ("unknown", "0", "0", ""),
        ("ABS", "MTL"): ("partial", "2", "1", ""),
        ("ADD", "MTL"): ("claimed", "1", "0", ""),
        ("NEG", "MTL"): ("failing", "0", "1", ""),
    }
    found = json.loads(opcov.ok("report", "--results=ops", "--format=json"))
    (account,) = (each for each in found["accounts"] if each["unit"] == "case")
    assert (account["read"], account["landed"]) == (8, 6)


def test_a_report_keeps_a_few_failing_probes_by_name(opcov):
    rows = (probe("ABS", f"q{n}_0", 0) for n in range(50))
    opcov.write("a.csv", HEADER + "".join(rows))
    (cell,) = json.loads(opcov.ok("report", "--results=a.csv", "--format=json"))["rows"][0]["cells"]
    assert (cell["failed"], len(cell["by_type"]), len(cell["tests"][0]["cases"])) == (50, 50, 2)


def test_any_table_with_a_mapping(opcov):
    opcov.write(
        "t.csv",
        "Nightly\nKernel;Device;Verdict;DType;Why;Seconds\n"
        "Add;npu;GOOD;f32;;1\nAdd;npu;bad;f16;overflow;1\nMul;npu;skip;f16;too slow;0\n",
    )
    columns = "op=Kernel backend=Device outcome=Verdict types=DType reason=Why".split()
    flags = [f"--column={each}" for each in columns] + [
        "--outcome=good=passed",
        "--outcome=bad=failed",
    ]
    assert brief(opcov.cells("--results=t.csv", *flags)) == {
        ("Add", "npu"): ("partial", "1", "1", ""),
        ("Mul", "npu"): ("unknown", "0", "0", "skipped 1"),
    }
    page = opcov.ok("report", "--results=t.csv", *flags)
    assert "| Add | overflow |" in page and "claims" not in page
    assert "claims of support" in opcov.ok("report", "--results=t.csv", *flags, "--claims")


def test_a_row_with_no_op_joins_its_record(opcov):
    opcov.write("m/test_abs/model.onnx", model("Abs"))
    opcov.write("t.csv", "test,status\ntest_abs,FAIL\n")
    assert opcov.cells("--records=m", "--results=x=t.csv")["Abs", "x"]["state"] == "failing"


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("op,outcome,backend\nAdd,meh,x\n", [], "t.csv:2: the outcome 'meh' is not known"),
        ("op,outcome\nAdd,pass\n", [], "t.csv:2: the row names no backend"),
        ("op,outcome,opset\nAdd,pass,new\n", [], "t.csv:2: the opset is 'new'"),
        ("op,verdict\nAdd,pass\n", [], "--column outcome=HEADING"),
        ("kernel,outcome\nAdd,pass\n", ["--column=op=kernal"], "Did you mean kernel?"),
        ("op,outcome\nAdd,pass\n", ["--column=device=op"], "has no column 'device'"),
        ("op,outcome\n", [], "the table has no rows"),
        (HEADER + probe("ABS", "f32", "maybe"), [], "t.csv:2: `supported` is 'maybe'"),
        (PROBES + 'MTL0,ABS,"type=f3', [], "t.csv:9: this is not valid CSV"),
        (PROBES + "MTL0,ABS", [], "t.csv:9: `test_mode` is empty"),
        (HEADER + probe("ABS", "f32", 1, mode="perf"), [], "no row is a probe of support"),
        (PROBES.encode() + b"\xff\n", [], "t.csv:9: this is not UTF-8 text"),
    ],
)
def test_bad_tables(opcov, text, flags, message):
    assert message in opcov.error("report", "--results", opcov.write("t.csv", text), *flags)


def test_an_opset_as_a_data_frame_saves_it(opcov):
    opcov.write("t.csv", "op,outcome,opset\nAdd,pass,13.0\nAdd,fail,14.0\nAdd,fail,15.0\n")
    assert opcov.cells("--results=x=t.csv")["Add", "x"]["notes"] == "fails from opset 14"
