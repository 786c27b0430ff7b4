"""Paths: a folder in place of a file, links, and paths that the system refuses."""

import errno
import os
import pathlib
import subprocess
import sys

import pytest

from opcov.inputs.searching import paths_below
from tests.unit.samples import junit


def ops(opcov):
    return {op for op, _ in opcov.cells("--kernels=cpu=k")}


@pytest.fixture(autouse=True)
def _folders(opcov):
    opcov.write("k/add.csv", "op\nAdd\n")
    opcov.write("other/mul.csv", "op\nMul\n")


def test_files_come_in_the_order_of_their_paths_and_hidden_ones_do_not(opcov):
    for name in ("k/b/z.CSV", "k/b.csv", "k/b-1/a.csv", "k/.a.csv", "k/.git/a.csv", "k/a.txt"):
        opcov.write(name, "")
    found = (str(path) for path, _ in paths_below(pathlib.Path("k"), (".csv",), lambda _: True))
    assert list(found) == ["k/add.csv", "k/b/z.CSV", "k/b-1/a.csv", "k/b.csv"]


def test_a_link_to_a_file_is_read(opcov):
    pathlib.Path("k/mul.csv").symlink_to("../other/mul.csv")
    assert ops(opcov) == {"Add", "Mul"}


@pytest.mark.parametrize(
    ("name", "target", "what"),
    [
        ("more", "../other", "a link to a folder"),
        ("gone.csv", "nowhere", "a broken link"),
        ("loop.csv", "loop.csv", "a broken link"),
    ],
)
def test_a_link_that_is_not_followed_gets_a_warning(opcov, caplog, name, target, what):
    pathlib.Path("k", name).symlink_to(target)
    assert ops(opcov) == {"Add"}
    assert f"k/{name}: left out, as it is {what}" in caplog.text


def test_bazels_own_links_get_none(opcov, caplog):
    pathlib.Path("k/bazel-out").symlink_to("../other")
    assert ops(opcov) == {"Add"}
    assert not caplog.text


def test_a_folder_that_cannot_be_searched_is_an_error(opcov, monkeypatch):
    """Permissions do not hold for root, so the refusal is stood in for."""
    opcov.write("k/locked/mul.csv", "op\nMul\n")
    scandir = os.scandir

    def refusing(folder):
        if pathlib.Path(folder).name == "locked":
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(folder)

    monkeypatch.setattr(os, "scandir", refusing)
    message = opcov.error("report", "--kernels=cpu=k")
    assert "k/locked: cannot search the folder: Permission denied" in message


@pytest.mark.parametrize(
    "command",
    [
        "report --declared %.txt",
        "check %.onnx --report r.json",
        "render r.json --output %.md",
    ],
)
def test_a_path_that_the_system_refuses_is_named(opcov, command):
    opcov.ok("report", "--kernels=cpu=k", "--output=r.json")
    assert "a" * 300 in opcov.error(*command.replace("%", "a" * 300).split())


@pytest.mark.parametrize(
    ("flag", "name", "text"),
    [
        ("--kernels=cpu=k", "k/b.csv", "Operator\nMul\n"),
        ("--results=cpu=k", "k/b.xml", "<coverage/>"),
        ("--results=cpu=k", "k/b.json", ""),
    ],
)
def test_a_file_that_is_not_recognized_gets_a_warning(opcov, caplog, flag, name, text):
    opcov.write("k/a.xml", junit(["a"]))
    opcov.write(name, text)
    opcov.ok("report", flag)
    assert f"{name}: left out, as" in caplog.text


def test_a_targets_xml_is_read_whatever_is_in_it(opcov):
    inputs = "--passing=cpu=" + opcov.write("t.txt", "//p:t"), "--results=testlogs"
    log = opcov.write("testlogs/p/t/test.xml", junit(failed=["a"]).encode("utf-16"))
    assert opcov.cells(*inputs)["t", "cpu"]["state"] == "failing"
    opcov.write(log, "")
    assert "test.xml:1: this is not JUnit XML" in opcov.error("report", *inputs)


@pytest.mark.parametrize(("content", "problem"), [(None, "flags"), (b"--title=\xff", "not UTF-8")])
def test_a_flagfile_that_cannot_be_read(opcov, content, problem):
    if content:
        opcov.write("flags", content)
    assert problem in opcov.error("report", "--flagfile=flags").splitlines()[-1]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="only Linux has it")
@pytest.mark.parametrize("command", ["render r.json", "minimum r.json --registered=cpu=1"])
def test_a_full_disk_behind_the_standard_output(opcov, command):
    opcov.ok("report", "--kernels=cpu=k", "--output=r.json")
    with pathlib.Path("/dev/full").open("wb") as full:
        ended = subprocess.run(
            [sys.executable, "-m", "opcov", *command.split()],
            env={"PYTHONPATH": os.pathsep.join(sys.path)},
            stdout=full,
            stderr=subprocess.PIPE,
            text=True,
        )
    assert ended.returncode == 2
    assert ended.stderr.startswith("opcov: [Errno 28] No space left on device")
