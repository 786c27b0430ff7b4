"""Lists of tests, and the manifests of their cases."""

import pytest

from tests.unit.onnx_models import model, node

ADD = "//e2e:ops__op__Add__backend__cpu"


def states(opcov, *flags):
    return {key: cell["state"] for key, cell in opcov.cells(*flags).items()}


@pytest.mark.parametrize(
    "text",
    [
        ADD,
        f"\ufeff# Saved by CI\r\n\r\n  {ADD} \r\n",
        f"py_test rule {ADD}\n",
        f"{ADD} (9f3a1c2)\n",
        f"{ADD} (null)\n",
        f"{ADD}  # flaky: see the log\n",
        ADD.replace("e2e", "end to end"),
        f"@{ADD}\n@@{ADD}\n{ADD}\n",
    ],
)
def test_each_form_of_a_query_names_the_one_test(opcov, text):
    found = opcov.cells("--passing", opcov.write("p.txt", text))
    assert [(key, cell["state"], cell["passed"]) for key, cell in found.items()] == [
        (("Add", "cpu"), "passing", "1")
    ]


def test_failing_tests_and_a_default_backend(opcov):
    opcov.write("p.txt", "//e2e:ops__op__Abs\n")
    opcov.write("f.txt", "//e2e:ops_failing__op__Add\n")
    assert states(opcov, "--passing=gpu=p.txt", "--failing=gpu=f.txt") == {
        ("Abs", "gpu"): "passing",
        ("Add", "gpu"): "failing",
    }


@pytest.mark.parametrize(
    "line",
    [
        "Loading: 0 packages loaded",
        ":add",
        "e2e:add",
        "//",
        f"{ADD}   FAILED in 0.3s",
        f"{ADD} {ADD}",
        "test_suite rule //e2e:ops",
    ],
)
def test_other_lines_are_refused(opcov, line):
    opcov.write("p.txt", f"{ADD}\n{line}\n")
    assert f"p.txt:2: {line!r} is not a label" in opcov.error("report", "--passing=p.txt")


@pytest.fixture
def manifest(opcov):
    for op in ("Abs", "Neg"):
        opcov.write(f"models/{op.lower()}.onnx", model(node(op)))
    opcov.write("p.txt", "//e2e:good\n")
    opcov.write("f.txt", "//bad:bad\n")
    return "--records=models", "--passing=cpu=p.txt", "--failing=cpu=f.txt", "--cases=c.csv"


def test_a_manifest_ties_tests_to_records_by_name_or_file(opcov, manifest):
    opcov.write("c.csv", "Test,Case\n@@//e2e:good,abs\n//bad,models/neg.onnx\n")
    assert states(opcov, *manifest) == {("Abs", "cpu"): "passing", ("Neg", "cpu"): "failing"}


@pytest.mark.parametrize(
    ("row", "message"),
    [("good,abs", "good is in no passing or failing suite"), ("//e2e:good,", "`case` is empty")],
)
def test_manifest_errors(opcov, manifest, row, message):
    opcov.write("c.csv", f"test,case\n{row}\n")
    assert f"c.csv:2: {message}" in opcov.error("report", *manifest)


def test_a_case_that_is_no_record_is_refused(opcov, manifest):
    opcov.write("c.csv", "test,case\n//e2e:good,sqrt\n")
    message = opcov.error("report", *manifest)
    assert message.startswith("c.csv:2: ")
    assert "sqrt" in message
