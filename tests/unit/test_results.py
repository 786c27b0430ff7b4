"""Build events and JUnit XML, in place of what the suites expect."""

import json
import pathlib

import pytest

from tests.unit.samples import aborted, attempt, events, junit, model, rule, summary

ADD = "//t:s__op__Add"
LOG = "testlogs/t/s__op__Add/test.xml"
UNBUILT = {"id": {"targetCompleted": {"label": ADD}}, "completed": {}}


def observe(opcov, *middle, xml=None, suite="passing"):
    opcov.write("results/events.json", events(*middle))
    if xml is not None:
        opcov.write("results/" + LOG, xml)
    return f"--{suite}=x=" + opcov.write("t.txt", ADD), "--results=results"


@pytest.mark.parametrize(
    ("middle", "xml", "state", "note"),
    [
        ([summary(ADD, "PASSED")], None, "passing", ""),
        ([summary(ADD, "FAILED")], None, "failing", ""),
        ([summary(ADD, "TIMEOUT")], junit(["a"]), "failing", "timed out"),
        ([summary(ADD, "FAILED")], junit(["a"]), "failing", ""),
        ([summary(ADD, "PASSED")], junit(), "unknown", "ran no case"),
        ([summary(ADD, "PASSED")], junit(skipped=["a"]), "unknown", "ran no case"),
        ([aborted(ADD, "SKIPPED")], junit(["left over"]), "unknown", "skipped"),
        (
            [summary(ADD), attempt(ADD, "PASSED"), attempt(ADD, "FAILED", run=2)],
            None,
            "failing",
            "",
        ),
        ([summary(ADD, failed=[{}])], None, "failing", ""),
        ([summary(ADD), attempt(ADD, "PASSED")], None, "unknown", "has no verdict"),
        (
            [summary(ADD, "FLAKY"), attempt(ADD, "PASSED", 2), attempt(ADD, "FAILED")],
            None,
            "flaky",
            "",
        ),
        (
            [attempt(ADD, "FAILED"), attempt(ADD, "PASSED", 2), summary(ADD, "FLAKY")],
            None,
            "flaky",
            "",
        ),
        ([summary(ADD, "FLAKY")], junit(["a"]), "flaky", ""),
        ([summary(ADD, "FAILED_TO_BUILD")], junit(["a"]), "failing", "did not build"),
        ([UNBUILT], None, "failing", "did not build"),
        ([aborted(ADD, "ANALYSIS_FAILURE", "targetConfigured")], None, "failing", "did not build"),
        ([aborted(ADD, "INCOMPLETE")], None, "unknown", "the build stopped first"),
        ([summary(ADD, "INCOMPLETE"), attempt(ADD, "PASSED")], None, "unknown", "interrupted"),
    ],
)
def test_verdicts(opcov, middle, xml, state, note):
    cell = opcov.cells(*observe(opcov, *middle, xml=xml))["Add", "x"]
    assert (cell["state"], cell["evidence"]) == (state, "observed")
    assert note in cell["notes"]


def test_xml_with_no_cases_is_no_result_even_alone(opcov):
    opcov.write(LOG, junit())
    inputs = "--passing=x=" + opcov.write("t.txt", ADD), "--results", LOG
    assert opcov.cells(*inputs)["Add", "x"]["state"] == "unknown"


WHOLE = events(summary(ADD, "PASSED"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WHOLE[: WHOLE.rindex('{"id"')], "e.json:3: the event file is cut off"),
        (WHOLE[:-9], "may be cut off"),
        ("", "the event file is cut off"),
        (WHOLE + WHOLE.splitlines()[0], "the event file is cut off"),
        (events(summary(ADD, "PASSED"), exit_name="INTERRUPTED"), "the run was interrupted"),
        (events(aborted(ADD, "USER_INTERRUPTED")), "e.json:2: the run was interrupted"),
        (events(aborted(ADD, "LOADING_FAILURE", "patternSkipped")), "did not build"),
        (events(), "hold no test"),
        ('{"rows": []}', "e.json:1: this is JSON, but not a Bazel build event"),
    ],
)
def test_a_run_that_did_not_end_is_refused(opcov, text, message):
    opcov.write("t.txt", ADD)
    opcov.write("e.json", text)
    assert message in opcov.error("report", "--passing=x=t.txt", "--results=e.json")


