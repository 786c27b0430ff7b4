"""Freshness, minimums, and rewriting a checked-in file."""

import pathlib

import pytest


@pytest.fixture(autouse=True)
def report(opcov):
    opcov.write("ops.txt", "Add\nMul\nNeg\n")
    opcov.write("k.csv", "op\nAdd\nMul\n")
    inputs = "--declared=ops.txt", "--kernels=cpu=k.csv", "--backend=npu"
    opcov.ok("report", *inputs, "--output=r.json")


def test_a_copy_is_missing_then_fresh_then_stale(opcov):
    check = "fresh", "r.json", "--file=docs/ops.md", "--update-command=bazel run //:update"
    assert opcov(*check).out == "docs/ops.md is missing.\nRefresh it: bazel run //:update\n"
    opcov.ok(*check, "--update")
    page = pathlib.Path("docs/ops.md").read_text(encoding="utf-8")
    assert page == opcov.ok("render", "r.json")
    opcov.write("docs/ops.md", page.replace("\n", "\r\n"))
    assert opcov.ok(*check) == ""
    opcov.write("docs/ops.md", page.replace("Neg", "Nag"))
    ended = opcov(*check)
    assert ended.code == 1
    assert ended.out.startswith("docs/ops.md is stale.")
    assert "+| Neg |" in ended.out


def test_a_region_is_rewritten_and_nothing_else(opcov):
    head, tail = b"\xef\xbb\xbf<!-- opcov:begin summary -->\r\n", b"<!-- opcov:end -->\r\n\xff"
    opcov.write("README.md", head + b"old\r\n" + tail)
    check = "fresh", "r.json", "--region=README.md"
    assert opcov(*check).code == 1
    opcov.ok(*check, "--update")
    summary = opcov.ok("render", "r.json", "--layout=summary").encode().replace(b"\n", b"\r\n")
    assert pathlib.Path("README.md").read_bytes() == head + b"\r\n" + summary + b"\r\n" + tail
    opcov.ok(*check)


def test_a_file_with_no_region_is_left_alone(opcov):
    opcov.write("README.md", "mine")
    assert "one marked region" in opcov.error("fresh", "r.json", "--region=README.md", "--update")
    assert pathlib.Path("README.md").read_text() == "mine"


@pytest.mark.parametrize("command", [("fresh", "--file=a.md"), ("ratchet", "--baseline=a.md")])
def test_an_interrupted_rewrite_leaves_the_file_whole(opcov, monkeypatch, tmp_path, command):
    opcov.ok(*command, "r.json", "--update")
    was = (tmp_path / "a.md").read_text() + " "
    opcov.write("a.md", was)
    before = set(tmp_path.iterdir())

    def write_half(path, data):
        with path.open("wb") as file:
            file.write(data[: len(data) // 2])
        raise KeyboardInterrupt

    monkeypatch.setattr(pathlib.Path, "write_bytes", write_half)
    with pytest.raises(KeyboardInterrupt):
        opcov(*command, "r.json", "--update")
    assert (tmp_path / "a.md").read_text() == was
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize(
    ("minimum", "code"),
    [
        ("--registered=cpu=66.6", 0),
        # Two of three prints as 66.7%, and is less than that.
        ("--registered=cpu=66.7%", 1),
        ("--passing=cpu=0", 0),
        ("--passing=cpu=1", 1),
        ("--registered=npu=0", 2),
        ("--registered=gpu=1", 2),
        ("--registered=cpu=101", 2),
    ],
)
def test_minimum(opcov, minimum, code):
    assert opcov("minimum", "r.json", minimum).code == code


def test_a_badge_for_each_backend(opcov, tmp_path):
    opcov.ok("badges", "r.json", "--output-dir=badges")
    badges = {path.name: path.read_text() for path in (tmp_path / "badges").iterdir()}
    assert {name: "66.7%" in text for name, text in badges.items()} == {
        "cpu.svg": True,
        "npu.svg": False,
    }
