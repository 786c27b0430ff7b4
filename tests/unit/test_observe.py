"""`opcov observe`, with a stand-in for Bazel. tests/e2e runs the real one."""

import cProfile
import json
import pathlib
import pstats
import shlex
import sys

import pytest

from opcov.model.source import MAX_BYTES
from tests.support import cells
from tests.unit.samples import BAZEL, aborted, attempt, events, junit, summary

ADD, MUL = "//t:s__op__Add", "//t:s__op__Mul"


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


def written():
    return {path: path.read_bytes() for path in pathlib.Path("out").rglob("*") if path.is_file()}


def ran(opcov, label, status, xml, **identity):
    """Returns the event of one try, whose XML is in a file of its own."""
    name = "logs/" + "_".join([label.strip("/"), *map(str, identity.values())]).replace("/", "-")
    event = attempt(label, status, xml=pathlib.Path(opcov.write(name, xml)))
    event["id"]["testResult"] |= identity
    return event


@pytest.mark.parametrize("code", [2, 8, 9, 32, 33, 34, 36, 37, 39, 48])
def test_when_bazel_gives_up_the_earlier_results_stay(opcov, observe, code):
    first = ran(opcov, ADD, "PASSED", junit(["a"])), summary(ADD, "PASSED")
    opcov.ok(*observe(*first), "--passing=cpu=t.txt")
    before = written()
    error = opcov.error(*observe(), "--passing=cpu=t.txt", "--", f"--exit={code}")
    assert f"Bazel gave up, with exit code {code}" in error
    assert written() == before


@pytest.mark.parametrize("code", [1, 3, 4, 38, 45])
def test_an_exit_code_that_tells_of_the_tests_or_of_an_upload_is_no_error(opcov, observe, code):
    opcov.ok(*observe(summary(ADD, "FAILED")), "--passing=cpu=t.txt", "--", f"--exit={code}")
    assert states() == {"Add cpu": "failing"}


@pytest.mark.parametrize(
    ("middle", "code", "message"),
    [
        ([summary(ADD, "PASSED")], 34, "exit code 34 (NAME)"),
        ([], 1, "failed before it reached any test"),
        ([aborted(ADD, "NO_BUILD")], 1, "no test ran"),
    ],
)
def test_saved_events_of_a_run_that_bazel_gave_up_are_refused(opcov, middle, code, message):
    opcov.write("e.json", events(*middle).replace('"SUCCESS"', f'"NAME", "code": {code}'))
    assert message in opcov.error("report", "--results=cpu=e.json")


@pytest.mark.parametrize("uri", ["bytestream://cache/blobs/4e6e/83", "file:///gone/test.xml"])
def test_xml_that_cannot_be_read_is_named(opcov, observe, caplog, uri):
    tried = attempt(ADD, "FAILED")
    tried["testResult"]["testActionOutput"] = [{"name": "test.xml", "uri": uri}]
    opcov.ok(*observe(tried, summary(ADD, "FAILED")), "--passing=cpu=t.txt")
    assert f"{uri}: the XML of {ADD}" in caplog.text
    report = pathlib.Path("out/coverage.json").read_text(encoding="utf-8")
    assert f"such as {ADD}, could not be read" in report
    assert uri not in report

    caplog.clear()
    opcov.cells("--results=cpu=next.json")
    assert f"{uri}: the XML of {ADD}" in caplog.text
    assert "--nobuild_event_json_file_path_conversion" in caplog.text


def test_a_case_that_passes_on_a_retry_is_flaky_though_another_fails_the_target(opcov, observe):
    a, b, c = (f"t__op__{op}" for op in "ABC")
    label = "//t:all"
    tries = (
        ran(opcov, label, "FAILED", junit([a], failed=[b, c]), attempt=1),
        ran(opcov, label, "FAILED", junit([a, b], failed=[c]), attempt=2),
    )
    opcov.ok(*observe(*tries, summary(label, "FAILED"), tests=[label]), "--passing=cpu=t.txt")
    assert states() == {"A cpu": "passing", "B cpu": "flaky", "C cpu": "failing"}


def test_the_tries_of_two_configurations_stay_apart(opcov, observe):
    one, other = ({"configuration": {"id": each}} for each in "xy")
    ended = [
        ran(opcov, ADD, "FAILED", junit(["a"], failed=["b"]), **one),
        ran(opcov, ADD, "FAILED", junit(["a"], failed=["b"]), attempt=1, **other),
        ran(opcov, ADD, "PASSED", junit(["a", "b"]), attempt=2, **other),
        summary(ADD, "FLAKY"),
    ]
    ended[-1]["id"]["testSummary"] |= other
    opcov.ok(*observe(*ended), "--passing=cpu=t.txt")
    assert states() == {"Add cpu": "partial"}