def test_a_test_that_the_results_do_not_mention_keeps_its_expectation(opcov):
    inputs = observe(opcov, summary(ADD, "PASSED"))
    opcov.write("f.txt", "//t:other__op__Add\n//t:s__op__Mul")
    found = opcov.cells(*inputs, "--failing=x=f.txt")
    assert {op: (c["state"], c["evidence"]) for (op, _), c in found.items()} == {
        "Add": ("partial", "mixed"),
        "Mul": ("failing", "expected"),
    }


@pytest.mark.parametrize(
    ("suite", "status", "state", "kind"),
    [
        ("failing", "PASSED", "passing", "unexpected-pass"),
        ("passing", "FAILED", "failing", "unexpected-fail"),
    ],
)
def test_surprises(opcov, suite, status, state, kind):
    inputs = observe(opcov, summary(ADD, status), suite=suite)
    assert opcov.cells(*inputs)["Add", "x"]["state"] == state
    assert opcov("lint", *inputs).out.startswith(f"t.txt:1: {kind}: {ADD} is in a {suite} suite")


def test_ten_ops_of_which_eight_are_skipped(opcov):
    names = [f"op{n}" for n in range(10)]
    for name in names:
        opcov.write(f"m/test_{name}/model.onnx", model(name))
    cases = [f"test_{name}_cpu" for name in names]
    opcov.write("r.xml", junit(cases[:2], skipped=cases[2:]))
    assert "(2 of 10)" in opcov.ok("report", "--records=m", "--results=x=r.xml")


@pytest.mark.parametrize(
    "case",
    [
        '<testcase name="test_node[add_2d]"/>',
        '<testcase name="test_node[cpu-add_2d]"/>',
        '<testcase name="test_node[models/add_2d.onnx]"/>',
        '<testcase name="test_add_2d"/>',
        '<testcase name="Runs/add_2d" status="run" result="completed"/>',
        '<testcase name="Runs/3" value_param="&quot;add_2d&quot;"/>',
        '<testcase name="t"><properties><property name="op" value="Add"/></properties></testcase>',
    ],
)
def test_cases_join_records_by_name(opcov, case):
    opcov.write("add_2d.onnx", model("Add"))
    opcov.write("r.xml", f"<testsuite>{case}</testsuite>")
    found = opcov.cells("--records=add_2d.onnx", "--results=x=r.xml")
    assert {key: cell["passed"] for key, cell in found.items()} == {("Add", "x"): "1"}


@pytest.mark.parametrize(
    ("case", "state"),
    [
        ('<testcase name="a" status="notrun"/>', "unknown"),
        ('<testcase name="a" status="run" result="skipped"/>', "unknown"),
        ('<testcase name="a"><error/></testcase>', "failing"),
        ('<testcase name="a"><skipped type="pytest.xfail"/></testcase>', "failing"),
        ('<testcase name="a"><flakyFailure/></testcase>', "flaky"),
        ('<testcase name="a"/><testcase name="a"><failure/></testcase>', "partial"),
    ],
)
def test_each_runners_words(opcov, case, state):
    opcov.write("r.xml", f"<testsuite>{case}</testsuite>")
    assert opcov.cells("--results=x=r.xml")["a", "x"]["state"] == state


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (junit(["a"])[:-20], "malformed or cut off"),
        ("<html/>", "does not start with <testsuites>"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><testsuite/>', "it defines XML entities"),
        ('<!DOCTYPE a [<!ATTLIST a b CDATA "c">]><testsuite/>', "it defines attribute lists"),
        ("<testsuite>" * 200, "nested over 100 deep"),
    ],
)
def test_bad_xml(opcov, text, message):
    error = opcov.error("report", "--results=x=" + opcov.write("r.xml", text))
    assert error.startswith("r.xml:1: this is not JUnit XML")
    assert message in error


def three_cases(opcov):
    for name, op in (("a", "Add"), ("b", "Add"), ("c", "Mul")):
        opcov.write(f"m/{name}.onnx", model(op))
    opcov.write("p.jsonl", rule("//t:all", data=[f"//m:{name}.onnx" for name in "abc"]))
    return "--records=m", "--passing=x=p.jsonl", "--results=e.json"


