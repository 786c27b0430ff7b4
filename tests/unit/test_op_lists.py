"""Op lists, as text and as CSV."""

import json

import pytest


def rows(opcov, name, content, *flags):
    report = opcov.ok("report", "--declared", opcov.write(name, content), *flags, "--format=json")
    return {row["op"]["name"]: row for row in json.loads(report)["rows"]}


def test_text_has_one_name_a_line(opcov):
    text = "\ufeff# Ops\r\n Add  # slow\r\n\r\ncom.microsoft:Gelu\r\naten::mul"
    found = rows(opcov, "ops.txt", text, "--domain=toy")
    assert {
        name: (row["op"]["domain"], row["origins"][0]["line"]) for name, row in found.items()
    } == {"Add": ("toy", 2), "Gelu": ("com.microsoft", 4), "aten::mul": ("toy", 5)}


def test_a_table_gives_domains_and_versions(opcov):
    text = 'op,domain,versions\nAdd,,"13, 7; 7.0"\nGelu,com.microsoft,1\n'
    found = rows(opcov, "ops.csv", text, "--domain=toy")
    assert {
        name: (row["op"]["domain"], [schema["since"] for schema in row["schemas"]])
        for name, row in found.items()
    } == {"Add": ("toy", [7, 13]), "Gelu": ("com.microsoft", [1])}


@pytest.mark.parametrize(("yes", "no"), [("TRUE", "False"), ("yes", "no"), ("1", "0"), ("x", "")])
def test_a_table_marks_private_schemaless_and_function_ops(opcov, yes, no):
    opcov.write(
        "ops.csv",
        "op,private,schemaless,function\n"
        f"A,{no},{no},{no}\nP,{yes},{no},{no}\nS,{no},{yes},{no}\nF,{no},{no},{yes}\n",
    )
    opcov.write("k.csv", "op,backend\nS,cpu\n")
    found = opcov.cells("--declared=ops.csv", "--kernels=k.csv")
    assert {op: (cell["kind"], cell["state"]) for (op, _), cell in found.items()} == {
        "A": ("declared", "missing"),
        "F": ("declared", "unknown"),
        "S": ("schemaless", "registered"),
    }


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("ops.txt", "Add\nAll ops\n", ":2: 'All ops' is not one op name"),
        ("ops.txt", "Add,Abs\n", ":1: 'Add,Abs' is not one op name"),
        ("ops.txt", "Add\0\n", r":1: 'Add\x00' is not one op name"),
        ("ops.txt", "# None\n", ": found no declarations in this file"),
        ("ops.csv", "op\n", ": found no declarations in this file"),
        ("ops.csv", "op,versions\nAdd,1-7\n", ":2: '1-7' is not a version number"),
        ("ops.csv", "op,private\nAdd,maybe\n", ":2: `private` is 'maybe'\n  Write true or false."),
    ],
)
def test_errors(opcov, name, content, message):
    assert name + message in opcov.error("report", "--declared", opcov.write(name, content))


def test_declarations_alone_give_a_row_for_each_op(opcov):
    found = opcov.cells("--declared", opcov.write("ops.txt", "Add\nExp\n"))
    assert {key: row["kind"] for key, row in found.items()} == {
        ("Add", ""): "declared",
        ("Exp", ""): "declared",
    }
