"""States, versions, types, domains and percentages, from declarations and registrations."""

import json

import pytest

from opcov.model.shares import percent
from tests.unit.samples import kernels, model


def cells(opcov, declared, *entries, flags=()):
    ops = opcov.write("ops.csv", declared)
    return opcov.cells(
        "--declared", ops, "--kernels", opcov.write("k.cc", kernels(*entries)), *flags
    )


def totals(opcov, *arguments):
    return json.loads(opcov.ok("report", *arguments, "--format=json"))["backends"]


@pytest.mark.parametrize(
    ("schemas", "entries", "versions", "notes"),
    [
        ("1 11 22", ["1, 10, Conv", "11, Conv"], "1-21", "behind"),
        ("1 11 22", ["1, 10, Conv", "11, 21, Conv", "22, Conv"], "1+", ""),
        # A closed range covers each schema that starts inside it, to that schema's end.
        ("1 11 22", ["11, 12, Conv"], "11-21", "behind"),
        ("4 7 8", ["4, 6, Conv", "8, Conv"], "4-6, 8+", ""),
        ("", ["1, 10, Conv", "11, Conv"], "1+", ""),
        ("", ["1, 10, Conv"], "1-10", ""),
    ],
)
def test_versions(opcov, schemas, entries, versions, notes):
    cell = cells(opcov, f"op,versions\nConv,{schemas}\n", *entries)["Conv", "cpu"]
    assert (cell["state"], cell["versions"], cell["notes"]) == ("registered", versions, notes)


def test_an_open_kernel_that_starts_at_no_schema_covers_nothing(opcov):
    assert (
        cells(opcov, "op,versions\nConv,11 13\n", "12, Conv")["Conv", "cpu"]["state"] == "missing"
    )


@pytest.mark.parametrize(("open_end", "versions"), [("this-schema", "6-12"), ("all-later", "6+")])
def test_a_table_says_what_its_open_end_means(opcov, open_end, versions):
    inputs = ["--declared", opcov.write("ops.csv", "op,versions\nAbs,1 6 13\n")]
    inputs += ["--kernels", "cpu=" + opcov.write("k.csv", "op,start\nAbs,6\n")]
    assert opcov.cells(*inputs, "--open-end", open_end)["Abs", "cpu"]["versions"] == versions
    assert "k.csv:2: Abs is registered from 6 with no end" in opcov.error("report", *inputs)


def test_one_opset(opcov):
    declared = "op,versions\nConv,1 11 22\nGelu,20\nRelu,1 14\n"
    entries = "1, 10, double, Conv", "11, float, Conv", "14, Relu"
    found = cells(opcov, declared, *entries, flags=["--opset=13"])
    assert {op: (cell["state"], cell["types"]) for (op, _), cell in found.items()} == {
        "Conv": ("registered", "float"),
        "Relu": ("missing", ""),
    }
    message = opcov.error("report", "--declared=ops.csv", "--opset=23")
    assert "the declarations stop at opset 22" in message


def test_combinations_stay_whole_and_spellings_are_one(opcov):
    opcov.write("dump.csv", "op,start,end,types\nPow,1,2147483647,tensor(float16)\n")
    entries = "1, MLFloat16, Pow", "1, int64_t, float, Pow", "1, float, int64_t, Pow"
    cell = cells(opcov, "op\nPow\n", *entries, flags=["--kernels=cpu=dump.csv"])["Pow", "cpu"]
    assert cell["types"] == "MLFloat16; (float, int64_t); (int64_t, float)"


def test_no_kernel_needed(opcov):
    declared = "op,function\nAdd,\nConstant,\nGelu,yes\nMul,\n"
    found = cells(opcov, declared, "1, Add", flags=["--builtin=cpu=Constant", "--backend=npu"])
    assert {op: (c["state"], c["notes"]) for (op, b), c in found.items() if b == "cpu"} == {
        "Add": ("registered", ""),
        "Constant": ("registered", "built in"),
        "Gelu": ("unknown", "function"),
        "Mul": ("missing", ""),
    }
    assert {c["state"] for (_, backend), c in found.items() if backend == "npu"} == {"unknown"}


def test_built_in_ops_alone_do_not_make_the_rest_missing(opcov):
    ops = opcov.write("ops.txt", "Add\nConstant\n")
    assert opcov.cells("--declared", ops, "--builtin=a=Constant")["Add", "a"]["state"] == "unknown"


def test_an_unsettled_condition_counts_and_is_noted(opcov):
    head, entry, tail = kernels("1, Add").splitlines(keepends=True)
    opcov.write("k.cc", f"{head}#ifndef SMALL\n{entry}#endif\n{tail}")
    inputs = "--kernels=k.cc", "--declared", opcov.write("ops.txt", "Add\n")
    assert opcov.cells(*inputs)["Add", "cpu"]["notes"] == "if !defined(SMALL)"
    assert opcov.cells(*inputs, "--define=SMALL")["Add", "cpu"]["state"] == "missing"


def rows(opcov, *arguments):
    lines = opcov.ok("report", *arguments, "--format=csv").splitlines()[1:]
    return [line.split(",")[:4] for line in lines]


