"""Kernels from a binary's dependencies, tests by pattern, and gates across jobs."""

import re

import pytest

EXAMPLE = "//examples/built_runtime"
REPORT = f"{EXAMPLE}:coverage_csv"
CSV = "bazel-bin/examples/built_runtime/coverage.csv"


def having(states, column):
    cells = (key.split() for key, state in states.items() if state == "registered")
    return {op for op, backend in cells if backend == column}


def test_the_report_equals_what_the_binary_prints(server):
    assert "CppCompile" not in {each["mnemonic"] for each in server.spawns(REPORT)}
    assert not (server.root / "bazel-bin/examples/built_runtime/core/options.pb.h").exists()
    states = server.states(CSV)
    assert having(states, "arm") == having(states, "cpu") | {"Cast"} != having(states, "cpu")
    # The linker may drop it, and here it does.
    unknown = {key for key, state in states.items() if state == "unknown"}
    assert unknown == {"Pad cpu", "Pad mkl", "Pad arm"}

    path = "examples/built_runtime/kernels/nn/pad.cc"
    server.write(path, server.read(path) + "// A remark.\n")
    assert [each["mnemonic"] for each in server.spawns(REPORT)] == ["OpcovExtract"] * 4

    for column, device in ("cuda", "gpu"), ("mkl", "cpu"), ("cpu", "cpu"):
        flags = [] if column == "cpu" else [f"--platforms={EXAMPLE}/platforms:{column}"]
        printed = server.ok("run", *flags, f"{EXAMPLE}:runtime")
        assert having(states, column) == set(
            re.findall(rf"^{device} (\w+)$", printed, re.MULTILINE)
        )


HEAD = """
load("//rules:defs.bzl", "coverage_report", "kernel_registrations", "op_declarations", "op_tests")
load("@rules_cc//cc:cc_library.bzl", "cc_library")
op_declarations(name = "ops", srcs = ["ops.txt"])
"""


@pytest.fixture
def ws(server):
    server.copy_fixtures("jobs", {"case_test.bzl": "case_test.bzl"})
    server.write("jobs/ops.txt", "Add\nMul\n")
    return server


def test_what_does_not_belong_in_tree_or_passing(ws):
    ws.write("jobs/a.cc", "K(Add);")
    ws.write("jobs/more/BUILD", "")
    ws.write("jobs/more/b.cc", "K(Mul);")
    kernels = 'kernel_registrations(name = "k", backend = "cpu", macros = ["K(op)"], tree = %s)\n'
    report = 'coverage_report(name = "coverage", deps = [":ops", ":k"])\n'
    ws.write("jobs/BUILD", HEAD + kernels % 'glob(["**"])' + report)
    ws.ok("build", "//jobs:coverage_csv")
    assert ws.states("bazel-bin/jobs/coverage.csv") == {
        "Add cpu": "registered",
        "Mul cpu": "unknown",
    }

    library = 'cc_library(name = "lib", srcs = ["a.cc"])\n'
    ws.write("jobs/BUILD", HEAD + library + kernels % '[":lib"]')
    assert "put it in `deps`" in ws.fails("build", "//jobs:k")
    ws.write("jobs/BUILD", HEAD + 'op_tests(name = "t", passing = ["//e2e/..."])')
    assert "Give it in `patterns`" in ws.fails("build", "//jobs:t")


def test_a_prebuilt_library_that_is_linked_whole_may_have_any_kernel(ws):
    ws.write("jobs/a.cc", "K(Add);")
    ws.write("jobs/libwhole.a", "!<arch>\n")
    ws.write("jobs/libblas.a", "!<arch>\n")
    build = """
cc_library(name = "whole", srcs = ["libwhole.a"], alwayslink = True)
cc_library(name = "blas", srcs = ["libblas.a"])
cc_library(name = "lib", srcs = ["a.cc"], deps = [":blas", ":whole"], alwayslink = True)
kernel_registrations(name = "k", backend = "cpu", macros = ["K(op)"], deps = [":lib"], exclude = %s)
coverage_report(name = "coverage", deps = [":ops", ":k"])
"""
    for exclude, state in ("[]", "unknown"), ('["libwhole.a"]', "missing"):
        ws.write("jobs/BUILD", HEAD + build % exclude)
        ws.ok("build", "//jobs:coverage_csv")
        assert ws.states("bazel-bin/jobs/coverage.csv") == {
            "Add cpu": "registered",
            "Mul cpu": state,
        }


def write_tests(ws, gpu_mul="true", more=""):
    tests = "".join(
        f'case_test(name = "{op}_{on}", cases = {{"a": "{ends}"}}, tags = ["op={op}", "on_{on}"])\n'
        for op, on, ends in [
            ("Add", "cpu", "true"),
            ("Mul", "cpu", "true"),
            ("Add", "gpu", "true"),
            ("Mul", "gpu", gpu_mul),
        ]
    )
    ws.write("jobs/e2e/BUILD", 'load("//jobs:case_test.bzl", "case_test")\n' + tests + more)


def test_two_jobs_are_joined_and_the_one_regression_is_found(ws, opcov):
    listed = """
op_tests(name = "e2e", patterns = ["//jobs/e2e/..."], saved = "tests.jsonl",
         backend_tags = {"on_cpu": "cpu", "on_gpu": "gpu"})
coverage_report(name = "coverage", deps = [":ops", ":e2e"])
"""
    ws.write("jobs/BUILD", HEAD + listed)
    write_tests(ws)
    ws.ok("run", "//jobs:e2e_update")
    assert str(ws.root) not in ws.read("jobs/tests.jsonl")

    def observe(folder, *flags):
        ws.ok("run", "//jobs:coverage_observe", "--", f"--output-dir=jobs/{folder}", *flags)
        return ws.root / "jobs" / folder / "coverage.json"

    # By pattern, the tags come from the run itself.
    before = observe("all", "--tests=//jobs/e2e/...")
    write_tests(ws, gpu_mul="false")
    cpu_alone = observe("cpu", "--tag-filter=-on_gpu")
    observe("gpu", "--tag-filter=on_gpu")
    ended = opcov("diff", before, observe("joined", "--join=jobs/cpu", "--join=jobs/gpu"))
    assert ended.code == 1 and "1 regression, 0 gains" in ended.out
    assert re.search(r"\| Mul \| gpu \|", ended.out)

    assert opcov("diff", before, cpu_alone).code == 1
    skipped = observe("skipped", "--join=jobs/cpu", "--skipped-backend=gpu")
    assert opcov("diff", before, skipped).code == 0

    write_tests(ws, more='case_test(name = "Sub_cpu")')
    output = ws.fails("run", "//jobs:e2e_fresh_test")
    assert "it lacks //jobs/e2e:Sub_cpu" in output and "bazel run //jobs:e2e_update" in output
