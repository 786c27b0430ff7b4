"""What a warning says was not read must not leave a number or a cell looking sure."""

import gzip
import pathlib

import pytest


@pytest.fixture(autouse=True)
def _files(opcov):
    opcov.write("ops.txt", "Abs\nNeg\n")
    opcov.write("k/a.csv", "op\nAbs\n")


def minimum(opcov, flag, *inputs):
    opcov.ok("report", *inputs, "--output=r.json")
    ended = opcov("minimum", "r.json", flag)
    assert ended.code == 1
    return ended.out + ended.err


def test_an_unread_file_of_results_may_hold_failures(opcov):
    opcov.write("r/a.csv", "op,outcome\nAbs,pass\nNeg,pass\n")
    opcov.write("r/b.csv.gz", gzip.compress(b"op,outcome\nAbs,fail\n"))
    said = minimum(opcov, "--passing=x=100", "--declared=ops.txt", "--results=x=r")
    assert "r/b.csv.gz was not read" in said


def test_with_no_declarations_every_op_is_registered(opcov):
    assert "No ops are declared" in minimum(opcov, "--registered=x=100", "--kernels=x=k")
    assert "(no ops declared)" in opcov.ok("report", "--kernels=x=k", "--format=svg")


def test_a_linked_folder_may_hold_kernels(opcov):
    opcov.write("more/b.csv", "op\nNeg\n")
    pathlib.Path("k/more").symlink_to("../more")
    assert opcov.cells("--declared=ops.txt", "--kernels=x=k")["Neg", "x"]["state"] == "unknown"


def test_a_misspelled_column_of_declarations_is_refused(opcov):
    declared = opcov.write("ops.csv", "op,version\nAbs,1 13\n")
    assert "Rename it as versions" in opcov.error("report", "--declared", declared)
