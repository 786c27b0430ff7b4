"""The benchmark's inputs are what docs/performance.md says, and its baselines read all of them."""

import json
import pathlib
import sys

import onnx
import pytest

from benchmark import measure
from benchmark.model import write_model
from benchmark.project import Project
from opcov.proto.facts_pb2 import Facts
from tests.support import opcov

__all__ = ["opcov"]


def test_the_seed_decides_the_project():
    assert vars(Project(1, 25)) == vars(Project(1, 25)) != vars(Project(2, 25))


def test_a_project_has_the_stated_size_and_no_mistake(opcov):
    project = Project(1, 50)
    flags = project.write(pathlib.Path("project"))
    opcov.ok("extract", *flags, "--output=facts.pb")
    facts = Facts.FromString(pathlib.Path("facts.pb").read_bytes())
    assert (len(project.kernels), len(project.suites)) == (200, 10)
    assert len(facts.registrations) == 50 * 40
    assert pathlib.Path("project/results.xml").read_text().count("<testcase ") == 50 * 2
    cells = opcov.cells(*flags).values()
    assert sum(int(cell["passed"] or 0) + int(cell["failed"] or 0) for cell in cells) == 50 * 20
    states = [cell["state"] for cell in cells]
    assert (len(states), states.count("missing")) == (50 * 20, 50 * 20 // 5)
    opcov.ok("lint", *flags)


def test_the_line_scanner_finds_what_opcov_does(opcov):
    Project(1, 25).write(pathlib.Path())
    files = sorted(pathlib.Path("kernels").iterdir())
    measure.cost([sys.executable, measure.SCRIPTS / "line_scanner.py", "facts.json", *files])
    opcov.ok("extract", "--kernels=kernels", "--output=facts.pb")
    theirs = json.loads(pathlib.Path("facts.json").read_bytes())
    ours = Facts.FromString(pathlib.Path("facts.pb").read_bytes()).registrations
    assert len(theirs) == 25 * 40
    assert [(r["file"], r["line"], r["op"], r["start"], r["types"]) for r in theirs] == [
        (r.origin.file, r.origin.line, r.op.name, r.versions.start, r.types[0].slots[0].types)
        for r in ours
    ]


def test_the_model_is_valid_and_nearly_all_weights(tmp_path):
    path = write_model(tmp_path / "model.onnx", seed=1, size=2**20, layers=4)
    onnx.checker.check_model(path, full_check=True)
    assert 2**20 < path.stat().st_size < 2**20 + 1000


def test_memory_is_the_command_s_own():
    ours = b"x" * 200_000_000
    taken = measure.cost([sys.executable, "-c", "b'x' * 50_000_000"])
    assert 50 < taken.megabytes < len(ours) / 2e6


def test_a_command_that_fails_gives_no_figure():
    with pytest.raises(SystemExit, match="exited with 3"):
        measure.cost([sys.executable, "-c", "raise SystemExit(3)"])
