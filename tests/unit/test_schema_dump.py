"""Schema dumps."""

import json

import pytest


def dump(*declarations):
    return json.dumps({"declarations": declarations}, indent=1)


def test_declarations_keep_their_schemas(opcov):
    schemas = [{"since": 7, "deprecated": False}, {"since": 13, "deprecated": True}]
    text = dump(
        {"op": {"name": " Add "}, "schemas": schemas},
        {"op": {"domain": "own", "name": "Smile😀"}},
        {"op": {"name": "Hidden"}, "private": True},
    )
    opcov.write("s.json", "\ufeff" + text.replace("\n", "\r\n"))
    report = json.loads(opcov.ok("report", "--declared=s.json", "--domain=toy", "--format=json"))
    assert {
        (row["op"]["domain"], row["op"]["name"]): [
            (s["since"], s["deprecated"]) for s in row["schemas"]
        ]
        for row in report["rows"]
    } == {("toy", "Add"): [(7, False), (13, True)], ("own", "Smile😀"): []}
    assert report["rows"][0]["origins"][0]["file"] == "s.json"


def test_a_function_with_no_kernel_is_not_missing(opcov):
    opcov.write(
        "s.json",
        dump(
            {"op": {"name": "Abs"}, "schemas": [{"since": 1}]},
            {"op": {"name": "Gelu"}, "schemas": [{"since": 1, "function": True}]},
        ),
    )
    found = opcov.cells("--declared=s.json", "--kernels", opcov.write("k.csv", "op,backend\nX,cpu"))
    assert [found[op, "cpu"]["state"] for op in ("Abs", "Gelu")] == ["missing", "unknown"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", ":1: this is not valid JSON"),
        ('{\n"declarations": [\n{"op"', ":3: this is not valid JSON"),
        ("[]", ":1: this is not a JSON object"),
        ("{}", ": found no declarations in this file"),
        ('{"ops": []}', 'no field named "ops"'),
        (dump({"op": {"name": "A"}}, {}), ": declaration 2 has no readable op name"),
        (dump({"op": {"name": "A\0"}}), ": declaration 1 has no readable op name"),
        (dump({"op": {"name": "A"}, "schemas": [{"since": -1}]}), "since"),
    ],
)
def test_errors(opcov, content, message):
    error = opcov.error("report", "--declared", opcov.write("s.json", content))
    assert error.startswith("s.json:")
    assert message in error
