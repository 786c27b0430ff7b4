"""Accepting the findings that a project has today."""

import pathlib

import pytest

from tests.unit.samples import kernels

OLD = "6, 13, float, Abs", "13, float, Abs", "7, 8, Add", "13, Add"
FLAGS = "--kernels=k.cc", "--known-findings=known.csv"


@pytest.fixture(autouse=True)
def known(opcov):
    opcov.write("k.cc", kernels(*OLD))
    assert opcov("lint", FLAGS[0]).code == 1
    opcov.ok("lint", *FLAGS, "--update")


def test_the_file():
    assert pathlib.Path("known.csv").read_text().splitlines() == [
        "kind,backend,domain,op,subject",
        "gap,cpu,ai.onnx,Add,opset 9-12",
        "overlap,cpu,ai.onnx,Abs,opset 6-13",
    ]


def test_only_a_new_finding_fails_wherever_the_lines_move(opcov):
    opcov.write("k.cc", "\n\n" + kernels("6, 13, double, Abs", *reversed(OLD)))
    assert opcov.ok("lint", *FLAGS) == ""
    opcov.ok("report", *FLAGS, "--fail-on=all")
    opcov.write("k.cc", kernels(*OLD, "1, 5, Mul"))
    ended = opcov("lint", FLAGS[0], "--known-findings=known.csv")
    assert (ended.code, ended.out.count("\n"), "Mul 1-5" in ended.out) == (1, 1, True)
    assert opcov("report", *FLAGS, "--fail-on=all").code == 1


def test_one_that_is_gone_is_named(opcov, caplog):
    opcov.write("k.cc", kernels(*OLD[2:]))
    assert opcov.ok("lint", *FLAGS) == ""
    assert "known.csv:3: this finding is gone" in caplog.text


def test_in_a_project_and_as_a_spreadsheet_saves_it(opcov):
    opcov.write(
        "opcov.toml", '[report]\nknown_findings = "known.csv"\n[[kernels]]\nsrcs = ["k.cc"]'
    )
    text = pathlib.Path("known.csv").read_text().replace(",", ";").replace("\n", "\r\n")
    opcov.write("known.csv", ("\ufeff" + text.replace("cpu", "CPU")).encode())
    assert opcov.ok("lint") == ""


def test_with_no_findings_the_file_still_opens(opcov):
    opcov.write("k.cc", kernels("1, Abs"))
    opcov.ok("lint", *FLAGS, "--update")
    assert opcov.ok("lint", *FLAGS) == ""


def test_mistakes(opcov):
    assert "no file of known findings" in opcov.error("lint", FLAGS[0], "--update")
    assert "lint --update" in opcov.error("lint", FLAGS[0], "--known-findings=absent.csv")
    assert "also an input" in opcov.error("lint", FLAGS[0], "--known-findings=k.cc", "--update")
    opcov.write("known.csv", "kind,op\ngapp,Add\n")
    assert "known.csv:2: 'gapp' is not a kind" in opcov.error("lint", *FLAGS)
