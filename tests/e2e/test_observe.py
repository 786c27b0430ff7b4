"""`observe`, and build events, against what Bazel really does."""

import json
import os
import pathlib
import re
import shlex
import shutil
import subprocess
import sys

import pytest
import yaml

from tests.e2e.workspace import FIXTURES
from tests.support import cells

CASES = {"BUILD": "cases.BUILD.txt", "case_test.bzl": "case_test.bzl"}
OBSERVE = "run", "//cases:coverage_observe", "--"
CSV = "coverage_observed/coverage.csv"
AS_IT_IS = {"Abs cpu": "passing", "Add cpu": "passing", "Mul cpu": "partial", "Neg cpu": "passing"}


@pytest.fixture
def ws(server):
    for folder in server.root.glob("*_observed"):
        shutil.rmtree(folder)
    server.copy_fixtures("cases", CASES)
    return server


def add(ws, text):
    ws.write("cases/BUILD", ws.read("cases/BUILD") + text)


def test_only_the_case_that_needed_a_retry_is_flaky(ws, tmp_path):
    second_try = f"{{ ! mkdir {tmp_path}/tried; }}"
    cases = {"steady__op__Sin": "true", "unsteady__op__Cos": second_try}
    add(ws, f'case_test(name = "trig", cases = {cases}, flaky = True, tags = ["no-sandbox"])')
    expected = AS_IT_IS | {"Sin cpu": "passing", "Cos cpu": "flaky"}
    for _ in ("run", "cached"):
        ws.ok(*OBSERVE)
        assert ws.states(CSV) == expected

    # A build that reads the saved results agrees.
    shutil.copytree(ws.root / "coverage_observed/results", ws.root / "cases/saved")
    build = ws.read("cases/BUILD").replace('"op_tests"', '"op_results", "op_tests"')
    ws.write("cases/BUILD", build.replace('[":tests"]', '[":tests", ":results"]'))
    add(ws, '\nop_results(name = "results", srcs = glob(["saved/**"]))')
    ws.ok("build", "//cases:coverage_csv")
    assert ws.states("bazel-bin/cases/coverage.csv") == expected


def test_odd_names_and_half_written_xml_and_then_a_run_that_bazel_refuses(ws):
    add(
        ws,
        """
case_test(name = "ops", tags = ["op=Exp"])
case_test(name = "ops/Log", cases = {"a": "true", "b": "false"}, tags = ["op=Log"])
case_test(name = "issue#12", tags = ["op=Pow"])
case_test(name = "t__op__Div", cases = {"a": "exit 1"})
""",
    )
    assert "the XML of //cases:t__op__Div cannot be read" in ws.ok(*OBSERVE)
    more = {"Exp cpu": "passing", "Log cpu": "partial", "Pow cpu": "passing", "Div cpu": "failing"}
    assert ws.states(CSV) == AS_IT_IS | more

    def files():
        return {f: f.read_bytes() for f in ws.root.glob("coverage_observed/**/*") if f.is_file()}

    before = files()
    for flag, words in {"--no_such_flag": "exit code 2", "--nobuild": "no test ran"}.items():
        ended = ws.run(*OBSERVE, "--", flag)
        assert (ended.returncode, words in ended.stdout) == (2, True), ended.stdout
        assert files() == before


def test_two_reports_of_one_name_keep_their_own_folders(ws):
    ws.copy_fixtures("cases/more", CASES)
    ws.write("cases/more/BUILD", ws.read("cases/BUILD").replace("Mul", "Div"))
    ws.ok(*OBSERVE)
    other = "cases.more.coverage_observed/coverage"
    assert f"Wrote {other}.md" in ws.ok("run", "//cases/more:coverage_observe")
    assert ws.states(CSV) == AS_IT_IS
    assert ws.states(other + ".csv")["Div cpu"] == "partial"


def test_one_label_in_two_configurations(ws, opcov, tmp_path):
    cases = {"a": "true", "b": "echo $PWD | grep -qv -e -opt/"}
    add(ws, f'case_test(name = "t__op__Div", cases = {cases})')
    for mode in ("opt", "fastbuild"):
        flags = f"--build_event_json_file={tmp_path / mode}", "--compilation_mode", mode
        ws.run("test", *flags, "//cases:t__op__Div")
    opcov.write("both.json", b"".join((tmp_path / m).read_bytes() for m in ("opt", "fastbuild")))
    cell = opcov.cells("--results=cpu=both.json")["Div", "cpu"]
    assert (cell["state"], cell["passed"], cell["failed"]) == ("partial", "1", "1")