def states(found):
    return [cell["state"] for cell in found.values()]


def test_events_lead_to_the_xml_and_its_cases(opcov):
    log = pathlib.Path(opcov.write("out dir/test.xml", junit(["a", "c"], failed=["b"])))
    opcov.write(
        "e.json", events(attempt("//t:all", "FAILED", xml=log), summary("//t:all", "FAILED"))
    )
    assert states(opcov.cells(*three_cases(opcov))) == ["partial", "passing"]


def test_only_the_case_that_needed_a_retry_is_flaky(opcov):
    first = pathlib.Path(opcov.write("1.xml", junit(["a", "b"], failed=["c"])))
    second = pathlib.Path(opcov.write("2.xml", junit(["a", "b", "c"])))
    tries = attempt("//t:all", "PASSED", 2, xml=second), attempt("//t:all", "FAILED", xml=first)
    opcov.write("e.json", events(*tries, summary("//t:all", "FLAKY")))
    assert states(opcov.cells(*three_cases(opcov))) == ["passing", "flaky"]


def test_a_case_that_the_xml_leaves_out_did_not_run(opcov):
    log = pathlib.Path(opcov.write("1.xml", junit(["a", "b"])))
    opcov.write(
        "e.json", events(attempt("//t:all", "PASSED", xml=log), summary("//t:all", "PASSED"))
    )
    assert states(opcov.cells(*three_cases(opcov))) == ["passing", "unknown"]


def test_machines_merge_each_with_its_backend(opcov):
    gpu_only = "//t:s__op__Mul__backend__gpu"
    opcov.write("t.txt", f"{ADD}\n{gpu_only}\n")
    opcov.write("cpu.json", events(summary(ADD, "PASSED"), aborted(gpu_only, "SKIPPED")))
    opcov.write("gpu.json", events(summary(ADD, "FAILED"), summary(gpu_only, "PASSED")))
    found = opcov.cells("--passing=t.txt", "--results=cpu=cpu.json", "--results=gpu=gpu.json")
    assert states(found) == ["passing", "failing", "unknown", "passing"]


def test_the_same_verdicts_give_the_same_bytes(opcov):
    opcov.write("t.txt", ADD)
    one = events(attempt(ADD, "FAILED"), summary(ADD, "FAILED", totalRunCount=1))
    other = events(summary(ADD, "FAILED", totalRunDurationMillis="9"))
    a, b = (
        opcov.ok(
            "report", "--passing=x=t.txt", "--results", opcov.write("e.json", text), "--format=json"
        )
        for text in (one, other)
    )
    assert a == b
    assert json.loads(a)["findings"][0]["kind"] == "unexpected-fail"


def test_results_of_other_tests_are_not_dropped_in_silence(opcov, caplog):
    opcov.cells(*observe(opcov, summary(ADD, "PASSED"), summary("//lib:unrelated", "FAILED")))
    assert "//lib:unrelated" in caplog.text
    assert "names no backend" in opcov.error("report", "--results=results")


def scores(found):
    return {key: (cell["state"], cell["passed"], cell["failed"]) for key, cell in found.items()}


def test_cases_of_one_name_in_two_groups_keep_their_own_verdicts(opcov):
    add = '<testcase classname="AddTest" name="Basic"><property name="op" value="Add"/><failure/>'
    abs_ = '<testcase classname="AbsTest" name="Basic"><property name="op" value="Abs"/>'
    opcov.write(
        "testlogs/k/t/test.xml", f"<testsuite>{add}</testcase>{abs_}</testcase></testsuite>"
    )
    assert states(opcov.cells("--results=x=testlogs")) == ["passing", "failing"]


@pytest.mark.parametrize(
    ("status", "inside", "state"),
    [
        ("TIMEOUT", '<testcase name="t/s__op__Add"/>', "failing"),
        ("PASSED", "", "unknown"),
        (None, '<testcase name="t/s__op__Add"><error/></testcase>', "failing"),
    ],
)
def test_bazels_xml_names_its_target_wherever_it_is_saved(opcov, status, inside, state):
    inputs = ["--passing=x=" + opcov.write("t.txt", ADD), "--results=r.xml"]
    opcov.write(
        "r.xml", f'<testsuites><testsuite name="t/s__op__Add">{inside}</testsuite></testsuites>'
    )
    if status:
        inputs.append("--results=" + opcov.write("e.json", events(summary(ADD, status))))
    assert states(opcov.cells(*inputs)) == [state]


