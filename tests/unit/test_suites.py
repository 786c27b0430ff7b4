"""How tests are tied to ops, cases and rows."""

import json

import pytest

from tests.unit.samples import kernels, model, rule


def states(found):
    return {key: cell["state"] for key, cell in found.items()}


def score(cell):
    return cell["state"], int(cell["passed"]), int(cell["failed"])


@pytest.mark.parametrize(
    ("name", "flags", "suite", "row", "backend"),
    [
        ("e2e__conv_test__target_backends__iree_vmla", [], "e2e", "conv_test", "iree_vmla"),
        ("nets_failing__model__Xception__backend__vk", [], "nets", "Xception", "vk"),
        ("layers__vmla__layer__Add", ["--backend=vmla"], "layers", "Add", "vmla"),
        ("layers__vmla__keras__layer__Add", ["--backend=vmla"], "layers", "keras", "vmla"),
        ("s__main__model__A__backend__x", ["--row-key=s=model"], "s", "A", "x"),
        ("s__op__Add__backend__x", [], "", "Add", "x"),
        ("gpu_Add_test", [r"--name-pattern=(?P<backend>.*)_(?P<op>.*)_test"], "", "Add", "gpu"),
    ],
)
def test_names(opcov, name, flags, suite, row, backend):
    found = opcov.cells("--passing", opcov.write("p.txt", f"//t:{name}\n"), *flags)
    assert {key: cell["suite"] for key, cell in found.items()} == {(row, backend): suite}


def test_tags_carry_the_same_keys(opcov):
    opcov.write("ops.csv", "op,domain\nScaler,ai.onnx.ml\nScaler,ai.onnx\n")
    tags = ["op=scaler", "domain=ai.onnx.ml", "backend=a,b", "manual"]
    opcov.write("p.jsonl", rule("//t:anything", tags=tags))
    lines = opcov.ok("report", "--declared=ops.csv", "--passing=p.jsonl", "--format=csv").split()
    passing = [line.split(",")[:3] for line in lines if ",passing," in line]
    assert passing == [["ai.onnx.ml", "Scaler", "a"], ["ai.onnx.ml", "Scaler", "b"]]


def test_a_name_with_no_backend_is_an_error(opcov):
    opcov.write("p.jsonl", rule("//t:layers__vmla__layer__Add"))
    message = opcov.error("report", "--passing=p.jsonl")
    assert message.startswith("t/BUILD:7: the test //t:layers__vmla__layer__Add names no backend")
    assert "target_backends__NAME" in message


@pytest.mark.parametrize("label", ["//t:s__op__Add", "//t:s__op__Add__backend__x"])
def test_a_target_in_both_suites_is_an_error(opcov, label):
    opcov.write("p.txt", label)
    opcov.write("f.txt", "@@" + label)
    message = opcov.error("report", "--passing=x=p.txt", "--failing=x=f.txt")
    assert f"{label} is in both a passing and a failing suite" in message


def test_one_target_can_pass_on_one_backend_and_fail_on_another(opcov):
    opcov.write("t.txt", "//t:s__op__Add")
    found = opcov.cells("--passing=a=t.txt", "--failing=b=t.txt")
    assert states(found) == {("Add", "a"): "passing", ("Add", "b"): "failing"}


def test_the_first_state_that_fits_applies(opcov):
    opcov.write("ops.csv", "op,function\nA,\nB,\nC,\nD,\nE,yes\nF,\nG,\n")
    opcov.write("k.cc", kernels("1, B", "1, D", "1, F"))
    opcov.write("p.txt", "//t:s__op__A\n//t:s__op__B\n//t:s__op__G")
    opcov.write("f.txt", "".join(f"//t:s_failing__op__{op}\n" for op in "BCDE"))
    opcov.write("w.csv", "op,reason\nG,because\n")
    inputs = "--declared=ops.csv --kernels=k.cc --passing=cpu=p.txt --failing=cpu=f.txt".split()
    assert list(states(opcov.cells(*inputs, "--waivers=w.csv")).values()) == (
        "passing partial missing failing failing registered waived".split()
    )