@pytest.fixture
def renamed(ws):
    """The module `my_runtime`, which the workspace knows as `@rt`."""
    if ws.version.startswith("7"):
        pytest.skip("WORKSPACE has no modules")
    module = ws.read("MODULE.bazel")
    ws.write("cases/rt/MODULE.bazel", 'module(name = "my_runtime")')
    ws.write("cases/rt/t/case_test.bzl", ws.read("cases/case_test.bzl"))
    ws.write(
        "cases/rt/t/BUILD",
        """
load(":case_test.bzl", "case_test")
package(default_visibility = ["//visibility:public"])
case_test(name = "x__op__Div", cases = {"a": "false"})
case_test(name = "x__op__Sub", cases = {"a": "true", "b": "false"})
test_suite(name = "suite")
""",
    )
    dependency = 'bazel_dep(name = "my_runtime", repo_name = "rt")\n'
    override = 'local_path_override(module_name = "my_runtime", path = "cases/rt")\n'
    ws.write("MODULE.bazel", module + dependency + override)
    yield ws
    ws.write("MODULE.bazel", module)


def test_a_repository_that_the_list_and_the_events_name_differently(renamed, opcov, tmp_path):
    ws, expected = renamed, {"Div cpu": "failing", "Sub cpu": "partial"}
    listed = re.findall("^@rt//.*", ws.ok("query", "tests(@rt//t:suite)"), re.MULTILINE)
    ws.write("cases/listed.txt", "\n".join(listed))
    ws.fails("test", f"--build_event_json_file={tmp_path}/events.json", "@rt//t:suite")
    found = opcov.cells(f"--passing=cpu={ws.root}/cases/listed.txt", "--results=events.json")
    assert {" ".join(key): cell["state"] for key, cell in found.items()} == expected

    build = ws.read("cases/BUILD")
    for tests in ('passing_labels = ["listed.txt"]', 'passing = ["@rt//t:suite"]'):
        ws.write("cases/BUILD", build.replace('passing = [":suite"]', tests))
        ws.ok(*OBSERVE)
        assert ws.states(CSV) == expected


def run_workflow(ws, folder):
    """Runs the example's commands, as GitHub does for a pull request. Returns those that fail."""
    text = ws.read("examples/github_actions/coverage.yml")
    text = text.replace("//docs:", "//cases:").replace("docs/baseline", "cases/baseline")
    gh = shlex.join([str(pathlib.Path(sys.executable).resolve()), str(FIXTURES / "gh.py")])
    # These are functions, since `bazelw` would start a `bazel` on the PATH, and so itself.
    programs = f'bazel() {{ ./bazelw "$@"; }}; gh() {{ {gh} "$@"; }}\n'
    environment = ws.environment | {
        "COMMENTS": str(folder / "comments.json"),
        "GITHUB_REPOSITORY": "us/runtime",
        "GITHUB_STEP_SUMMARY": str(folder / "summary.md"),
        "RUNNER_TEMP": str(folder),
    }
    failed = {}
    for step in yaml.safe_load(re.sub(r"\$\{\{.*?\}\}", "7", text))["jobs"]["coverage"]["steps"]:
        ended = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", programs + step.get("run", "")],
            cwd=ws.root,
            env=environment | {name: str(value) for name, value in step.get("env", {}).items()},
            capture_output=True,
            encoding="utf-8",
        )
        if ended.returncode:
            failed[step["name"]] = ended.stderr
    return failed


@pytest.fixture
def cpu_only(ws):
    """A machine with no GPU, whose .bazelrc leaves out the tests that are tagged to need one."""
    ws.write("user.bazelrc", "test --test_tag_filters=-requires-gpu")
    yield ws
    ws.write("user.bazelrc", "")


def test_the_example_workflow_on_a_cpu_with_gpu_only_tests(cpu_only, tmp_path):
    ws = cpu_only
    if ws.version.startswith("7") or not (shutil.which("jq") or os.environ.get("CI")):
        pytest.skip("it needs jq, and one Bazel is enough")
    ws.copy_fixtures("cases", CASES | {"BUILD": "gpu.BUILD.txt"})
    ws.ok("run", "//cases:coverage_baseline_update")
    bot = {"login": "github-actions[bot]"}
    others = [{"id": 1, "user": bot, "body": "Another workflow's"}]
    comments = tmp_path / "comments.json"
    comments.write_text(json.dumps(others))

    assert run_workflow(ws, tmp_path) == {}
    found = cells((tmp_path / "observed/coverage.csv").read_text("utf-8"))
    assert {found[op, "gpu"]["state"] for op in ("Add", "Mul", "Neg")} == {"unknown"}
    *kept, ours = json.loads(comments.read_text())
    assert kept == others
    assert "Operator coverage: 0 regressions" in ours["body"]

    # A test that can run here still counts, and the next run edits its own comment.
    later = {"id": 3, "user": bot, "body": "A later one"}
    comments.write_text(json.dumps([*others, ours, later]))
    ws.write(
        "cases/BUILD", ws.read("cases/BUILD").replace('cpu")', 'cpu", cases = {"a": "false"})')
    )
    assert "Compare what happened with the baseline" in run_workflow(ws, tmp_path)
    first, ours, last = json.loads(comments.read_text())
    assert [first, last] == [*others, later]
    assert "Operator coverage: 1 regression," in ours["body"]
