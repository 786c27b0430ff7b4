"""What each runner means by its results. The samples are from real runs: see data/runners/make."""

import json
import pathlib

import pytest

from tests.unit.samples import events, junit, model, summary

SAMPLES = pathlib.Path(__file__).with_name("data") / "runners"
BY_NAME = r"--name-pattern=^(?:test_)?(?P<op>[a-z]+)(?:\.mlir)?$"


def report(opcov, name, *flags):
    opcov.write(name, (SAMPLES / name).read_bytes())
    return json.loads(opcov.ok("report", f"--results=x={name}", *flags, "--format=json"))


def endings(found):
    """Returns each row's state, and the reasons of its cases."""
    reasons = ["", *found["reasons"]]
    return {
        row["op"]["name"]: (
            cell["state"].lower(),
            *(reasons[case["reason"]] for run in cell["tests"] for case in run["cases"]),
        )
        for row in found["rows"]
        for cell in row["cells"]
    }


def surprises(found):
    return sorted(each["op"]["name"] for each in found["findings"] if "unexpected" in each["kind"])


@pytest.mark.parametrize("name", ["googletest.xml", "googletest.json"])
def test_googletest(opcov, name):
    for op in ("Sin", "Tan"):
        opcov.write(f"models/test_{op.lower()}/model.onnx", model(op))
    found = report(opcov, name, "--records=models", r"--name-pattern=(?P<op>\w+)OpTest")
    unequal = "Expected equality of these values:"
    assert endings(found) == {
        "Abs": ("partial", f"{unequal} 1 2 no half kernel"),
        "Cos": ("partial", f"{unequal} sizeof(TypeParam) Which is: 8 4u Which is: 4"),
        "Neg": ("unknown", "is disabled", "needs a GPU"),
        "Sin": ("passing",),
        "Tan": ("failing", f'{unequal} std::get<0>(GetParam()) Which is: "test_tan" "test_sin"'),
    }
    assert found["rows"][1]["cells"][0]["by_type"]["double"] == {"passed": 0, "failed": 1}


def test_ctest(opcov):
    assert endings(report(opcov, "ctest.xml", BY_NAME)) == {
        "abs": ("passing",),
        "neg": ("failing", "wrong sign"),
        "sin": ("failing", "did not build"),
        "cos": ("unknown", "SKIP_RETURN_CODE=77"),
        "tan": ("unknown", "is disabled"),
        # This ctest does not say that it timed out.
        "exp": ("failing", ""),
        "log": ("failing", "lacks its working directory"),
        "pow": ("failing", "lacks the resources that it needs"),
    }


@pytest.mark.parametrize(("name", "xfail"), [("lit.json", "failing"), ("lit.xml", "passing")])
def test_lit(opcov, name, xfail):
    # The word that nothing is marked XFAIL or disabled is false here, and is believed.
    found = report(opcov, name, BY_NAME, "--no-xfail")
    ended = endings(found)
    assert {op: state for op, (state, *_) in ended.items()} == {
        "abs": "passing",
        "cos": "passing",
        "exp": "unknown",
        "log": "failing",
        "neg": "failing",
        "pow": "unknown",
        "sin": xfail,
        "tan": "unknown",
    }
    assert ended["neg"][1] == "error: failed to legalize"
    assert surprises(found) == ["cos"]
    unavailable = {row["op"]["name"] for row in found["rows"] if row["cells"][0]["unavailable"]}
    # Only the JSON tells `UNSUPPORTED: system-darwin` from `UNSUPPORTED: true`.
    assert unavailable == ({"pow", "tan"} if name == "lit.json" else {"exp", "pow", "tan"})