def test_rows_that_fail_everywhere_stay_and_untested_is_not_failing(opcov):
    opcov.write("p.txt", "//t:s__a__backend__x\n//t:s__skip_me__backend__x\n")
    opcov.write("f.txt", "//t:s_failing__b__backend__x\n//t:s_failing__b__backend__new\n")
    page = opcov.ok(
        *"report --passing=p.txt --failing=f.txt --layout=suites --backend=x=<b>X</b>".split(),
        *"--suite=s=Ours --exclude-row=s=skip --mark=passing=Y --mark=failing=N".split(),
        *"--mark=unknown=- --suite-source=s=t/{row}.py --source-url=https://example.com/r".split(),
    )
    assert "\n## Ours\n" in page
    assert [line for line in page.splitlines() if line.startswith("|")] == [
        "| test | <b>X</b> | new |",
        "| --- | --- | --- |",
        "| [a](https://example.com/r/t/a.py) | Y | - |",
        "| [b](https://example.com/r/t/b.py) | N | N |",
    ]


def test_same_named_rows_of_two_suites_stay_apart(opcov):
    opcov.write("p.txt", "//t:one__a\n")
    opcov.write("f.txt", "//t:two_failing__a\n")
    lines = opcov.ok("report", "--passing=x=p.txt", "--failing=x=f.txt", "--format=csv").split()
    assert [line.split(",")[3:7:3] for line in lines[1:]] == [
        ["passing", "one"],
        ["failing", "two"],
    ]


def with_cases(opcov, models, passing, failing, *flags):
    for name, ops in models.items():
        opcov.write(f"m/{name}.onnx", model(*ops.split()))
    for file, tests in (("p.jsonl", passing), ("f.jsonl", failing)):
        lines = [rule(f"//t:{t}", data=[f"//m:{m}.onnx" for m in ms]) for t, ms in tests.items()]
        opcov.write(file, "".join(lines))
    return "--records=m", "--passing=x=p.jsonl", "--failing=x=f.jsonl", *flags


def test_cells_count_cases_and_not_targets(opcov):
    models = {f"add{n}": "Constant Add" for n in range(12)}
    inputs = with_cases(opcov, models, {"good": list(models)[1:]}, {"bad": ["add0"]})
    assert score(opcov.cells(*inputs)["Add", "x"]) == ("partial", 11, 1)
    assert "partial, 11 of 12" in opcov.ok("report", *inputs)


def test_a_record_of_several_ops_vouches_but_never_blames(opcov):
    models = {"add": "Add", "good": "Add Relu", "bad": "Relu Mul"}
    inputs = with_cases(opcov, models, {"nets": ["good"]}, {"nets_failing": ["add", "bad"]})
    found = opcov.cells(*inputs)
    assert score(found["Add", "x"]) == ("failing", 0, 1)
    assert (*score(found["Relu", "x"]), found["Relu", "x"]["notes"]) == (
        "passing",
        1,
        0,
        "indirect",
    )
    assert found["Mul", "x"]["state"] == "unknown"
    assert json.loads(opcov.ok("report", *inputs, "--format=json"))["unattributed_failures"] == [
        {"backend": "x", "record": "bad", "test": "//t:nets_failing"}
    ]


def test_a_test_of_one_op_does_not_speak_for_all_of_a_shared_folder(opcov):
    models = {"add": "Add", "mul": "Mul"}
    found = opcov.cells(*with_cases(opcov, models, {"s__op__Add": list(models)}, {}))
    assert states(found) == {("Add", "x"): "passing", ("Mul", "x"): "unknown"}
    assert found["Add", "x"]["passed"] == "1"


def test_a_case_of_another_schema_says_nothing_of_the_chosen_opset(opcov):
    ops = opcov.write("ops.csv", "op,versions\nAdd,7 13 14\n")
    inputs = with_cases(opcov, {"add": "Add"}, {"t": ["add"]}, {}, "--declared", ops)
    found = [opcov.cells(*inputs, f"--opset={n}")["Add", "x"]["state"] for n in (12, 13, 14)]
    assert found == ["unknown", "passing", "unknown"]


def test_data_is_followed_through_filegroups_and_genrules(opcov):
    opcov.write("m/a/model.onnx", model("Add"))
    opcov.write("m/b.onnx", model("Mul"))
    opcov.write(
        "p.jsonl",
        rule("//t:t", data=["//m:outer"])
        + rule("//m:outer", "filegroup", srcs=["//m:inner", "//m:made", "//m:outer"])
        + rule("//m:inner", "filegroup", srcs=["//m:a/model.onnx"])
        + rule("//m:made", "genrule", outs=["//m:b.onnx"]),
    )
    found = opcov.cells("--records=m", "--passing=x=p.jsonl")
    assert states(found) == {("Add", "x"): "passing", ("Mul", "x"): "passing"}


