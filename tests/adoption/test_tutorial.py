"""Follows docs/tutorial.md, in an empty workspace.

A block marked `save` is a file, and one marked `replace the end` replaces a file's end from the
block's first line on. In a `console` block, each `$` line is run, and must fail only if it ends in
`# fails`. The lines below it must be in its output, where `...` stands for any lines.
"""

import re
import subprocess

import pytest

from tests.e2e.workspace import source_root
from tests.manual.blocks import blocks

BLOCKS = list(blocks((source_root() / "docs/tutorial.md").read_text("utf-8")))


def run_session(bazel, session):
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, expected = step.partition("\n")
        ended = subprocess.run(
            f'bazel() {{ ./bazelw "$@"; }}; {command}',
            shell=True,
            cwd=bazel.root,
            env=bazel.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert bool(ended.returncode) == command.endswith("# fails"), ended.stdout
        pattern = "(?:.*\n)*".join(map(re.escape, expected.split("...\n")))
        assert re.search(f"^{pattern}", ended.stdout, re.MULTILINE), ended.stdout


@pytest.mark.parametrize("consumer", ["9.0.0"], indirect=True)
def test_the_tutorial_runs_as_written(consumer):
    consumer.empty()
    bazel = consumer.bazel
    bazel.serve_observe()
    for block in BLOCKS:
        if block.marks.get("save") == consumer.setup_file:
            consumer.set_up(block.text)
        elif name := block.marks.get("save"):
            bazel.write(name, block.text)
        elif name := block.marks.get("replace the end"):
            text = bazel.read(name)
            bazel.write(name, text[: text.rindex(block.text.partition("\n")[0])] + block.text)
        else:
            assert block.language == "console", f"Nothing tries the block at line {block.line}."
            run_session(bazel, block.text)
    assert len(list(filter(None, bazel.read("BUILD.bazel").splitlines()))) < 20
