"""`opcov observe`, with a stand-in for Bazel. tests/e2e runs the real one."""

import pathlib
import shlex
import sys

import pytest

from tests.support import cells
from tests.unit.samples import aborted, events, junit, summary

ADD, MUL = "//t:s__op__Add", "//t:s__op__Mul"

BAZEL = """
import shutil, sys
flags = dict(flag.partition("=")[::2] for flag in sys.argv)
shutil.copy(flags["--target_pattern_file"], "asked.txt")
shutil.copy("next.json", flags["--build_event_json_file"])
"""


@pytest.fixture
def observe(opcov):
    """Returns the command under which Bazel's run ends with these events."""

    def command(*ended, tests=(ADD,)):
        opcov.write("t.txt", "\n".join(tests))
        opcov.write("next.json", events(*ended))
        bazel = shlex.join([sys.executable, opcov.write("bazel.py", BAZEL)])
        return "observe", f"--bazel={bazel}", "--output-dir=out"

    return command


def states():
    found = cells(pathlib.Path("out/coverage.csv").read_text(encoding="utf-8"))
    return {f"{op} {backend}": cell["state"] for (op, backend), cell in found.items()}


def test_a_run_replaces_the_saved_results_of_its_own_backend_alone(opcov, observe):
    opcov.write("saved.json", events(summary(ADD, "FAILED")))
    inputs = "--passing=cpu=t.txt", "--results", "cpu=saved.json", "gpu=saved.json"
    opcov.ok(*observe(summary(ADD, "PASSED")), *inputs)
    assert states() == {"Add cpu": "passing", "Add gpu": "failing"}


def test_saved_results_stand_for_what_cannot_run_here(opcov, observe):
    opcov.write("saved.json", events(summary(ADD, "FAILED")))
    opcov.write("other.xml", junit(["t__op__Log"]))
    inputs = "--passing=gpu=t.txt", "--results", "saved.json", "gpu=other.xml"
    opcov.ok(*observe(aborted(ADD, "SKIPPED")), *inputs)
    assert states() == {"Add gpu": "failing", "Log gpu": "passing"}


def test_a_test_that_a_filter_leaves_out_does_not_pass(opcov, observe):
    opcov.ok(*observe(summary(ADD, "PASSED"), tests=[ADD, MUL]), "--passing=cpu=t.txt")
    assert states() == {"Add cpu": "passing", "Mul cpu": "unknown"}


def test_one_run_speaks_for_one_backend(opcov, observe):
    command = *observe(summary(ADD, "FAILED")), "--passing", "cpu=t.txt", "gpu=t.txt"
    assert "Name it with --run-backend" in opcov.error(*command)
    opcov.ok(*command, "--run-backend=gpu")
    assert states() == {"Add cpu": "passing", "Add gpu": "failing"}


def test_a_test_of_another_repository_is_run_by_the_name_that_bazel_gave(opcov, observe):
    label = "@@ext+//:s__op__Add"
    opcov.ok(*observe(summary(label, "FAILED"), tests=[label]), "--passing=cpu=t.txt")
    assert pathlib.Path("asked.txt").read_text().split() == [label]
    assert states() == {"Add cpu": "failing"}
