"""Runs the commands of each written page, in an empty folder.

A block marked `save` is a file. Each line of an `sh` block is run, and each `$` line of a `console`
block, whose next lines must be in its output, with `...` for any lines. A command must fail only if
it ends in `# fails`.

The mark `in` moves to that folder of a copy of the examples. A block with a mark such as
`needs: checkout` is not run, and only the flags that it gives to opcov are checked.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from dev import reference
from tests.e2e.workspace import source_root
from tests.manual.blocks import blocks
from tests.support import data

ROOT = source_root()
# tests/adoption follows the tutorial, with Bazel.
ELSEWHERE = {*reference.pages(ROOT), "docs/tutorial.md"}
PAGES = sorted({"README.md", *(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))} - ELSEWHERE)
SHELLS = "sh", "bash", "shell", "console"


def steps(block):
    """Returns each command of a block, with what it should print."""
    if block.language not in SHELLS:
        return []
    text = block.text.replace("\\\n", "")
    if block.language != "console":
        return [(line, "") for line in text.splitlines() if line]
    return [step.partition("\n")[::2] for step in re.split(r"(?m)^\$ ", text)[1:]]


def output_of(command, folder):
    assert not re.search(r"\b(bazelw?|pip) ", command), f"Mark it `needs: checkout`: {command}"
    needs_onnx = re.match(r"opcov (probe|dump) onnx", command)
    program = [str(data("OPCOV")[0])] if needs_onnx else [sys.executable, "-m", "opcov"]
    ended = subprocess.run(
        ["bash", "-o", "pipefail", "-c", f'opcov() {{ {shlex.join(program)} "$@"; }}; {command}'],
        cwd=folder,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert ended.returncode == int(command.endswith("# fails")), f"{command}\n{ended.stdout}"
    return ended.stdout


def check_flags(command, folder):
    for name, rest in re.findall(r"\bopcov (\w+)([^&|;#]*)", command):
        known = re.findall(r"--[\w-]+", output_of(f"opcov {name} --help", folder))
        assert set(re.findall(r"--[\w-]+", rest)) <= set(known), command


def follow(page, top):
    folder = top
    for block in blocks(page):
        if name := block.marks.get("in"):
            shutil.copytree(ROOT / "examples", top / "examples", dirs_exist_ok=True)
            folder = top / name
        if name := block.marks.get("save"):
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text(block.text, "utf-8")
        for command, expected in steps(block):
            if "needs" in block.marks:
                check_flags(command, folder)
                continue
            if "| jq " in command and not shutil.which("jq") and "CI" not in os.environ:
                continue
            output = output_of(command, folder)
            pattern = "(?:.*\n)*".join(map(re.escape, expected.split("...\n")))
            assert re.search(f"^{pattern}", output, re.MULTILINE), output


@pytest.mark.parametrize("page", PAGES)
def test_the_commands_print_what_the_page_shows(page, tmp_path):
    follow((ROOT / page).read_text("utf-8"), tmp_path)


@pytest.mark.parametrize("page", PAGES)
def test_every_block_names_its_language(page):
    """A command in a block with no language would not be run."""
    assert [b.line for b in blocks((ROOT / page).read_text("utf-8")) if not b.language] == []


@pytest.mark.parametrize(
    "page",
    [
        "```sh\nopcov report --declared absent.txt\n```",
        "```sh\nopcov report --declared absent.txt | cat\n```",
        "```sh\nbazel build //:coverage\n```",
        "```console\n$ echo one\ntwo\n```",
        "<!-- needs: checkout -->\n```sh\nopcov report --no-such-flag\n```",
    ],
)
def test_a_command_that_does_not_work_is_found(page, tmp_path):
    with pytest.raises(AssertionError):
        follow(page, tmp_path)