@pytest.mark.parametrize(
    ("output", "code"),
    [
        ("Test does not support the following features and/or targets: system-darwin", 0),
        ("Test does not support the following features and/or targets: asan, true", 1),
        ("Test requires the following unavailable features: gpu", 0),
        ("Test requires the following unavailable features: false", 1),
    ],
)
def test_lit_can_disable_a_test_on_one_host_or_on_all(opcov, output, code):
    for name, ended in (("old", "PASS"), ("new", "UNSUPPORTED")):
        tests = [{"name": "Ops :: abs.mlir", "code": ended, "output": output}]
        tests.append({"name": "Ops :: exp.mlir", "code": "PASS"})
        opcov.write("lit.json", json.dumps({"tests": tests}))
        opcov.ok("report", "--results=x=lit.json", BY_NAME, f"--output={name}.json")
    assert opcov("diff", "old.json", "new.json").code == code


@pytest.mark.parametrize("name", ["googletest_no_device.xml", "googletest_no_device.json"])
def test_googletest_skips_all_in_a_global_environment(opcov, name):
    ended = endings(report(opcov, name, r"--name-pattern=(?P<op>\w+)OpTest"))
    assert ended["Abs"] == ("unknown", "was not run", "was not run")
    assert {state for state, *_ in ended.values()} == {"unknown"}


@pytest.mark.parametrize("name", ["pytest_each.xml", "pytest_subtests.xml"])
def test_pytest_can_count_more_than_its_cases(opcov, name):
    found = report(opcov, name, BY_NAME)
    assert endings(found) == {"abs": ("passing",), "neg": ("passing",)}
    assert not found["backends"][0]["gaps"]


def test_pytest(opcov):
    found = report(opcov, "pytest.xml", BY_NAME)
    assert endings(found) == {
        "abs": ("flaky", ""),
        "neg": ("failing", "ValueError: wrong sign in cases.py"),
        "sin": ("failing", "no kernel yet"),
        "cos": ("passing",),
        "tan": ("unknown", "it crashes"),
        "exp": ("passing",),
    }
    assert surprises(found) == ["cos", "exp"]


def test_an_interrupted_run_is_named(opcov):
    found = report(opcov, "pytest_interrupted.xml", BY_NAME)
    assert list(endings(found)) == ["cos"]
    assert "the run was interrupted" in opcov.ok("report", "--results=x=pytest_interrupted.xml")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("googletest_list.xml", "--gtest_list_tests"),
        ("googletest_list.json", "--gtest_list_tests"),
        ("pytest_setup_only.xml", "--setup-only"),
        ("lit.xml", "Give what `lit --output FILE.json` writes"),
        ("pytest_uncollected.xml", "could not be collected (ModuleNotFoundError"),
    ],
)
def test_a_file_that_does_not_show_what_passed_is_refused(opcov, name, cause):
    opcov.write(name, (SAMPLES / name).read_bytes())
    assert cause in opcov.error("report", f"--results=x={name}")


def test_an_interrupted_case_is_no_pass(opcov):
    opcov.write("r.xml", '<testsuite><testcase name="abs" result="interrupted"/></testsuite>')
    found = json.loads(opcov.ok("report", "--results=x=r.xml", BY_NAME, "--format=json"))
    assert endings(found) == {"abs": ("unknown", "was interrupted")}


def test_two_cases_of_one_name_both_count(opcov):
    case = '<testcase classname="Add" name="Add works">{}</testcase>'
    cases = case.format("") * 2 + case.format("<failure/>")
    opcov.write("r.xml", f'<testsuite name="Mocha Tests">{cases}</testsuite>')
    cell = opcov.cells("--results=x=r.xml", r"--name-pattern=(?P<op>\w+) works")["Add", "x"]
    assert (cell["passed"], cell["failed"]) == ("2", "1")


def test_a_target_that_fails_only_for_an_unexpected_pass_passes(opcov):
    xml = (
        '<testsuite><testcase name="a"><failure message="[XPASS(strict)]"/></testcase></testsuite>'
    )
    opcov.write("r/testlogs/t/s__op__Add/test.xml", xml)
    opcov.write("r/events.json", events(summary("//t:s__op__Add", "FAILED")))
    assert opcov.cells("--results=x=r")["Add", "x"]["state"] == "passing"


