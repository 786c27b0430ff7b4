"""What a case keeps: its subject, its reason, its opset and its element types."""

import json

import hypothesis
import pytest
from hypothesis import strategies as st

from opcov.model.reasons import MAX_REASON, cleaned
from tests.unit import onnx_models as onnx
from tests.unit.samples import junit, model, rule


def test_a_model_is_a_test_of_its_one_top_level_op(opcov):
    loop = onnx.node("Loop", body=onnx.graph(onnx.node("Add")))
    opcov.write("m/test_loop/model.onnx", onnx.model(onnx.node("Constant"), loop))
    opcov.write("m/test_range_expanded/model.onnx", onnx.model(onnx.node("Add"), loop))
    opcov.write("r.xml", junit(["test_range_expanded"], ["test_loop"]))
    found = opcov.cells("--records=m", "--results=x=r.xml")
    assert found["Loop", "x"]["state"] == "failing"
    assert (found["Add", "x"]["state"], found["Add", "x"]["notes"]) == ("passing", "indirect")


def notes(opcov, passing, failing, *flags):
    opcov.write(
        "r.xml", junit([f"t__op__Add{n}" for n in passing], [f"t__op__Add{n}" for n in failing])
    )
    return opcov.cells("--results=x=r.xml", *flags)["Add", "x"]["notes"]


@pytest.mark.parametrize(
    ("passing", "failing", "expected"),
    [
        (["[f32]", "[i8]"], ["[half]", "[f16]"], "fails for float16 only"),
        # One case shows no cause.
        (["[f32]", "[i8]"], ["[half]"], ""),
        (["[f32]"], ["[f16-a]", "[bf16-a]"], "fails for bfloat16 and float16 only"),
        # int64 fails only beside float16.
        (["[f32]"], ["[f16]", "[f16-i64]"], "fails for float16 only"),
        (["[f32]", "[f16-a]"], ["[f16-b]", "[f16-c]"], ""),
        (["[f32]"], ["[f16]", "[other]"], ""),
        (["[other]"], ["[f16-a]", "[f16-b]"], ""),
        (["__opset__13", "__opset__21"], ["__opset__22", "__opset__23"], "fails from opset 22"),
        (["__opset__13"], ["__opset__1", "__opset__6"], "fails up to opset 6"),
        (["__opset__13", "__opset__23"], ["__opset__21", "__opset__22"], ""),
        (["__opset__13", "[a]"], ["__opset__21", "__opset__22"], ""),
    ],
)
def test_a_cell_says_what_tells_its_failures_from_its_passes(opcov, passing, failing, expected):
    assert notes(opcov, passing, failing) == expected


def test_a_record_gives_a_case_its_opset(opcov):
    for name, opset in (("old", 13), ("new", 22)):
        opcov.write(f"m/{name}.onnx", model("Conv", opset=opset))
    opcov.write("r.xml", junit(["old"], ["new"]))
    found = json.loads(opcov.ok("report", "--records=m", "--results=x=r.xml", "--format=json"))
    (cell,) = found["rows"][0]["cells"]
    assert cell["by_opset"] == {"13": {"passed": 1, "failed": 0}, "22": {"passed": 0, "failed": 1}}
    assert [case["opset"] for run in cell["tests"] for case in run["cases"]] == [22]


def test_a_case_of_another_schema_does_not_count_at_a_chosen_opset(opcov):
    opcov.write("ops.csv", "op,versions\nAdd,7 14\n")
    opcov.write("r.xml", junit(["t__op__Add__opset__13"], ["t__op__Add__opset__14"]))
    for opset, state in ((8, "passing"), (14, "failing")):
        found = opcov.cells("--declared=ops.csv", "--results=x=r.xml", f"--opset={opset}")
        assert found["Add", "x"]["state"] == state


@pytest.mark.parametrize(
    ("files", "flags"),
    [
        ({"f.txt": "test_abs  # no kernel\n"}, ["--failing=x=f.txt"]),
        ({"f.txt": "//t:s__op__Abs # no kernel\n"}, ["--failing=x=f.txt"]),
        ({"f.jsonl": rule("//t:s__op__Abs", tags=["reason=no kernel"])}, ["--failing=x=f.jsonl"]),
        (
            {"f.txt": "//t:s\n", "c.csv": "test,case,reason\n//t:s,test_abs,no kernel\n"},
            ["--failing=x=f.txt", "--cases=c.csv"],
        ),
        (
            {"r.xml": junit(failed=["test_abs"]), "f.txt": "test_abs # no kernel\n"},
            ["--failing=x=f.txt", "--results=x=r.xml"],
        ),
    ],
)
def test_the_reason_of_an_expected_failure_is_shown(opcov, files, flags):
    opcov.write("m/test_abs/model.onnx", model("Abs"))
    for name, text in files.items():
        opcov.write(name, text)
    assert "| Abs | no kernel |" in opcov.ok("report", "--records=m", *flags)


def test_a_message_and_a_listed_reason_are_both_kept_and_stay_text(opcov):
    xml = junit(failed=["t__op__Abs"]).replace("<failure", '<failure message="&lt;b&gt;a | b"')
    opcov.write("f.txt", "t__op__Abs # *known*\n")
    page = opcov.ok("report", "--results=x=" + opcov.write("r.xml", xml), "--failing=x=f.txt")
    assert r"Listed as: \*known\*" in page
    assert "<b>" not in page and r"a \| b" in page


def test_each_distinct_reason_is_kept_once(opcov):
    xml = junit(failed=[f"t{n}__op__Abs" for n in range(50)])
    for n in range(50):
        xml = xml.replace("<failure/>", f'<failure message="no /tmp/run{n}/abs.so"/>', 1)
    found = json.loads(
        opcov.ok("report", "--results=x=" + opcov.write("r.xml", xml), "--format=json")
    )
    assert found["reasons"] == ["no abs.so"]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("/home/ana/src/abs.cc:12 failed", "abs.cc:12 failed"),
        ("no file '/Users/Ana Lee/my models/a.onnx'.", "no file 'a.onnx'."),
        (r"at C:\Users\Ana Lee\src\abs.cc(12)", "at abs.cc(12)"),
        (r"in C:\Users\ana lee\a.py or /home/ana.lee", "in a.py or ~"),
        ("cc -o/home/ana/a.o", "cc -oa.o"),
        ("Add node. Name:'/encoder/layer.0/Add_1'", None),
        ("cannot write to /home/ana", "cannot write to ~"),
        ("see file:///tmp/x1/test.log, or ~/logs/a.log", "see test.log, or a.log"),
        ("gcc -I/home/ana/include ../../home/ana/a.c", "gcc -I… a.c"),
        ("<Session at 0x7f3a2b1c0d90>", "<Session at 0x…>"),
        ("\x1b[31mred\x1b[0m\n\n  twice", "red twice"),
        ("3 / 4 of src/a.cc, input/output, https://example.com/a/b //t/a:b", None),
    ],
)
def test_a_reason_holds_nothing_of_the_machine(message, expected):
    assert cleaned(message) == (expected or message)


@hypothesis.given(st.text("/\\ 'a.A~:", max_size=40), st.integers(1, 10**4))
@hypothesis.settings(max_examples=50)
def test_a_reason_is_one_short_line(piece, times):
    assert len(text := cleaned(f"{piece}\n" * times)) <= MAX_REASON
    assert "\n" not in text
