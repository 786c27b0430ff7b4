"""What a report, the gates and `check` make of a table of probes."""

import json
import pathlib

import pytest

from tests.unit.onnx_models import model, node

TYPES = ["tensor(float)", "tensor(double)", "tensor(int8)", "tensor(string)"]
SCHEMA = {
    "inputs": [{"name": "x", "type": "T"}],
    "outputs": [{"name": "y", "type": "T"}],
    "type_constraints": [{"constraint": "T", "types": TYPES}],
}
DUMP = {
    "declarations": [
        {"op": {"domain": "ai.onnx", "name": "Abs"}, "schemas": [{"since": 13, **SCHEMA}]}
    ]
}
# The kernel claims float and double.
KERNELS = "op,start,types\nAbs,13,float\nAbs,13,double\n"
PLAIN = {"float": "passed", "double": "passed", "int8": "refused", "string": "refused"}
HOST = "op,opset,types,outcome,attributes\nPad,13,T=float,passed,mode=wrap\n"
REASONS = {"failed": "wrong answer: wrong values", "refused": "at load: no thanks"}


def report(opcov, name="r.json", *, kernels=True, **outcomes):
    rows = [
        f"Abs-13 T={type_},cpu,ai.onnx,Abs,13,T={type_},{ended},{REASONS.get(ended, '')},\n"
        for type_, ended in (PLAIN | outcomes).items()
    ]
    header = "name,backend,domain,op,opset,types,outcome,reason,attributes\n"
    opcov.ok(
        "report",
        "--declared=" + opcov.write("schemas.json", json.dumps(DUMP)),
        *(["--kernels=cpu=" + opcov.write("k.csv", KERNELS)] if kernels else []),
        "--results=" + opcov.write("p.csv", header + "".join(rows)),
        f"--output={name}",
    )
    return json.loads(pathlib.Path(name).read_bytes())


@pytest.mark.parametrize(
    ("outcomes", "state", "verified", "findings", "listed"),
    [
        ({}, "PASSING", 2, [], []),
        ({"double": "refused"}, "PARTIAL", 1, ["refused"], ["Registered but refused"]),
        ({"double": "unjudged"}, "PASSING", 1, [], []),
        ({"int8": "passed"}, "PASSING", 3, [], ["Runs with no kernel"]),
        ({"int8": "failed"}, "PARTIAL", 2, ["wrong-answer"], ["Wrong answer"]),
    ],
)
def test_a_refusal_fails_only_what_is_claimed(opcov, outcomes, state, verified, findings, listed):
    made = report(opcov, **outcomes)
    assert made["rows"][0]["cells"][0]["state"] == state
    assert made["backends"][0]["verified"] == {"verified": verified, "combinations": 4}
    assert made["backends"][0]["verified_by_type"]["float"] == {"verified": 1, "combinations": 1}
    assert [each["kind"] for each in made["findings"]] == findings
    page = opcov.ok("render", "r.json")
    headings = "Wrong answer", "Registered but refused", "Runs with no kernel"
    assert [each for each in headings if f"<summary>{each}" in page] == listed


def test_a_backend_that_refuses_every_type_lacks_the_op(opcov):
    made = report(opcov, kernels=False, float="refused", double="refused")
    assert made["rows"][0]["cells"][0]["state"] == "MISSING"


def test_the_ratchet_guards_each_combination(opcov):
    report(opcov)
    opcov.ok("ratchet", "r.json", "--baseline=base.json", "--update")
    opcov.ok("ratchet", "r.json", "--baseline=base.json")
    # As many pass as before.
    report(opcov, double="refused", int8="passed")
    ended = opcov("ratchet", "r.json", "--baseline=base.json")
    assert ended.code == 1 and "T=double at opset 13, now refused" in ended.out
    assert opcov("minimum", "r.json", "--verified=cpu=50").code == 0
    assert opcov("minimum", "r.json", "--verified=cpu=51").code == 1


@pytest.mark.parametrize("kernels", [True, False])
@pytest.mark.parametrize(
    ("type_", "outcome", "verdict"),
    [
        ("double", "passed", "will run"),
        ("double", "refused", "will not run"),
        ("double", "failed", "cannot tell"),
        ("int8", "passed", "will run"),
        ("int8", "refused", "will not run"),
    ],
)
def test_check_goes_by_what_was_observed(opcov, kernels, type_, outcome, verdict):
    report(opcov, kernels=kernels, **{type_: outcome})
    path = opcov.write("m.onnx", model(node("Abs"), inputs=f"x:{type_}", domains=()))
    [found] = json.loads(opcov("check", path, "--report=r.json", "--format=json").out)
    assert found["verdict"] == verdict


@pytest.mark.parametrize(
    ("results", "mode"),
    [
        ("op,opset,types,outcome,reason\nPad,13,T=float,failed,wrong answer", b"edge"),
        ("op,outcome\nPad,failed", b"edge"),
        ("op,outcome\nPad,passed", b"wrap"),
    ],
)
def test_a_fallback_does_not_save_a_node_that_a_doubtful_kernel_takes(opcov, results, mode):
    opcov.ok(
        "report",
        "--declared=" + opcov.write("schemas.json", json.dumps(DUMP).replace("Abs", "Pad")),
        "--kernels=" + opcov.write("k.csv", "backend,op,start\ngpu,Pad,13\nhost,Pad,13\n"),
        "--results=gpu=" + opcov.write("gpu.csv", results),
        "--results=host=" + opcov.write("host.csv", HOST),
        "--output=r.json",
    )
    path = opcov.write("m.onnx", model(node("Pad", mode={"s": mode}), domains=()))
    asked = "check", path, "--report=r.json"
    assert opcov(*asked, "--backend=host").code == 0
    assert opcov(*asked, "--backend=gpu", "--fallback=host").code == 3