def test_a_manifest_names_cases(opcov):
    opcov.write("m/test_add/model.onnx", model("Add"))
    inputs = "--records=m", "--passing=x=" + opcov.write("p.txt", "//t:t"), "--cases=c.csv"
    opcov.write("c.csv", "test,case\n//t,test_add\n")
    assert states(opcov.cells(*inputs)) == {("Add", "x"): "passing"}
    opcov.write("c.csv", "test,case\n//t,test_sub\n")
    assert "c.csv:2: no record is called 'test_sub'" in opcov.error("report", *inputs)


def test_a_label_with_no_name_is_refused(opcov):
    assert "p.txt:1: '//e2e/' is not" in opcov.error(
        "report", "--passing", opcov.write("p.txt", "//e2e/")
    )


def test_a_query_with_no_test_in_it_is_refused(opcov):
    message = opcov.error(
        "report", "--failing", opcov.write("q.jsonl", rule("//t:s", "test_suite"))
    )
    assert "q.jsonl: none of these rules, such as //t:s, is a test" in message


def test_a_folder_in_a_tests_data_stands_for_the_records_below_it(opcov):
    for name, op in (("t/models/deep/a", "Add"), ("t/models/b", "Mul"), ("t/models2/c", "Neg")):
        opcov.write(f"{name}.onnx", model(op))
    opcov.write("p.jsonl", rule("//t:a__backend__x", data=["//t:models"]))
    found = states(opcov.cells("--records=t", "--passing=p.jsonl"))
    assert found == {("Add", "x"): "passing", ("Mul", "x"): "passing", ("Neg", "x"): "unknown"}


def test_a_record_in_one_branch_of_a_select_is_not_counted(opcov, caplog):
    for op in ("Add", "Mul", "Neg"):
        opcov.write(f"t/{op}.onnx", model(op))
    parts = [[["Add"]], [["Mul", "Neg"], ["Mul"]]]
    elements = [
        {"entries": [{"stringListValue": [f"//t:{op}.onnx" for op in ops]} for ops in branches]}
        for branches in parts
    ]
    target = json.loads(rule("//t:a__backend__x"))
    target["rule"]["attribute"] = [{"name": "data", "selectorList": {"elements": elements}}]
    found = opcov.cells("--records=t", "--passing", opcov.write("p.jsonl", json.dumps(target)))
    assert [cell["state"] for cell in found.values()] == ["passing", "passing", "unknown"]
    assert "has t/Neg.onnx only in some configurations" in caplog.text


@pytest.mark.parametrize("written", ["mül", "mÃ¼l"], ids=["as UTF-8", "a character a byte"])
def test_names_that_are_not_ascii_in_a_query(opcov, written):
    opcov.write("t/mül.onnx", model("Mul"))
    opcov.write("p.jsonl", rule("//t:a", data=[f"//t:{written}.onnx"], tags=[f"backend={written}"]))
    assert states(opcov.cells("--records=t", "--passing=p.jsonl")) == {("Mul", "mül"): "passing"}


@pytest.mark.parametrize("command", ["report", "lint", "extract --output=f.pb"])
def test_exclude_is_a_glob_in_every_command(opcov, command):
    opcov.write("k/arch=x86/k.csv", "op\nAdd\n")
    opcov.write("k/arch=arm/k.csv", "op,start\nMul,never\n")
    assert "arch=arm/k.csv:2" in opcov.error(*command.split(), "--kernels=cpu=k")
    opcov.ok(*command.split(), "--kernels=cpu=k", "--exclude=arch=arm")


@pytest.mark.parametrize("command", ["report", "lint", "extract --output=f.pb"])
def test_exclude_is_refused_for_the_rows_of_a_suite(opcov, command):
    opcov.write("p.txt", "//t:s__a__backend__x\n//t:s__skip_me__backend__x\n")
    message = opcov.error(*command.split(), "--passing=p.txt", "--exclude=s=skip.*")
    assert "write --exclude-row s=skip.*" in message
