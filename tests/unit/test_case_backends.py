"""XML whose cases name their own backends."""

import pathlib

import pytest

from tests.unit.samples import attempt, events, summary

TARGET = "//p:t"
LOG = "testlogs/p/t/test.xml"


def case(name, failed=False, **keys):
    properties = "".join(f'<property name="{key}" value="{value}"/>' for key, value in keys.items())
    return f'<testcase name="{name}">{properties}{"<failure/>" * failed}</testcase>'


def xml(*cases):
    return f"<testsuite>{''.join(cases)}</testsuite>"


def counted(opcov, *inputs):
    """Returns the state of each cell that has a test which ran."""
    cells = opcov.cells(*inputs).items()
    return {key: c["state"] for key, c in cells if (c["passed"], c["failed"]) != ("0", "0")}


@pytest.mark.parametrize("file", ["r.xml", LOG])
@pytest.mark.parametrize("given", [("a", "b"), ("cpu=a", "gpu=b")])
def test_one_case_on_two_machines(opcov, file, given):
    opcov.write(f"a/{file}", xml(case("add", op="Add", backend="cpu")))
    opcov.write(f"b/{file}", xml(case("add", True, op="Add", backend="gpu")))
    assert counted(opcov, "--results", *given) == {
        ("Add", "cpu"): "passing",
        ("Add", "gpu"): "failing",
    }


@pytest.mark.parametrize("file", ["r.xml", LOG])
def test_cases_of_one_name_and_two_ops(opcov, file):
    opcov.write(file, xml(case("run", op="Add"), case("run", True, op="Mul")))
    assert counted(opcov, f"--results=x={file}") == {
        ("Add", "x"): "passing",
        ("Mul", "x"): "failing",
    }


@pytest.mark.parametrize("file", ["r.xml", LOG])
def test_a_case_of_two_backends(opcov, file):
    opcov.write(file, xml(case("add", op="Add", backend="cpu,gpu")))
    assert counted(opcov, "--results", file).keys() == {("Add", "cpu"), ("Add", "gpu")}


@pytest.mark.parametrize(
    "inputs",
    [
        f"--results=cpu={LOG}",
        f"--results={LOG} --passing=cpu=t.txt",
        f"--results=cpu={LOG} --passing=t.txt",
        f"--results {LOG} cpu=e.json",
    ],
)
def test_the_other_cases_stay_where_they_were_given(opcov, inputs):
    opcov.write(LOG, xml(case("add", True, op="Add"), case("mul", op="Mul", backend="gpu")))
    opcov.write("t.txt", TARGET)
    opcov.write("e.json", events(summary(TARGET, "FAILED")))
    assert counted(opcov, *inputs.split()) == {("Add", "cpu"): "failing", ("Mul", "gpu"): "passing"}


@pytest.mark.parametrize("file", ["r.xml", LOG])
def test_cases_that_have_no_backend_at_all_get_a_warning(opcov, caplog, file):
    opcov.write(file, xml(case("add", True, op="Add"), case("mul", op="Mul", backend="gpu")))
    assert counted(opcov, "--results", file) == {("Mul", "gpu"): "passing"}
    assert "name no backend" in caplog.text


def test_a_target_that_fails_on_one_backend_is_rightly_in_a_failing_suite(opcov):
    opcov.write(LOG, xml(case("a", op="Add", backend="cpu"), case("b", True, backend="gpu")))
    opcov.write("e.json", events(summary(TARGET, "FAILED")))
    inputs = "--failing", opcov.write("t.txt", TARGET), "--results", LOG, "e.json"
    assert counted(opcov, *inputs) == {("Add", "cpu"): "passing", ("t", "gpu"): "failing"}
    assert opcov.ok("lint", *inputs) == ""


def test_a_crash_fails_the_cases_of_every_backend(opcov):
    opcov.write(LOG, xml(*(case(name, op="Add", backend=name) for name in ("cpu", "gpu"))))
    opcov.write("e.json", events(summary(TARGET, "TIMEOUT")))
    assert counted(opcov, "--results", LOG, "e.json") == {
        ("Add", "cpu"): "failing",
        ("Add", "gpu"): "failing",
    }


def test_a_failure_that_is_left_out_does_not_excuse_the_target(opcov, caplog):
    opcov.write(LOG, xml(case("add", op="Add", backend="cpu"), case("set_up", True)))
    opcov.write("e.json", events(summary(TARGET, "FAILED")))
    assert counted(opcov, "--results", LOG, "e.json") == {("Add", "cpu"): "failing"}
    assert "1 of 2 cases name no backend: set_up (failed)" in caplog.text


@pytest.mark.parametrize(
    ("other", "cell"),
    [({"op": "Add", "backend": "gpu"}, ("Add", "gpu")), ({"op": "Mul"}, ("Mul", "cpu"))],
)
def test_only_the_namesake_that_needed_a_retry_is_flaky(opcov, other, cell):
    tries = []
    for number, status in ((1, "FAILED"), (2, "PASSED")):
        opcov.write(f"{number}.xml", xml(case("t", op="Add"), case("t", number == 1, **other)))
        tries.append(attempt(TARGET, status, number, xml=pathlib.Path(f"{number}.xml")))
    opcov.write("e.json", events(*tries, summary(TARGET, "FLAKY")))
    assert counted(opcov, "--results=cpu=e.json") == {("Add", "cpu"): "passing", cell: "flaky"}


def test_cases_of_one_name_and_two_domains(opcov):
    opcov.write(LOG, xml(case("t", op="Gelu", domain="a"), case("t", True, op="Gelu", domain="b")))
    lines = opcov.ok("report", f"--results=x={LOG}", "--format=csv").split()[1:]
    assert [line.split(",")[::3][:2] for line in lines] == [["a", "passing"], ["b", "failing"]]
