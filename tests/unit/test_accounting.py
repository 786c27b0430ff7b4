"""What was read, what landed in a cell, and what did not."""

import json

import pytest

from opcov.model.settings import LAYOUTS
from tests.unit.samples import junit, model


def accounts(opcov, *flags):
    """Returns each account's counts, by its input and unit."""
    found = {}
    for each in json.loads(opcov.ok("report", *flags, "--format=json"))["accounts"]:
        left = {leftover["problem"]: leftover["count"] for leftover in each["leftovers"]}
        assert each["read"] == each["landed"] + sum(left.values())
        found[each["input"], each["unit"]] = each["landed"], left
    return found


@pytest.fixture
def inputs(opcov):
    opcov.write("ops.csv", "op,private\nAdd,\nMul,\nSecret,true\n")
    opcov.write("k.csv", "op,domain\nAdd,\nAdd,\nMult,\nSecret,\nGelu,com.vendor\n")
    for name, ops in {"add": ["Add"], "both": ["Add", "Mul"], "idle": ["Mul"]}.items():
        opcov.write(f"m/{name}.onnx", model(*ops))
    opcov.write("r.xml", junit(["add", "both", "t__op__Mul", "t__op__Sub"], ["stray"]))
    opcov.write("t.txt", "//t:s__op__Add\n//t:smoke\n")
    opcov.write("w.csv", "op,reason\nMul,why\nMull,why\n")
    opcov.write("a.csv", "name,op\nPlus,Add\nTimes,Mule\n")
    return (
        "--declared=ops.csv --kernels=cpu=k.csv --records=m --results=cpu=r.xml "
        "--passing=cpu=t.txt --waivers=w.csv --aliases=a.csv"
    ).split()


def test_everything_that_is_read_is_accounted_for(opcov, inputs):
    uncounted = "are of ops that are private or filtered out"
    found = accounts(opcov, *inputs)
    assert found.pop(("m", "file")) == (3, {})
    assert {key: value for key, value in found.items() if key[1] != "file"} == {
        ("ops.csv", "declaration"): (2, {uncounted: 1}),
        ("k.csv", "registration"): (
            2,
            {
                "joined no declared op": 1,
                "are of domains in which nothing is declared": 1,
                uncounted: 1,
            },
        ),
        ("m", "record"): (2, {"are run by no test": 1}),
        ("t.txt", "test"): (1, {"joined no op": 1}),
        ("r.xml", "case"): (
            2,
            {
                "joined no declared op": 1,
                "joined no op": 1,
                "use several ops, and so test none in particular": 1,
            },
        ),
        ("w.csv", "waiver"): (1, {"match no declared op on any backend": 1}),
        ("a.csv", "alias"): (0, {"joined nothing": 1, "stand for an op that is not declared": 1}),
    }


def test_each_gets_its_near_name(opcov, inputs, caplog):
    opcov.ok("report", *inputs)
    for words in ("Mult (near Mul)", "Mull (near Mul)", "Mule (near Mul)", "stray (failed)"):
        assert words in caplog.text
    assert "Secret" not in caplog.text


def test_facts_keep_their_accounts(opcov, inputs):
    for number, flag in enumerate(inputs):
        opcov.ok("extract", flag, f"--output=facts/{number}.pb")
    assert accounts(opcov, "--facts=facts") == accounts(opcov, *inputs)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_says_what_is_left_over_and_nothing_if_nothing_is(opcov, inputs, layout):
    assert "1 of 5 registrations joined no declared op" in opcov.ok(
        "report", *inputs, "--layout", layout
    )
    opcov.write("k.csv", "op\nAdd\n")
    assert "About these figures" not in opcov.ok("report", *inputs[:2], "--layout", layout)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("report", 0),
        ("report --fail-on=all", 0),
        ("report --fail-on=leftover", 1),
        ("lint", 0),
        ("lint --fail-on=all", 0),
        ("lint --fail-on=all,leftover", 1),
    ],
)
def test_a_leftover_fails_only_on_request(opcov, command, code):
    opcov.write("r.xml", junit(["stray"]))
    ended = opcov(
        *command.split(), "--declared", opcov.write("o.txt", "Add\n"), "--results=cpu=r.xml"
    )
    assert ended.code == code
    assert not code or "r.xml: leftover: 1 of 1 cases joined no op" in ended.out + ended.err


def test_tests_with_no_op_are_no_leftovers_as_the_rows_or_in_a_named_suite(opcov, caplog):
    tests = "--passing=cpu=" + opcov.write("t.txt", "//t:e2e__resnet\n")
    assert accounts(opcov, tests)["t.txt", "test"] == (1, {})
    opcov.ok("report", tests, "--declared", opcov.write("o.txt", "Add\n"), "--suite=e2e")
    assert not caplog.text


def test_absence_is_evidence_only_from_a_complete_input(opcov):
    opcov.write("a.cc", "K(Add);\n")
    inputs = "--declared", opcov.write("o.txt", "Add\nMul\n"), "--macro=K(op)"
    inputs += "--kernels", "a=a.cc", "b=" + opcov.write("b.cc", "K(Add);\nK(Mul, fused);\n")
    found = opcov.cells(*inputs)
    assert [found["Mul", name]["state"] for name in "ab"] == ["missing", "unknown"]
    assert "unknown: not all of b.cc could be read" in opcov.ok("report", *inputs)
    assert opcov.cells(*inputs, "--partial")["Mul", "a"]["state"] == "unknown"

    opcov.ok("report", *inputs, "--output=r.json")
    check = "check", opcov.write("m.onnx", model("Mul")), "--report=r.json"
    assert [opcov(*check, "--backend", name).code for name in "ab"] == [1, 3]
