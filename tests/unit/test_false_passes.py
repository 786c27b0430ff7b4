"""A pass needs evidence that the case ran and passed. An ordinary run raises no alarm."""

import json
import pathlib

import pytest

from tests.unit.samples import attempt, events, summary

BY_NAME = "--name-pattern=(?P<op>Add|Mul)"
ADD = '<testcase classname="t" name="Add"/>'
PROBES = "backend_name,op_name,op_params,test_mode,supported\nCPU,ADD,a,support,1\n"


def read(opcov, name, text, *flags):
    """Returns the state of the first cell, and the gaps in its backend's results."""
    opcov.write(name, text)
    found = json.loads(opcov.ok("report", f"--results=x={name}", BY_NAME, *flags, "--format=json"))
    return found["rows"][0]["cells"][0]["state"].lower(), found["backends"][0]["gaps"]


def refusal(opcov, name, text):
    return opcov.error("report", f"--results=x={opcov.write(name, text)}", BY_NAME)


def case(attributes="", inner=""):
    return f'<testsuite><testcase name="Add" {attributes}>{inner}</testcase></testsuite>'


@pytest.mark.parametrize(
    ("xml", "state"),
    [
        *(
            (case(f'status="{word}"'), "failing")
            for word in "error failure timeout crashed".split()
        ),
        (case('status="Timed Out"'), "failing"),
        (case('status="run" result="FAILED"'), "failing"),
        (case('Status="failed"'), "failing"),
        (case('conclusion="failure"'), "failing"),
        (case('success="false"'), "failing"),
        (case('failures="1"'), "failing"),
        (case('status="notrun"'), "unknown"),
        (case('ignored="true"'), "unknown"),
        (case(inner='<properties><property name="status" value="fail"/></properties>'), "failing"),
        (case(inner='<skipped type="XFAIL" message="expected failure"/>'), "failing"),
        (case('status="passed" failures="0" assertions="3"'), "passing"),
        (case('classname="error"', "<system-err>failed</system-err>"), "passing"),
    ],
)
def test_what_a_case_says_of_itself(opcov, xml, state):
    assert read(opcov, "r.xml", xml) == (state, [])


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (case('status="blocked"'), "has the status 'blocked'"),
        (case('verdict="2"'), "has the status '2'"),
        (case(inner="<aborted/>"), "holds the element <aborted>"),
        (case(inner="<rerunFailure/>"), "holds the element <rerunFailure>"),
        (f'<testsuite tests="0">{ADD}</testsuite>', "no case ran"),
        (
            # A fixture failed, and pytest counts that.
            f'<testsuite name="pytest" tests="1" errors="1">{ADD}'
            '<testcase name="Mul"><error/></testcase></testsuite>',
            "--setup-only",
        ),
        (
            f'<testsuites name="jest tests"><testsuite tests="1">{ADD * 2}</testsuite>'
            "</testsuites>",
            "`todo`",
        ),
    ],
)
def test_what_is_not_understood_is_refused(opcov, xml, cause):
    assert cause in refusal(opcov, "r.xml", xml)


def test_a_googletest_case_with_no_status(opcov):
    cases = [{"name": "Mul", "status": "RUN"}, {"name": "Add"}]
    text = json.dumps({"testsuites": [{"name": "t", "testsuite": cases}]})
    assert "no case ran" in refusal(opcov, "r.json", text)


@pytest.mark.parametrize(
    ("more", "state"),
    [
        ({"failed": True}, "failing"),
        ({"errors": [{"message": "no"}]}, "failing"),
        ({"passed": False}, "failing"),
        ({"failed": False, "errors": [], "line": 3}, "passing"),
    ],
)
def test_a_status_in_googletests_json_that_is_not_text(opcov, more, state):
    cases = [{"name": "Add", "status": "RUN", **more}]
    text = json.dumps({"testsuites": [{"name": "t", "testsuite": cases}]})
    assert read(opcov, "r.json", text)[0] == state


def test_blank_lines_before_the_xml_count_in_a_message(opcov):
    assert "r.xml:3: " in refusal(opcov, "r.xml", "\n\n" + case('status="blocked"'))


