"""The rules as a user meets them, in both of Bazel's worlds."""

import json
import pathlib
import shutil

import pytest

from tests.e2e.workspace import FIXTURES
from tests.unit.samples import junit, kernels, model

BUILD = (FIXTURES / "BUILD.txt").read_text(encoding="utf-8")
RECORDS = (FIXTURES / "records.BUILD.txt").read_text(encoding="utf-8")
RUN_OP = (FIXTURES / "run_op.py").read_text(encoding="utf-8")
REPORT = "//scratch:coverage"


@pytest.fixture
def ws(server):
    shutil.rmtree(server.root / "scratch", ignore_errors=True)
    for name, text in {
        "BUILD": BUILD,
        "run_op.py": RUN_OP,
        "op_test.bzl": (FIXTURES / "op_test.bzl").read_bytes(),
        "opérateurs déclarés.txt": "Abs\nAdd\nMul\nNeg\nSub\n",
        "modèle un.onnx": model("Sub"),
        "a.cc": kernels("1, Add", "1, Mul"),
        "b b.cc": kernels("1, Abs", "1, Neg"),
    }.items():
        server.write("scratch/" + name, text)
    return server


def states(ws, file="bazel-bin/scratch/coverage.csv"):
    return ws.states(file)


def actions(ws):
    return sorted(spawn["mnemonic"] for spawn in ws.spawns(REPORT))


def observe(ws, folder):
    return ws.ok("run", REPORT + "_observe", "--", f"--output-dir={folder}")


def test_the_report_with_a_gpu_only_test_and_an_empty_failing_suite(ws):
    ws.ok("build", REPORT, REPORT + "_csv", REPORT + "_html", REPORT + "_badges")
    assert {cell: state for cell, state in states(ws).items() if state != "unknown"} == {
        "Abs cpu": "registered",
        "Add cpu": "passing",
        "Add gpu": "passing",
        "Mul cpu": "passing",
        "Neg cpu": "failing",
        "Sub cpu": "missing",
    }
    page = ws.read("bazel-bin/scratch/coverage.md")
    assert "\nTwo lines, and\n$(not a variable) 'nor' `this`.\n" in page
    assert "80.0%" in ws.read("bazel-bin/scratch/coverage_badges/cpu.svg")
    assert not list(ws.root.glob("bazel-bin/scratch/ops__*")), "no test is built"


def test_the_reason_of_a_failing_combination_reaches_the_report(ws):
    reason = "sign is lost: x = -x, [#12] on ärm"
    ws.write(
        "scratch/BUILD", BUILD.replace('{"op": "Neg"}', f'{{"op": "Neg", "reason": "{reason}"}}')
    )
    ws.ok("build", REPORT + "_json")
    observe(ws, "scratch/observed")
    for file in ("bazel-bin/scratch/coverage.json", "scratch/observed/coverage.json"):
        assert reason in json.dumps(json.loads(ws.read(file)), ensure_ascii=False)


def test_check_suites_give_a_table_by_backend(ws):
    files = {
        "BUILD": "checks.BUILD.txt",
        "checks.bzl": "checks.bzl",
        "case_test.bzl": "case_test.bzl",
    }
    ws.copy_fixtures("scratch", files)
    for name in ("abs.mlir", "dot_general.mlir", "linalg/fft.mlir"):
        ws.write("scratch/" + name, "")
    ws.ok("build", REPORT + "_csv")
    assert states(ws) == {
        "abs.mlir llvm-cpu": "passing",
        "abs.mlir vmvx": "passing",
        "abs.mlir vulkan-spirv": "passing",
        "dot_general.mlir llvm-cpu": "passing",
        "dot_general.mlir vmvx": "unknown",
        "dot_general.mlir vulkan-spirv": "failing",
        "fft.mlir llvm-cpu": "passing",
        "fft.mlir vmvx": "unknown",
        "fft.mlir vulkan-spirv": "unknown",
    }


def test_a_suite_of_the_whole_package_leaves_out_the_gates(ws):
    if ws.version.startswith("7"):
        pytest.skip("Bazel 7 takes it for a cycle")
    build = BUILD.replace('    tags = ["manual"],\n)', ")").replace('":more"]', '":all_tests"]')
    build = build.replace("untagged_and_in_no_suite", "untagged__op__Abs__backend__cpu")
    ws.write("scratch/BUILD", build + 'test_suite(name = "all_tests")')
    ws.ok("build", REPORT + "_csv")
    assert states(ws)["Abs cpu"] == "passing"


