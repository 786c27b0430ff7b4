"""What a cell says besides its state: notes, composites, custom ops and the like."""

import json

import pytest

from opcov.proto.facts_pb2 import Facts

LINKING = """
from opcov.plugin import Facts, Family, Format, Op

def link(facts, data, settings):
    facts.registrations.add(op=Op(name=b"".join(data).decode()), backend="cpu")

FORMATS = [
    Format("part", ["kernels"], [".part"],
           lambda source, _: Facts(deferred=[{"linker": "glue", "data": source.data()}]))
]
FAMILY = Family(formats=FORMATS, linkers={"glue": link})
"""


@pytest.fixture
def inputs(opcov):
    def inputs(*registrations, **more):
        facts = Facts(registrations=[{"backend": "cpu", **each} for each in registrations], **more)
        opcov.write("ops.csv", "op,versions\nAdd,1 2\nMul,1 5\nNeg,1\nSub,1\n")
        return "--declared=ops.csv", "--facts", opcov.write_facts("f.pb", facts)

    return inputs


def test_a_note_is_on_the_cells_that_it_names(opcov, inputs, caplog):
    opcov.write("n.csv", "op,note,backend\nadd,2D only,\nMul,slow,gpu\nMull,x,\nNeg,x,npu\n")
    found = opcov.cells(*inputs({"op": {"name": "Add"}}), "--backend=gpu", "--notes=n.csv")
    assert {key: cell["notes"] for key, cell in found.items() if cell["notes"]} == {
        ("Add", "cpu"): "2D only",
        ("Add", "gpu"): "2D only",
        ("Mul", "gpu"): "slow",
    }
    assert "1 of 4 notes joined no declared op: Mull (near Mul)" in caplog.text
    assert "1 of 4 notes name a backend that the report does not have: npu" in caplog.text


def test_the_summary_also_gives_the_share_without_composites(opcov, inputs):
    add, mul = {"op": {"name": "Add"}}, {"op": {"name": "Mul"}}
    flags = inputs(add, add | {"composite": True}, mul | {"composite": True})
    assert [opcov.cells(*flags)[op, "cpu"]["notes"] for op in ("Add", "Mul")] == ["", "composite"]
    assert "| **50.0%** (2 of 4) | **25.0%** (1 of 4) | no tests |" in opcov.ok("report", *flags)


def test_a_custom_op_is_no_finding_and_no_leftover(opcov, inputs):
    flags = inputs({"op": {"name": "Mfcc"}, "custom": True})
    assert opcov.ok("lint", *flags, "--fail-on=all,leftover") == ""
    assert "1 custom op" in opcov.ok("report", *flags)


@pytest.mark.parametrize(("per_op", "notes"), [(False, "behind"), (True, "")])
def test_versions_can_belong_to_each_op(opcov, inputs, per_op, notes):
    add = {"op": {"name": "Add"}, "versions": {"start": 1, "end": 2}}
    flags = inputs(add, conventions=[{"versions_per_op": per_op}])
    assert opcov.cells(*flags)["Add", "cpu"]["notes"] == notes


def test_a_backend_keeps_its_traits(opcov, inputs):
    flags = inputs({"op": {"name": "Add"}}, traits=[{"backend": "CPU", "name": "a", "value": "1"}])
    assert json.loads(opcov.ok("report", *flags, "--format=json"))["backends"][0]["traits"] == {
        "a": "1"
    }


def test_a_family_can_join_what_several_files_say(opcov):
    opcov.write("glue.py", LINKING)
    parts = opcov.write("b.part", "dd"), opcov.write("a.part", "A")
    assert list(opcov.cells("--plugin=glue", "--kernels", *parts)) == [("Add", "cpu")]