def test_events_past_the_limit_for_a_file(opcov, observe):
    command = observe(summary(ADD, "FAILED"))
    path = pathlib.Path("next.json")
    progress = json.dumps({"id": {"progress": {}}, "progress": {"stderr": "." * 2**20}}) + "\n"
    ending = path.read_text(encoding="utf-8")
    with path.open("w", encoding="utf-8") as file:
        file.writelines([progress] * (MAX_BYTES // 2**20) + [ending])
    opcov.ok(*command, "--passing=cpu=t.txt")
    assert states() == {"Add cpu": "failing"}
    with path.open("a", encoding="utf-8") as file:
        file.write('{"id": ')
    assert "next.json:261: this is not valid JSON" in opcov.error("report", "--results=x=next.json")
    path.unlink()


def test_the_work_grows_as_the_shards_and_runs_do(opcov, observe):
    def calls(count, *command):
        tries = [
            ran(opcov, ADD, "PASSED", junit([f"c{n // 4}"]), shard=n // 4 + 1, run=n % 4 + 1)
            for n in range(count)
        ]
        own = observe(*tries, summary(ADD, "PASSED"))
        with cProfile.Profile() as profile:
            opcov.ok(*(command or own), "--passing=cpu=t.txt")
        return pstats.Stats(profile).total_calls

    for command in ([], ["report", "--results=next.json"]):
        _, few, more, most = (calls(count, *command) for count in (4, 40, 140, 240))
        assert most - more < 1.1 * (more - few)


@pytest.mark.parametrize("reported", ["@@my_runtime+", "@@my_runtime~1.2", "@@+deps+runtime", ""])
def test_a_repository_that_the_list_has_another_name_for(opcov, observe, caplog, reported):
    listed = ["@rt" + ADD, "@rt" + MUL]
    ended = (
        ran(opcov, reported + ADD, "FAILED", junit(["a"], ["b"])),
        summary(reported + ADD, "FAILED"),
    )
    opcov.ok(*observe(*ended, tests=listed), "--passing=cpu=t.txt")
    assert states() == {"Add cpu": "partial", "Mul cpu": "unknown"}
    assert "t.txt:1: @rt is taken for" in caplog.text


@pytest.mark.parametrize(
    ("listed", "reported"),
    [
        (["@@rt+" + ADD], ["@@other+" + ADD]),
        (["@rt" + ADD, "@rt" + MUL], ["@@other+" + ADD, "@@rt+" + MUL]),
        (["@rt" + ADD, "@other" + ADD], ["@@other+" + ADD]),
    ],
    ids=["a canonical name", "a name that the results have", "a result of a listed test"],
)
def test_a_test_of_one_name_in_another_repository_is_another_test(opcov, caplog, listed, reported):
    opcov.write("e.json", events(*(summary(label, "FAILED") for label in reported)))
    opcov.write("t.txt", "\n".join(listed))
    cell = opcov.cells("--passing=cpu=t.txt", "--results=cpu=e.json")["Add", "cpu"]
    assert (cell["passed"], cell["failed"], cell["evidence"]) == ("1", "1", "mixed")
    assert "is taken for" not in caplog.text


def test_two_repositories_that_a_name_could_mean_are_refused(opcov):
    opcov.write("e.json", events(*(summary(f"@@{repo}+{ADD}", "FAILED") for repo in "ab")))
    opcov.write("t.txt", "@rt" + ADD)
    assert "--consistent_labels" in opcov.error("report", "--passing=x=t.txt", "--results=e.json")


@pytest.mark.parametrize("pattern", ["//t/...", "//...", "//t/...:all", "//t:*", "//t:all-targets"])
def test_a_wildcard_is_no_test(opcov, pattern):
    opcov.write("t.txt", f"{ADD}\n{pattern}\n")
    assert opcov.error("report", "--passing=x=t.txt").startswith("t.txt:2: ")


def test_a_repository_alone_is_its_target_of_the_same_name(opcov):
    opcov.write("e.json", events(summary("@@s__op__Mul+//:s__op__Mul", "FAILED")))
    opcov.write("t.txt", f"{ADD}\n@s__op__Mul\n")
    assert opcov.cells("--passing=x=t.txt", "--results=e.json")["Mul", "x"]["state"] == "failing"


def test_the_case_that_bazel_makes_up_in_another_repository_is_its_target(opcov, observe):
    label = "@@my_runtime+//t:s__op__Add__backend__cpu"
    made_up = junit(["my_runtime+/t/s__op__Add__backend__cpu.sh"])
    ended = ran(opcov, label, "PASSED", made_up), summary(label, "PASSED")
    opcov.ok(*observe(*ended, tests=[label]), "--passing=t.txt")
    assert states() == {"Add cpu": "passing"}