def test_results_that_the_lists_of_two_backends_name_need_a_backend(opcov):
    lists = (
        f"--passing=x={opcov.write('x.txt', 'Add')}",
        f"--failing=y={opcov.write('y.txt', 'Add')}",
    )
    error = opcov.error("report", *lists, f"--results={opcov.write('r.xml', case())}", BY_NAME)
    assert "names no backend" in error


GAPS = [
    (f'<testsuite tests="5">{ADD}<error message="SIGSEGV"/></testsuite>', "failed (SIGSEGV)"),
    (f"<testsuites><testsuite>{ADD}</testsuite><failure/></testsuites>", "was interrupted"),
    (f'<testsuite tests="5">{ADD}</testsuite>', "only 1 of its 5 cases"),
    (f'<testsuite tests="1" errors="1">{ADD}</testsuite>', "counts 1 as failed"),
    (f'<testsuite tests="1" skipped="1">{ADD}</testsuite>', "counts 1 as skipped"),
]


@pytest.mark.parametrize(("xml", "gap"), GAPS)
def test_a_suite_that_does_not_add_up(opcov, xml, gap):
    (found,) = read(opcov, "r.xml", xml)[1]
    assert gap in found


def by_events(xml):
    return events(attempt("//t:Add", "PASSED", xml=pathlib.Path(xml)), summary("//t:Add", "PASSED"))


@pytest.mark.parametrize("xml", [xml for xml, _ in GAPS])
def test_xml_that_events_lead_to_has_the_same_gap(opcov, xml):
    gaps = read(opcov, "r.xml", xml)[1]
    assert read(opcov, "events.json", by_events("r.xml"))[1] == gaps


def test_a_gap_is_on_the_backends_of_its_file_and_on_no_other(opcov):
    twins = '<testcase name="Add_cpu"/><testcase name="Add_cuda"/>'
    opcov.write("cut.xml", f'<testsuite tests="5">{twins}</testsuite>')
    opcov.write("whole.xml", case())
    flags = "--results=cpu=cut.xml", "--results=cpu_ref=whole.xml", "--format=json"
    backends = json.loads(opcov.ok("report", "--name-pattern=(?P<op>Add)", *flags))["backends"]
    has_gaps = {each["name"]: bool(each["gaps"]) for each in backends}
    assert has_gaps == {"cpu": True, "cuda": True, "cpu_ref": False}


def test_a_passing_target_whose_xml_is_not_understood(opcov):
    opcov.write("r.xml", case('status="blocked"'))
    (gap,) = read(opcov, "events.json", by_events("r.xml"))[1]
    assert gap == "the XML of //t:Add does not show which cases passed"


def test_a_target_that_only_set_its_tests_up_has_not_passed(opcov):
    opcov.write("r.xml", f'<testsuite name="pytest" tests="0">{ADD}</testsuite>')
    assert read(opcov, "events.json", by_events("r.xml")) == ("unknown", [])


ORDINARY = {
    "Catch2 counts assertions": f'<testsuite tests="3" hostname="tbd">{ADD}</testsuite>',
    "so does doctest": f'<testsuite tests="3" doctest_version="2.4.11">{ADD}</testsuite>',
    "mocha leaves out skips": (
        '<testsuites tests="3" skipped="2"><testsuite name="Root Suite" tests="0"/>'
        f'<testsuite tests="3" failures="0">{ADD}</testsuite></testsuites>'
    ),
    "node counts a suite as a test": (
        f'<testsuite tests="2">{ADD}<testsuite tests="1">{ADD}</testsuite></testsuite>'
    ),
    "jest": f'<testsuites name="jest tests"><testsuite tests="1">{ADD}</testsuite></testsuites>',
    "Bazel makes one up": (
        '<testsuites><testsuite name="t/Add" tests="1" failures="0" errors="0">'
        '<testcase name="t/Add" status="run" duration="0" time="0"></testcase>'
        "<system-out>Generated test.log</system-out></testsuite></testsuites>"
    ),
}


@pytest.mark.parametrize("runner", ORDINARY)
def test_an_ordinary_run_has_no_gap(opcov, runner):
    assert read(opcov, "r.xml", ORDINARY[runner]) == ("passing", [])


