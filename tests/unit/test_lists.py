"""Lists of tests by name, the suite that they are of, and the results that they meet."""

import json

import pytest

from tests.unit.samples import junit, model, rule

OPS = "Abs", "Cos", "Neg", "Sin"


@pytest.fixture(autouse=True)
def models(opcov):
    for op in OPS:
        opcov.write(f"m/test_{op.lower()}/model.onnx", model(op))
    opcov.write("ops.txt", "\n".join(OPS))


def states(opcov, *flags, backend="x"):
    found = opcov.cells("--declared=ops.txt", "--records=m", *flags)
    return " ".join(found[op, backend]["state"] for op in OPS)


def findings(opcov, *flags):
    text = opcov.ok("report", "--declared=ops.txt", "--records=m", *flags, "--format=json")
    return [f"{each['kind']}: {each['problem']}" for each in json.loads(text)["findings"]]


@pytest.mark.parametrize(
    ("name", "text", "flags"),
    [
        ("f.txt", "test_abs", []),
        ("f.txt", "\ufeff# Broken\r\n\r\n  test_abs_cpu  # why\r\ntest_abs\r\n", []),
        ("f.txt", "onnx/node/test_abs/", []),
        ("f.txt", "tests/test_backend.py::NodeTest::test_abs_cpu", []),
        (
            "f.txt",
            "tests/test_ops.py::test_node[test_abs-some words]\n\n1 test collected in 0.1s",
            [],
        ),
        ("f.txt", "FAILED tests/test_backend.py::test_abs_cpu - AssertionError: [1]", []),
        ("f.txt", "^test_a.s_cpu$", []),
        ("f.json", '["test_abs"]', []),
        ("f.json", '{"test_abs": "why"}', []),
        ("f.json", '{"broken": [{"name": "test_abs", "reason": "why"}]}', []),
        ("f.json", '{"cpu": {"broken": ["test_abs"]}, "gpu": ["test_cos"]}', ["--key=cpu.broken"]),
        ("f.jsonc", '// Ours\n{"a": ["^test_abs", /* "test_cos" */], "b": []}', ["--key=a"]),
    ],
)
def test_a_listed_name_joins_its_record(opcov, name, text, flags):
    listed = "--failing=x=" + opcov.write(name, text)
    assert states(opcov, listed, *flags) == "failing unknown unknown unknown"
    assert opcov.cells("--records=m", listed, *flags)["Abs", "x"]["failed"] == "1"
    assert states(opcov, listed, *flags, "--rest-passes") == "failing passing passing passing"


@pytest.mark.parametrize(
    ("name", "text", "flags", "message"),
    [
        ("f.txt", "test_abs\nLoading: 0 packages", [], "f.txt:2: 'Loading: 0 packages' is not one"),
        ("f.txt", "^test_(", [], "f.txt:1: '^test_(' is not a valid regex"),
        ("f.json", '{"a": [], "b": []}', [], "nothing says which key"),
        ("f.json", '{"broken": []}', ["--key=brokn"], "Did you mean broken?"),
        ("f.json", '{"a": [1]}', ["--key=a"], "'1' under 'a' is not a test"),
        ("f.json", '{"skip_run_tests": "a"}', [], "f.json:1: `skip_run_tests` is not a list"),
    ],
)
def test_bad_lists(opcov, name, text, flags, message):
    assert message in opcov.error("report", "--failing=x=" + opcov.write(name, text), *flags)


def test_the_rest_of_the_records_pass(opcov):
    opcov.write("f.txt", "test_abs\ntest_cos")
    opcov.write("s.txt", "test_cos\ntest_neg")
    flags = "--failing=x=f.txt", "--skipped=x=s.txt", "--rest-passes"
    assert states(opcov, *flags) == "failing unknown unknown passing"