def test_a_failing_record_of_other_ops_is_not_lost(opcov):
    opcov.write("m/add.onnx", model("Add"))
    opcov.write("m/expanded.onnx", model("Neg", "Sub"))
    inputs = (
        *observe(opcov, summary(ADD, "FAILED"), xml=junit(["add"], ["expanded"])),
        "--records=m",
    )
    report = json.loads(opcov.ok("report", *inputs, "--format=json"))
    assert [failure["record"] for failure in report["unattributed_failures"]] == ["expanded"]
    assert states(opcov.cells(*inputs)) == ["passing", "unknown", "unknown"]


def test_runs_that_disagree_are_flaky_if_bazel_says_so(opcov):
    opcov.write("results/testlogs/t/s__op__Add/run_1_of_2/test.xml", junit(failed=["a"]))
    opcov.write("results/testlogs/t/s__op__Add/run_2_of_2/test.xml", junit(["a"]))
    assert states(opcov.cells(*observe(opcov, summary(ADD, "FLAKY")))) == ["flaky"]


def test_a_marked_failure_in_a_target_that_passed(opcov):
    xfail = '<testcase name="b"><skipped type="pytest.xfail"/></testcase>'
    xpass = '<testcase name="c"><failure message="[XPASS(strict)] old"/></testcase>'
    xml = f'<testsuite><testcase name="a"/>{xfail}{xpass}</testsuite>'
    inputs = observe(opcov, summary(ADD, "PASSED"), xml=xml)
    assert scores(opcov.cells(*inputs)) == {("Add", "x"): ("partial", "2", "1")}
    assert "unexpected-pass: c is marked as an expected failure" in opcov("lint", *inputs).out


@pytest.mark.parametrize("file", ["r.xml", "testlogs/k/t/test.xml"])
def test_each_case_can_name_its_backend(opcov, file):
    opcov.write(file, junit(["t[Add-cpu-a]", "t[Add-cpu-b]", "t[Add-gpu-a]"], ["t[Add-gpu-b]"]))
    found = opcov.cells("--results", file, r"--name-pattern=\[(?P<op>\w+)-(?P<backend>\w+)")
    assert scores(found) == {
        ("Add", "cpu"): ("passing", "2", "0"),
        ("Add", "gpu"): ("partial", "1", "1"),
    }


def test_xml_that_cannot_be_there_is_absent(opcov):
    tried = attempt(ADD, "PASSED", xml=pathlib.Path("x" * 5000))
    assert states(opcov.cells(*observe(opcov, tried, summary(ADD, "PASSED")))) == ["passing"]


def test_the_cases_that_bazel_makes_up_for_shards_are_one(opcov):
    for shard, ending in ((1, "failed"), (2, "passed")):
        made_up = junit(**{ending: [f"t/s__op__Add.sh_shard_{shard}/2"]})
        opcov.write(f"results/testlogs/t/s__op__Add/shard_{shard}_of_2/test.xml", made_up)
    found = opcov.cells(*observe(opcov, summary(ADD, "FAILED")))
    assert scores(found) == {("Add", "x"): ("failing", "0", "1")}


def test_an_earlier_try_is_passed_over_even_by_name(opcov):
    tried = opcov.write("testlogs/t/s__op__Add/test_attempts/attempt_1.xml", junit(failed=["a"]))
    found = opcov.cells("--results", f"x={tried}", "x=" + opcov.write(LOG, junit(["a"])))
    assert scores(found) == {("Add", "x"): ("passing", "1", "0")}


def test_a_case_that_many_files_have_counts_once(opcov):
    for run in range(1500):
        case = f'<testcase name="t__op__Add"><failure message="{run:04}"/></testcase>'
        opcov.write(f"r/{run:04}.xml", f"<testsuite>{case}</testsuite>")
    assert scores(opcov.cells("--results=x=r")) == {("Add", "x"): ("failing", "0", "1")}
