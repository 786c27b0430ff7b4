"""Follows the pages that show a command with its files, each in an empty folder.

A block marked `save` is a file. In a `console` block, each `$` command is run, and the lines below
it must be in its output, where `...` stands for any lines.
"""

import os
import re
import shlex
import subprocess
import sys

import pytest

from tests.e2e.workspace import source_root
from tests.manual.blocks import blocks
from tests.support import data

PAGES = "api-bindings.md cpp-kernels.md inputs.md plugins.md probes.md troubleshooting.md".split()


def output_of(command, folder):
    needs_onnx = re.match(r"opcov (probe|dump) onnx", command)
    program = [str(data("OPCOV")[0])] if needs_onnx else [sys.executable, "-m", "opcov"]
    return subprocess.run(
        f'opcov() {{ {shlex.join(program)} "$@"; }}; {command}',
        shell=True,
        check=True,
        cwd=folder,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_print_what_the_page_shows(page, tmp_path):
    commands = 0
    for block in blocks((source_root() / "docs" / page).read_text("utf-8")):
        if name := block.marks.get("save"):
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(block.text, "utf-8")
        elif block.language == "console":
            for step in re.split(r"^\$ ", block.text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, _, expected = step.partition("\n")
                output = output_of(command, tmp_path)
                pattern = "(?:.*\n)*".join(map(re.escape, expected.split("...\n")))
                assert re.search(f"^{pattern}", output, re.MULTILINE), output
                commands += 1
    assert commands