@pytest.mark.parametrize("suite", ["all.txt", "suite"])
def test_a_record_that_the_suite_lacks_has_not_passed(opcov, suite):
    opcov.write("all.txt", "test_abs\ntest_cos")
    for name in ("test_abs", "test_cos"):
        opcov.write(f"suite/{name}/model.mlir", "module {}")
        opcov.write(f"suite/{name}/flags.txt", "--input=1")
    flags = "--failing=x=" + opcov.write("f.txt", "test_abs\ntest_neg"), f"--collected={suite}"
    assert states(opcov, *flags) == "failing passing unknown unknown"
    assert findings(opcov, *flags) == ["stale-test: test_neg is listed, but matches no test"]


def test_the_rest_of_a_suite_of_labels_passes(opcov):
    opcov.write("all.txt", "//t:s__op__Abs\n//t:s__op__Cos\n//t:s__op__Neg")
    opcov.write("f.txt", "//t:s__op__Abs")
    opcov.write("s.txt", "//t:s__op__Neg")
    flags = "--collected=all.txt", "--failing=x=f.txt", "--skipped=x=s.txt"
    assert states(opcov, *flags) == "failing passing unknown unknown"


def test_a_stale_name_is_a_finding_and_counts_nowhere(opcov):
    listed = "--failing=x=" + opcov.write("f.txt", "test_abs\ntest_sinn")
    ended = opcov("lint", "--records=m", listed)
    assert (
        "f.txt:2: stale-test: test_sinn is listed, but matches no test. Did you mean test_sin?"
        in ended.out
    )
    assert ("test_sinn", "x") not in opcov.cells("--records=m", listed)


@pytest.mark.parametrize(
    "name", ["test_abs", "test_abs_cpu", "a/suite.py::test_abs_cpu", "^test_ab"]
)
def test_a_result_replaces_what_a_list_expects(opcov, name):
    opcov.write("r.xml", junit(["test_abs_cpu"], ["test_cos_cpu"]))
    flags = "--failing=x=" + opcov.write("f.txt", name), "--results=r.xml"
    assert states(opcov, *flags) == "passing failing unknown unknown"
    assert findings(opcov, *flags) == [
        "unexpected-pass: test_abs_cpu is in a failing list, but passed"
    ]


def test_a_list_of_one_backend_says_nothing_of_another(opcov):
    opcov.write("r.xml", junit(["test_abs"]))
    flags = "--failing=x=" + opcov.write("f.txt", "test_abs"), "--results=y=r.xml"
    assert [states(opcov, *flags, backend=name).split()[0] for name in "xy"] == [
        "failing",
        "passing",
    ]
    assert findings(opcov, *flags) == []


@pytest.mark.parametrize("name", ["test_cos", "//t:s__op__Cos"])
def test_a_listed_test_that_the_results_lack_is_said_to_be_expected(opcov, name):
    opcov.write("r.xml", junit(["test_abs"]))
    flags = "--records=m", "--passing=x=" + opcov.write("p.txt", name), "--results=x=r.xml"
    cell = opcov.cells(*flags)["Cos", "x"]
    assert (cell["state"], cell["evidence"], cell["notes"]) == (
        "passing",
        "expected",
        "unreported 1",
    )
    assert "The results for x lack 1 listed test" in opcov.ok("report", *flags)


CONFIG = {
    "config_name": "cpu",
    "skip_compile_tests": ["onnx/node/generated/test_abs"],
    "skip_run_tests": ["onnx/node/generated/test_cos"],
    "expected_compile_failures": ["onnx/node/generated/test_abs", "onnx/node/generated/test_cos"],
    "expected_run_failures": ["onnx/node/generated/test_gone"],
}


@pytest.mark.parametrize("role", ["failing", "results"])
def test_irees_configs(opcov, role):
    opcov.write("configs/cpu_O0.json", json.dumps(CONFIG, indent=1))
    opcov.write("configs/cpu_O2.json", json.dumps({"config_name": "cpu", "skip_run_tests": []}))
    opcov.write("all.txt", "test_abs\ntest_cos\ntest_neg")
    flags = f"--{role}=configs", "--collected=all.txt"
    assert states(opcov, *flags, backend="cpu_O0") == "unknown failing passing unknown"
    assert states(opcov, *flags, backend="cpu_O2") == "passing passing passing unknown"
    assert "configs/cpu_O0.json:14: stale-test: test_gone" in opcov("lint", *flags).out