def test_a_failure_that_a_retry_mended_is_no_gap(opcov):
    xml = case(inner="<flakyFailure><stackTrace/></flakyFailure>")
    assert read(opcov, "r.xml", xml.replace("<testsuite", '<testsuite failures="1"')) == (
        "flaky",
        [],
    )


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("name,op,outcome\n#1 small,Add,fail\nx,Add,pass\n", "partial"),
        ("name,op,outcome\n# small,Add,fail\nx,Add,pass\n", "partial"),
        ("name,op,outcome,reason\n#1,Add,fail\nx,Add,pass\n", "partial"),
        ("outcome,name,op\n# Run on a, b, and c\npass,x,Add\n", "passing"),
        ("op,outcome\n# Add,fail\nAdd,pass\n", "passing"),
        (",op,outcome\n0,Add,fail\n", "failing"),
        ('"","op","outcome"\n"1","Add","fail"\n', "failing"),
        (",op,outcome\ntest_a,Add,fail\ntest_b,Add,pass\n", "partial"),
        ("op,outcome,reason\nAdd,\x1b[31mfail\x1b[0m,\x1b[1;31mwrong\x1b[0m\n", "failing"),
        ("\ufeffop,outcome\nAdd,pass\n\ufeffop,outcome\nAdd,fail\n", "partial"),
        ('\ufeff"op","outcome"\nAdd,pass\n\ufeff"op","outcome"\nAdd,fail\n', "partial"),
        (PROBES + "ggml_cuda_init: found 1 CUDA devices:\nCPU,ADD,b,support,0\n", "partial"),
        (PROBES + "  Device 0: A100, compute capability 8.0, VMM: yes\n", "claimed"),
        (PROBES + 'ggml_metal: "M1" device, a, b, c, d\n', "claimed"),
        (PROBES + "ggml_vulkan: 0 = a, b, c, d, e\n", "claimed"),
        ("op,status,result\nAdd,0,passed\n", "passing"),
        (",op,outcome\n0,Add,fail\n,op,outcome\n0,Add,pass\n", "partial"),
        ("op,outcome,failed,error\nAdd,pass,0,0.001\n", "passing"),
    ],
)
def test_tables_as_people_save_them(opcov, text, state):
    assert read(opcov, "r.csv", text) == (state, [])


@pytest.mark.parametrize(
    "text",
    [
        "op,status,result\nAdd,failed,ok\n",
        "op,result,status\nAdd,ok,blocked\n",
        "op,result,check\nAdd,ok,FAIL\n",
        "op,result,check\nAdd,ok,fail(0.89)\n",
        "op,result,exit code\nAdd,ok,139\n",
        "op,result,skipped\nAdd,ok,true\n",
        "op,result,passed\nAdd,ok,false\n",
        "op,result,supported\nAdd,ok,no\n",
    ],
)
def test_a_pass_that_another_column_contradicts(opcov, text):
    assert "r.csv:2: the outcome is ambiguous" in refusal(opcov, "r.csv", text)
    assert read(opcov, "r.csv", text, "--column=outcome=result")[0] == "passing"


def test_joined_tables_whose_columns_differ(opcov):
    text = "op,outcome,before\nAdd,pass,pass\nop,before,outcome\nAdd,pass,fail\n"
    assert "r.csv:3" in refusal(opcov, "r.csv", text)


@pytest.mark.parametrize("in_a_build", [False, True])
@pytest.mark.parametrize(("xml_for", "code"), [("", 1), ("y", 1), ("x", 0)])
def test_a_verdict_whose_xml_is_lost_meets_no_minimum(opcov, in_a_build, xml_for, code):
    label = "//t:s__op__Add"
    tried = attempt(label, "PASSED", xml=pathlib.Path("gone.xml"))
    inputs = [f"--results=x={opcov.write('e.json', events(tried, summary(label, 'PASSED')))}"]
    if in_a_build:
        opcov.ok("extract", *inputs, "--label=//:run", "--output=e.facts")
        inputs = ["--facts=e.facts"]
    if xml_for:
        opcov.write("testlogs/t/s__op__Add/test.xml", case())
        inputs.append(f"--results={xml_for}=testlogs")
    opcov.ok("report", *inputs, "--output=r.json")
    assert opcov("minimum", "r.json", "--passing=x=100").code == code