@pytest.mark.parametrize(
    ("given", "xml", "expected"),
    [
        ("cpu=", junit(["test_abs_cpu"], ["test_abs_cuda"]), {"cpu": "passing", "cuda": "failing"}),
        ("cpu=", junit(["test_abs_cpu"], skipped=["test_abs_cuda"]), {"cpu": "passing"}),
        ("", junit(["test_abs_cpu"], skipped=["test_abs_cuda"]), {"cpu": "passing"}),
        (
            "rt=",
            junit(["test_abs_cuda"], ["test_abs_cpu"]),
            {"rt": "failing", "rt-cuda": "passing"},
        ),
        ("npu=", junit(["test_abs_cpu"], skipped=["test_abs_cuda"]), {"npu": "passing"}),
        ("npu=", junit(["test_abs_cpu"], ["test_abs_npu"]), {"cpu": "passing", "npu": "failing"}),
        ("trt=", junit(["test_abs_cuda"], skipped=["test_abs_cpu"]), {"trt": "passing"}),
        (
            "CUDA_EP=",
            junit(["test_abs_cuda"], ["test_abs_cpu"]),
            {"CUDA_EP": "passing", "CUDA_EP-cpu": "failing"},
        ),
    ],
)
@pytest.mark.parametrize("file", ["r.xml", "testlogs/t/backend_test/test.xml"])
def test_a_case_is_on_the_device_in_its_name(opcov, file, given, xml, expected):
    opcov.write("models/test_abs/model.onnx", model("Abs"))
    found = opcov.cells("--records=models", f"--results={given}{opcov.write(file, xml)}")
    assert {backend: cell["state"] for (_, backend), cell in found.items()} == expected
    assert not any(cell["notes"] for cell in found.values())


@pytest.mark.parametrize("others", [[], ["test_abs"]])
def test_a_name_can_end_in_a_device_by_chance(opcov, others):
    opcov.write("r.xml", junit(["test_copy_to_cuda", *others]))
    assert {backend for _, backend in opcov.cells("--results=cpu=r.xml")} == {"cpu"}


def test_each_device_can_have_a_file_of_its_own(opcov):
    opcov.write("r/a.xml", junit(["test_abs_cpu"]))
    opcov.write("r/b.xml", junit(failed=["test_abs_cuda"]))
    found = {backend: cell["state"] for (_, backend), cell in opcov.cells("--results=rt=r").items()}
    assert found == {"rt": "passing", "rt-cuda": "failing"}


@pytest.mark.parametrize(
    ("endings", "state"),
    [("pf", "partial"), ("fp", "partial"), ("ppp", "flaky"), ("ppf", "failing")],
)
def test_tries_in_a_suite_of_another_name(opcov, endings, state):
    cases = (f'<testcase name="test_abs">{"<failure/>" * (e == "f")}</testcase>' for e in endings)
    opcov.write("r.xml", f'<testsuite name="ours">{"".join(cases)}</testsuite>')
    assert opcov.cells("--results=x=r.xml", BY_NAME)["abs", "x"]["state"] == state


def test_a_folder_can_hold_other_tables_and_a_broken_run(opcov):
    opcov.write("r/a.xml", junit(["test_abs"]))
    opcov.write("r/b.xml", (SAMPLES / "pytest_uncollected.xml").read_bytes())
    opcov.write("r/jobs.csv", "name,status\nbuild,running\n")
    page = opcov.ok("report", "--results=x=r", BY_NAME)
    assert "could not be collected" in page and "jobs.csv" in page


