"""Runs that a filter cuts down, and the joining of CI jobs. tests/e2e runs the real Bazel."""

import json
import pathlib
import shlex
import sys

import pytest

from tests.support import cells
from tests.unit.samples import BAZEL, attempt, events, junit, summary

CPU, GPU = "//t:s__op__Add__backend__cpu", "//t/gpu:s__op__Add__backend__gpu"
BUILT = {"id": {"targetCompleted": {"label": GPU}}, "completed": {"success": True}}


def run_of(*ended, flags=("--test_tag_filters=-requires-gpu",), pattern="//t/..."):
    options = {"id": {"optionsParsed": {}}, "optionsParsed": {"cmdLine": flags}}
    return events(options, {"id": {"pattern": {"pattern": [pattern]}}, "expanded": {}}, *ended)


def observe(opcov, folder, *flags, run=""):
    opcov.write("next.json", run)
    bazel = shlex.join([sys.executable, opcov.write("bazel.py", BAZEL)])
    listed = opcov.write("t.txt", f"{CPU}\n{GPU}\n")
    return "observe", f"--bazel={bazel}", f"--passing={listed}", f"--output-dir={folder}", *flags


def gpu_cell(name):
    return json.loads(pathlib.Path(name).read_bytes())["rows"][0]["cells"][1]


@pytest.mark.parametrize("more", [[], [BUILT]], ids=["build_tests_only", "built"])
@pytest.mark.parametrize("pattern", ["//t/...", "//...", "//t/gpu:all", "//suites:every"])
def test_a_test_that_a_filter_leaves_out_did_not_run_here(opcov, more, pattern):
    run = run_of(summary(CPU, "PASSED"), *more, pattern=pattern)
    opcov.ok(*observe(opcov, "listed", run=run))
    opcov.ok(*observe(opcov, "matched", f"--tests={pattern}", "--tag-filter=-gpu", run=run))
    opcov.ok("report", "--passing=t.txt", "--results=next.json", "--output=read.json")
    for name in "listed/coverage.json", "matched/coverage.json", "read.json":
        cell = gpu_cell(name)
        assert (cell["state"], cell["unavailable"], cell["unreported"]) == ("UNKNOWN", 1, 0)


@pytest.mark.parametrize(
    "how",
    [{"flags": ["--test_tag_filters=-slow", "--test_tag_filters="]}, {"pattern": "//t:all"}],
)
def test_no_filter_excuses_a_test_that_the_run_was_not_asked_for(opcov, how):
    opcov.write("t.txt", f"{CPU}\n{GPU}\n")
    opcov.write("e.json", run_of(summary(CPU, "PASSED"), **how))
    opcov.ok("report", "--passing=t.txt", "--results=e.json", "--output=read.json")
    assert not gpu_cell("read.json")["unavailable"]


def test_filtered_runs_add_up(opcov):
    opcov.write("t.txt", f"{CPU}\n{GPU}\n")
    opcov.write("a.json", run_of(summary(CPU, "PASSED"), BUILT))
    opcov.write("b.json", run_of(summary(GPU, "FAILED")))
    found = opcov.cells("--passing=t.txt", "--results", "a.json", "b.json")
    assert [cell["state"] for cell in found.values()] == ["passing", "failing"]


@pytest.mark.parametrize("pattern", ["(?P<op>.+)_test", r"^(?P<op>\w+)_test$", r"(?P<op>\w+)_test"])
def test_a_pattern_reads_the_target_s_name_where_bazel_made_the_xml_up(opcov, pattern):
    xml = pathlib.Path(opcov.write("test.xml", junit(["k/add_n_test.sh"])))
    ended = attempt("//k:add_n_test", "PASSED", xml=xml), summary("//k:add_n_test", "PASSED")
    inputs = "--results=cpu=" + opcov.write("e.json", events(*ended)), f"--name-pattern={pattern}"
    declared = "--declared=" + opcov.write("ops.txt", "AddN")
    ran = opcov("report", declared, *inputs, "--names=loose", "--format=csv")
    assert {key: cell["passed"] for key, cell in cells(ran.out).items()} == {("AddN", "cpu"): "1"}
    assert not ran.err


@pytest.fixture
def jobs(opcov):
    for name, label in ("cpu", CPU), ("gpu", GPU):
        opcov.ok(*observe(opcov, name, run=run_of(summary(label, "PASSED"))))
    opcov.ok(*observe(opcov, "both", "--join=cpu", "--join=gpu"))
    opcov.ok("ratchet", "both/coverage.json", "--baseline=baseline.json", "--update")
    return opcov


def test_jobs_are_joined(jobs):
    found = cells(pathlib.Path("both/coverage.csv").read_text(encoding="utf-8"))
    assert [cell["state"] for cell in found.values()] == ["passing", "passing"]


@pytest.mark.parametrize("folder", ["absent", "empty"])
def test_a_job_that_left_no_results_is_an_error(jobs, folder):
    pathlib.Path("empty/results").mkdir(parents=True)
    error = jobs.error(*observe(jobs, "out", "--join=cpu", f"--join={folder}"))
    assert f"{folder}: this holds no results" in error


def test_a_job_that_is_not_joined_fails_the_gate_unless_it_was_skipped(jobs):
    ratchet = "ratchet", "out/coverage.json", "--baseline=baseline.json"
    jobs.ok(*observe(jobs, "out", "--join=cpu"))
    assert jobs(*ratchet).code == 1
    jobs.ok(*observe(jobs, "out", "--join=cpu", "--skipped-backend=gpu"))
    jobs.ok(*ratchet)
    assert "gpu, whose job was skipped" in jobs.error(*ratchet, "--update")


def test_join_takes_no_flag_of_a_run(jobs):
    assert "--join=BACKEND=" in jobs.error(*observe(jobs, "out", "--join=cpu", "--run-backend=x"))


def test_a_saved_list_has_the_tests_that_bazel_would_run(opcov):
    tags = {"a": ["manual", "gpu"], "b": ["gpu", "broken"], "c": []}
    rules = (
        {"name": f"//t:{name}", "ruleClass": "sh_test", "attribute": [own]}
        for name in tags
        for own in [{"name": "tags", "stringListValue": tags[name]}]
    )
    opcov.write("rules", "\n".join(json.dumps({"rule": each}) for each in rules))
    script = "import sys; open('query', 'w').write(sys.argv[-1]); print(open('rules').read())"
    bazel = "--bazel=" + shlex.join([sys.executable, "-c", script])
    patterns = "--tests=//t:a", "--tests=//u/...", "--tag-filter=+gpu,-broken"
    opcov.ok("tests", "--saved=t.jsonl", bazel, *patterns, "--update")
    assert json.loads(pathlib.Path("t.jsonl").read_bytes())["rule"]["name"] == "//t:a"
    by_label, by_wildcard = pathlib.Path("query").read_text(encoding="utf-8").split(" + ")[1:]
    assert "manual" in by_wildcard and "manual" not in by_label
