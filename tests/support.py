"""What many tests need: their data, and the command line as a function."""

import csv
import dataclasses
import io
import os
import pathlib
import re

import pytest
import runfiles

from opcov.cli import main
from opcov.inputs.registry import built_in
from opcov.model import framing
from opcov.plugin import Options


def data(variable):
    """Returns the files that a test target has under this name in its `files`."""
    files = runfiles.Create()
    paths = os.environ[variable].split()
    return [
        pathlib.Path(files.Rlocation(path, source_repo="") if files else path) for path in paths
    ]


def reader_options(defines=None, **values):
    """Returns what a reader of kernels is called with."""
    values["defines"] = [f"{name}={value}" for name, value in (defines or {}).items()]
    return Options("kernels", values, built_in().presets)


def without_links(markdown):
    """Returns a page with each link's text in its place."""
    return re.sub(r"\[([^][]+)\]\(\S+?\)", r"\1", markdown)


def cells(csv_text):
    """Returns the rows of a CSV report, by op and backend."""
    return {(row["op"], row["backend"]): row for row in csv.DictReader(io.StringIO(csv_text))}


@dataclasses.dataclass
class Ended:
    code: int
    out: str
    err: str


class Opcov:
    """Runs `opcov` in a scratch folder, which is the working directory."""

    def __init__(self, capture):
        self._capture = capture

    def write(self, name, content):
        path = pathlib.Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def write_facts(self, name, facts):
        """Writes a message as `opcov extract` would."""
        return self.write(name, framing.frame(facts.SerializeToString(), framing.FACTS))

    def __call__(self, *arguments):
        try:
            code = main.main(main.parse(["opcov", *map(str, arguments)]))
        except SystemExit as stop:
            code = stop.code
        return Ended(code, *self._capture.readouterr())

    def ok(self, *arguments):
        """Returns the output of a command that must succeed."""
        ended = self(*arguments)
        assert ended.code == 0, ended.err
        return ended.out

    def cells(self, *arguments):
        """Returns the cells of `opcov report`."""
        return cells(self.ok("report", *arguments, "--format=csv"))

    def error(self, *arguments):
        """Returns the message of a command that must refuse its input, and write nothing."""
        ended = self(*arguments)
        assert (ended.code, ended.out) == (2, "")
        return ended.err


@pytest.fixture
def opcov(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return Opcov(capsys)
