import re
import shlex

import pytest

from opcov.cli import main


@pytest.mark.parametrize("command", main.COMMANDS)
def test_help_has_examples_that_parse(opcov, command):
    text = opcov.ok(command, "--help").replace("\\\n", "")
    section = re.search(r"^examples?:\n((?:  .+\n)+)", text, re.MULTILINE)
    assert section, f"Give the doc string of cli/commands/{command}.py an example."
    for line in section[1].splitlines():
        words = shlex.split(line)
        assert words[:2] == ["opcov", command]
        assert main.parse(words).run.__module__ == f"opcov.cli.commands.{command}"


def test_help_lists_every_command(opcov):
    listed = re.findall(r"^    (\w+) +\w", opcov.ok("--help"), re.MULTILINE)
    assert listed == list(main.COMMANDS)


@pytest.mark.parametrize("command", ["extract", "observe", "fresh", "ratchet", "lint"])
def test_help_leaves_out_what_only_the_rules_pass(opcov, command):
    shown = set(re.findall(r"--([\w-]+)", opcov.ok(command, "--help")))
    assert "project" in shown
    assert not shown & {"label", "shard", "input-name", "workspace", "target", "settings-of"}