def test_only_what_changed_is_rerun(ws):
    ws.ok("build", REPORT)
    assert actions(ws) == []
    ws.write("scratch/a.cc", kernels("1, Add", "1, Mul") + "// A remark.\n")
    assert actions(ws) == ["OpcovExtract"]
    ws.write("scratch/a.cc", kernels("1, Add"))
    assert actions(ws) == ["Genrule", "OpcovExtract", "OpcovLint", "OpcovMerge"]


def test_a_new_test_target_changes_the_report(ws):
    new = 'op_test(name = "more__op__Abs__backend__cpu", tags = ["more"])'
    ws.write("scratch/BUILD", BUILD + new)
    ws.ok("build", REPORT + "_csv")
    assert states(ws)["Abs cpu"] == "passing"


@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("modèle un.onnx", model("Sub")[:9], ["un.onnx: ", "corrupt", "the model again"]),
        (
            "a.cc",
            kernels("1, Add").replace("ONNX_OPERATOR_", "MY_"),
            ["scratch/a.cc:2: ", "MY_KERNEL_CLASS_NAME", "--define"],
        ),
        (
            "BUILD",
            BUILD + 'op_test(name = "stray", tags = ["more"])',
            ["//scratch:stray names no backend", "tag it backend=NAME"],
        ),
        ("a.cc", kernels("1, 9, Add", "5, Add"), ["scratch/a.cc:2: overlap: ", "End it at 4."]),
        ("BUILD", BUILD.replace('{"op": "Neg"}', '{"op": ["Neg", "Nag"]}'), ["Nag", "no test"]),
    ],
    ids=["corrupt model", "unknown macro", "no backend", "finding", "stale failing combination"],
)
def test_bad_input_stops_the_build(ws, file, text, words):
    ws.write("scratch/" + file, text)
    output = ws.fails("build", REPORT)
    assert [word for word in words if word not in output] == [], output


def test_the_gates_see_a_broken_kernel_and_a_lost_registration(ws):
    gates = [f"{REPORT}_{gate}_test" for gate in ("fresh", "ratchet", "minimum")]
    assert f"Refresh it: bazel run {REPORT}_update" in ws.fails("test", *gates)
    ws.ok("run", REPORT + "_update")
    ws.ok("run", REPORT + "_baseline_update")
    ws.ok("test", *gates)
    observe(ws, "scratch/before")
    before = states(ws, "scratch/before/coverage.csv")
    assert (before["Mul cpu"], before["Neg cpu"]) == ("passing", "failing")
    assert before["Add gpu"] == "unknown", "an incompatible test has no result"

    ws.write("scratch/run_op.py", RUN_OP.replace("x * x", "x ** x"))
    ws.write("scratch/b b.cc", kernels("1, Neg"))
    assert "unexpected-fail: //scratch:ops__op__Mul__backend__cpu" in observe(ws, "scratch/after")
    after = states(ws, "scratch/after/coverage.csv")
    assert dict(after.items() - before.items()) == {"Mul cpu": "failing", "Abs cpu": "missing"}

    reports = "scratch/before/coverage.json", "scratch/after/coverage.json"
    lost = ws.fails("run", "//tools/opcov", "--", "diff", *reports).partition("### Lost")[2]
    assert "| Abs | cpu |" in lost
    assert "| Mul | cpu |" in lost

    # The saved results are plain inputs, with which the ratchet sees the broken kernel too.
    saved = 'op_results(name = "saved", srcs = glob(["after/results/**"]))\n'
    build = BUILD.replace('"op_tests",', '"op_results", "op_tests",')
    ws.write("scratch/BUILD", build.replace('":tests"]', '":tests", ":saved"]') + saved)
    output = ws.fails("test", *gates, "--keep_going")
    for words in ("operators.md is stale", "| Abs | cpu |", "| Mul | cpu |", "below the minimum"):
        assert words in output
    ws.ok("build", REPORT + "_json")
    rows = [json.loads(ws.read(f))["rows"] for f in ("bazel-bin/scratch/coverage.json", reports[1])]
    assert rows[0] == rows[1]