def test_a_name_with_no_domain_joins_the_declared_op(opcov):
    opcov.write("ops.csv", "op,domain\nGelu,com.microsoft\nGelu,ai.onnx\nScaler,ai.onnx.ml\n")
    opcov.write("k.csv", "op\nGelu\nScaler\nMine\n")
    assert rows(opcov, "--declared=ops.csv", "--kernels=cpu=k.csv") == [
        ["ai.onnx", "Gelu", "cpu", "registered"],
        ["", "Mine", "cpu", "registered"],
        ["ai.onnx.ml", "Scaler", "cpu", "registered"],
        ["com.microsoft", "Gelu", "cpu", "missing"],
    ]


def test_a_name_of_several_other_domains_is_an_error(opcov):
    opcov.write("ops.csv", "op,domain\nGelu,com.a\nGelu,com.b\n")
    opcov.write("k.csv", "op\nGelu\n")
    message = opcov.error("report", "--declared=ops.csv", "--kernels=cpu=k.csv")
    assert message.startswith("k.csv:2: Gelu has no domain here")
    assert "com.a, com.b" in message


def test_a_plain_list_does_not_take_a_vendors_op_for_its_own(opcov):
    opcov.write("k.cc", kernels("1, Add", "kMSDomain:1, Gelu"))
    assert rows(opcov, "--declared", opcov.write("ops.txt", "Add\nGelu\n"), "--kernels=k.cc") == [
        ["ai.onnx", "Add", "cpu", "registered"],
        ["ai.onnx", "Gelu", "cpu", "missing"],
        ["com.microsoft", "Gelu", "cpu", "registered"],
    ]


def test_percentages_leave_out_the_waived_the_undeclared_and_the_behind(opcov):
    opcov.write("ops.csv", "op,versions\nAdd,1\nConv,1 11\nIf,1\nLoop,1\nMul,1\n")
    opcov.write("k.cc", kernels("1, Add", "1, Conv", "1, If", "1, Mine"))
    opcov.write("w.csv", "op,reason,backend\n[IL]*,no control flow,CPU\nAdd,not here,gpu\n")
    opcov.write("pass.txt", "//t:t__op__Add\n//t:t__op__If\n//t:t__op__Mine\n")
    [cpu] = totals(
        opcov, "--declared=ops.csv", "--kernels=k.cc", "--waivers=w.csv", "--passing=cpu=pass.txt"
    )
    assert (cpu["counted"], cpu["registered"], cpu["passing"]) == (3, 1, 1)


def test_with_no_declarations_every_named_op_counts(opcov):
    opcov.write("k.csv", "op,backend\nAdd,a\nMul,a\nMul,B\nNeg,b\n")
    found = totals(opcov, "--kernels=k.csv")
    assert [(b["name"], b["registered"], b["counted"]) for b in found] == [("a", 2, 3), ("b", 2, 3)]


def test_records_with_no_backend_make_one_column(opcov):
    opcov.write("m/a.onnx", model("Add", "Relu"))
    found = opcov.cells("--declared", opcov.write("ops.txt", "Add\nMul\n"), "--records=m")
    assert {key: (cell["state"], cell["kind"]) for key, cell in found.items()} == {
        ("Add", "records"): ("recorded", "declared"),
        ("Mul", "records"): ("missing", "declared"),
        ("Relu", "records"): ("recorded", "undeclared"),
    }


@pytest.mark.parametrize(
    ("part", "whole", "text"),
    [(0, 7, "0.0%"), (7, 7, "100.0%"), (2, 3, "66.7%"), (1, 9999, "0.1%"), (9998, 9999, "99.9%")],
)
def test_a_share_never_rounds_to_none_or_all(part, whole, text):
    assert percent(part, whole) == text


def test_an_empty_report_is_an_error(opcov):
    assert "would be empty" in opcov.error("report", "--passing", opcov.write("t.txt", ""))


@pytest.mark.parametrize(
    ("flag", "name", "text"),
    [
        ("--declared=", "ops.txt", "Gelu\ncom.microsoft:Gelu\n"),
        ("--declared=", "ops.csv", "op,domain\nGelu,\nGelu,com.microsoft\n"),
        ("--kernels=x=", "k.csv", "op,domain\nGelu,\nGelu,com.microsoft\n"),
    ],
)
def test_a_bare_name_beside_a_qualified_one_is_its_own_op(opcov, flag, name, text):
    found = rows(opcov, flag + opcov.write(name, text), "--backend=x")
    assert [row[0] for row in found] == ["ai.onnx", "com.microsoft"]


def test_an_argument_that_is_not_utf8(opcov):
    ops = opcov.write("ops.txt", "Add")
    assert "is not UTF-8" in opcov.error("report", "--declared", ops, "--title=\udcff")


def test_a_flag_takes_what_a_shell_glob_gives(opcov):
    models = [opcov.write(f"{op}.onnx", model(op)) for op in ("Add", "Mul")]
    assert [op for op, _ in opcov.cells("--records", *models)] == ["Add", "Mul"]