def test_a_config_alone_does_not_say_what_the_suite_is(opcov):
    listed = "--failing=x=" + opcov.write("c.json", json.dumps(CONFIG))
    assert states(opcov, listed) == "unknown failing unknown unknown"
    assert "and no input has that suite" in opcov.ok("report", "--records=m", listed)


def test_check_suites_give_a_table_by_backend(opcov):
    def check(name, target, driver, **more):
        return rule(f"//e2e/tosa:{name}", tags=[f"driver={driver}", f"target={target}"], **more)

    query = [
        check("check_llvm-cpu_local-task_abs.mlir", "llvm-cpu", "local-task"),
        check("check_llvm-cpu_local-task_max_pool.mlir", "llvm-cpu", "local-task"),
        check("check_cuda_graph_abs.mlir", "cuda", "cuda", generator_name=["check_cuda_graph"]),
        check("check_vmvx_local-sync_micro_abs.mlir", "vmvx", "local-sync", data=["//e2e/tosa:m"]),
        rule("//e2e/tosa:m", "genrule", srcs=["//e2e/tosa:abs.mlir"]),
    ]
    found = opcov.cells("--passing", opcov.write("q.jsonl", "".join(query)))
    assert {cell["suite"] for cell in found.values()} == {"e2e/tosa"}
    assert [key for key, cell in found.items() if cell["state"] == "passing"] == [
        *(("abs.mlir", backend) for backend in ("cuda", "llvm-cpu", "vmvx")),
        ("max_pool.mlir", "llvm-cpu"),
    ]


def test_a_project_file_has_the_same_lists(opcov):
    opcov.write("f.json", '{"broken": ["test_abs"], "slow": ["test_cos"]}')
    opcov.write(
        "opcov.toml",
        """
        records = [{srcs = ["m"]}]
        failing = [{srcs = ["f.json"], keys = ["broken"], backend = "x", rest_passes = true}]
        skipped = [{srcs = ["f.json"], keys = ["slow"], backend = "x"}]
        """,
    )
    assert [cell["state"] for cell in opcov.cells().values()] == [
        *("failing", "unknown", "passing", "passing")
    ]


@pytest.mark.parametrize(("backend", "state"), [("cuda", "failing"), ("cpu", "passing")])
@pytest.mark.parametrize("line", ["test_abs_cuda", "^test_abs_cuda$"])
def test_a_listed_name_is_of_its_device(opcov, line, backend, state):
    listed = f"--failing={backend}=" + opcov.write("f.txt", line)
    assert states(opcov, listed, "--rest-passes", backend=backend).split()[0] == state


def test_the_list_that_googletest_prints(opcov):
    opcov.write(
        "all.txt",
        "Running main() from gtest_main.cc\nAbsOpTest.\n  Half\n  Float\n"
        'All/CosOpTest.\n  Runs/0  # GetParam() = "f16"\n  Runs/1  # GetParam() = "f32"\n',
    )
    opcov.write("f.txt", "AbsOpTest.Half\nAll/CosOpTest.Runs/1\n")
    flags = "--collected=all.txt", "--failing=x=f.txt", r"--name-pattern=(?P<op>\w+)OpTest"
    assert states(opcov, *flags) == "partial partial unknown unknown"
    assert findings(opcov, *flags) == []


def test_a_row_of_a_table_replaces_what_a_list_expects(opcov):
    opcov.write("t.csv", "op,name,outcome\nAbs,test_abs,pass\nCos,a,pass\nCos,a,fail\n")
    flags = "--failing=x=" + opcov.write("f.txt", "test_abs"), "--results=x=t.csv"
    assert states(opcov, *flags) == "passing partial unknown unknown"
    assert findings(opcov, *flags) == ["unexpected-pass: test_abs is in a failing list, but passed"]