def test_a_test_that_does_not_build_never_reads_as_passing(ws):
    broken = """
genrule(name = "broken", outs = ["broken.txt"], cmd = "false")
op_test(name = "more__op__Abs__backend__cpu", data = [":broken"], tags = ["more"])
"""
    ws.write("scratch/BUILD", BUILD + broken)
    assert "is in a passing suite, but did not build" in observe(ws, "scratch/observed")
    assert states(ws, "scratch/observed/coverage.csv")["Abs cpu"] == "failing"


def test_records_that_a_test_has_through_a_rule_a_folder_or_a_select(ws):
    for file, op in {
        "mül.onnx": "Mul",
        "abs.in": "Abs",
        "d/n.onnx": "Neg",
        "s.onnx": "Sub",
    }.items():
        ws.write("scratch/" + file, model(op))
    ws.write("scratch/BUILD", RECORDS)
    assert "s.onnx only in some configurations" in ws.ok("build", REPORT + "_csv")
    assert states(ws) == {
        "Abs cpu": "passing",
        "Mul cpu": "passing",
        "Neg cpu": "passing",
        "Sub cpu": "unknown",
    }


def test_names_that_are_not_ascii_reach_the_results_and_the_gates(ws):
    failing = 'op_test(name = "mëre__op__Abs__backend__cpu", args = ["Neg"], tags = ["more"])'
    ws.write("scratch/BUILD", BUILD.replace('"coverage"', '"côverage"') + failing)
    ws.ok("run", "//scratch:côverage_update")
    assert "Abs" in ws.read("scratch/operators.md")
    ws.write("scratch/BUILD", BUILD + failing)
    if ws.version.startswith("7"):  # It cannot start such a test.
        assert "Bazel gave up, with exit code 36" in ws.fails("run", REPORT + "_observe")
        return
    output = observe(ws, "scratch/observed")
    assert "unexpected-fail: //scratch:mëre__op__Abs" in output
    assert states(ws, "scratch/observed/coverage.csv")["Abs cpu"] == "failing"
    assert list(ws.root.glob("scratch/observed/results/testlogs/scratch/mëre*/test.xml"))


def test_a_tree_and_a_copy_of_the_test_logs_need_no_tool_and_no_sorting(ws):
    logs = "scratch/testlogs/scratch/ops__op__Add__backend__cpu/"
    ws.write(logs + "test.xml", junit(failed=["a"]))
    for name in ("test.log", "test.cache_status", "test.outputs/coverage.xml"):
        ws.write(logs + name, "Not a result.")
    build = BUILD.replace('srcs = glob(["*.cc"])', 'tree = glob(["*.cc", "*.py"])')
    build = build.replace('"op_tests",', '"op_results", "op_tests",')
    saved = 'op_results(name = "saved", srcs = glob(["testlogs/**"]))'
    ws.write("scratch/BUILD", build.replace('":tests"]', '":tests", ":saved"]') + saved)
    spawns = ws.spawns(REPORT + "_csv")
    ours = [spawn for spawn in spawns if spawn["mnemonic"] == "OpcovExtract"]
    assert {pathlib.Path(spawn["commandArgs"][0]).name for spawn in ours} == {"opcov.sh"}
    assert (states(ws)["Abs cpu"], states(ws)["Add cpu"]) == ("registered", "failing")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"operators.md"', '"//scratch:coverage.md"', "is an output of"),
        ('"baseline.json"', '"@platforms//:b.json"', "is in another repository"),
        ('"operators.md"', '"inner/operators.md"', "name it //scratch/inner:operators.md"),
        ("fail_on", 'title = select({"//conditions:default": "A"}), fail_on', "cannot be a select"),
        ('":more"]', '":records"]', "does not refer to a test or test_suite"),
        ('glob(["*.cc"])', '["//scratch/inner:none"]', "has nothing to read"),
    ],
)
def test_a_setting_that_could_not_work_is_refused(ws, old, new, words):
    ws.write(
        "scratch/inner/BUILD", 'filegroup(name = "none", visibility = ["//visibility:public"])'
    )
    ws.write("scratch/BUILD", BUILD.replace(old, new))
    assert words in ws.fails("build", REPORT)