@pytest.mark.parametrize("file", ["r.xml", "testlogs/t/all/test.xml"])
@pytest.mark.parametrize(
    ("passing", "failing", "flags"),
    [
        ('"a__op__Add__backend__cpu"', '"b__op__Add__backend__cpu[f16]"', []),
        ('"a__op__Add__backend__cpu"', '"b__op__Add__backend__cpu/0" value_param="f16"', []),
        ('"Add_on_cpu"', '"Add_on_cpu[f16]"', ["--name-pattern=(?P<op>.+)_on_(?P<backend>.+)"]),
        (
            '"Add_on_cpu"',
            '"Add_on_cpu/1" value_param="f16"',
            ["--name-pattern=(?P<op>.+)_on_(?P<backend>.+)"],
        ),
    ],
)
def test_parameters_are_no_part_of_a_key(opcov, file, passing, failing, flags):
    cases = f"<testcase name={passing}/><testcase name={failing}><failure/></testcase>"
    found = opcov.cells("--results", opcov.write(file, f"<testsuite>{cases}</testsuite>"), *flags)
    assert {key: cell["state"] for key, cell in found.items()} == {("Add", "cpu"): "partial"}


@pytest.mark.parametrize("name", ["go_junit_report.xml", "gotestsum.xml"])
def test_go(opcov, name):
    found = report(opcov, name, r"--name-pattern=^Test(?P<op>\w+)")
    ended = endings(found)
    assert ended.pop("Pow")[0] == "failing"
    assert ended == {
        "Abs": ("passing",),
        "Add": ("partial", "wrong sum"),
        "Mul": ("unknown", "no device"),
        "Neg": ("unknown", "no device"),
    }
    assert found["backends"][0]["gaps"] == ["the run was interrupted by a panic"]


def test_surefire_counts_each_try_as_a_test(opcov):
    found = report(opcov, "surefire.xml", r"--name-pattern=^test(?P<op>\w+)")
    assert endings(found) == {
        "Abs": ("passing",),
        "Add": ("failing", "wrong sum"),
        "Div": ("failing", "by zero"),
        "Mul": ("unknown", "later"),
        "Neg": ("unknown", "no device"),
        "Pow": ("flaky", "first try"),
    }
    assert found["backends"][0]["gaps"] == []


@pytest.mark.parametrize(("name", "add"), [("mocha.xml", "failing"), ("node.xml", "unknown")])
def test_javascript(opcov, name, add):
    ended = endings(report(opcov, name, BY_NAME))
    assert (ended["abs"], ended["add"][0]) == (("passing",), add)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("mocha_dry_run.xml", "`mocha --dry-run`"),
        ("mocha_junit_dry_run.xml", "`mocha --dry-run`"),
        ("node_empty.xml", "an empty `describe`"),
    ],
)
def test_javascript_that_only_looks_passed(opcov, name, cause):
    opcov.write(name, (SAMPLES / name).read_bytes())
    assert cause in opcov.error("report", f"--results=x={name}")


def test_mocha_tests_that_are_too_quick_to_time(opcov):
    assert endings(report(opcov, "mocha_dry_run.xml", BY_NAME, "--no-dry-run"))["abs"] == (
        "passing",
    )


def test_a_test_for_other_hosts_in_lits_xml_is_no_regression(opcov):
    start = '<testsuites time="1"><testsuite name="s" tests="2" failures="0" skipped="{}">'
    start += '<testcase classname="s.s" name="exp.mlir"/>'
    case = '<testcase classname="s.s" name="abs.mlir">{}</testcase></testsuite></testsuites>'
    opcov.write("old.xml", (start + case).format(0, ""))
    opcov.write(
        "new.xml", (start + case).format(1, '<skipped message="Unsupported configuration"/>')
    )
    assert "UNSUPPORTED: true" in opcov.error("report", "--results=x=new.xml", BY_NAME)
    for name in ("old", "new"):
        opcov.ok(
            "report", f"--results=x={name}.xml", BY_NAME, "--no-xfail", f"--output={name}.json"
        )
    assert "this host cannot run" in opcov.ok("diff", "old.json", "new.json")
