"""A saved list of the tests that some target patterns match, and whether it is stale."""

import json
import os
import pathlib
import re
import subprocess
from collections.abc import Sequence
from typing import Any

from opcov.model import writing
from opcov.model.errors import InputError, some_of
from opcov.observe import bazel_run

_OURS = rb'\{"type": "RULE", "rule": \{"name": |\Z'
_WILDCARD = re.compile(r"(?:\.\.\.|:all|:all-targets|:\*)\Z")
_QUERY_FLAGS = "--output=streamed_jsonproto", "--proto:output_rule_attrs=tags"


def current(
    root: pathlib.Path, bazel: Sequence[str], patterns: Sequence[str], filters: Sequence[str]
) -> list[str]:
    """Returns a line for each test that `bazel test` would run, with its tags and no path."""
    # A test runs while its own Bazel holds the output base.
    scratch = os.environ.get("TEST_TMPDIR")
    apart = ["--batch", f"--output_base={scratch}/query"] if scratch else []
    command = [*bazel_run.program(bazel, root), *apart, "query", *_QUERY_FLAGS]
    command.append(" ".join(["set()", *map(_term, patterns)]))
    try:
        printed = subprocess.check_output(command, cwd=root, env=bazel_run.environment())
    except (OSError, subprocess.CalledProcessError) as error:
        remedy = "See its own message above, or name it with --bazel."
        raise InputError(command[0], "Bazel could not list the tests", remedy) from error
    rules = (json.loads(line)["rule"] for line in printed.splitlines())
    filters = [tag.removeprefix("+") for each in filters for tag in each.split(",") if tag]
    return sorted(_line(each) for each in rules if _is_chosen(_tags(each), filters))


def update(path: pathlib.Path, lines: Sequence[str]) -> None:
    """Writes the list, but not over any other file."""
    writing.refuse_foreign(path, _OURS, "Delete it, or name another file.")
    writing.write_lines(lines, path)


def staleness(path: pathlib.Path, lines: Sequence[str]) -> list[str]:
    """Says how a saved list differs from the current one, if it does."""
    saved = path.read_text("utf-8-sig", "replace").splitlines() if os.path.isfile(path) else []
    found = []
    for what, own, other in ("lacks", lines, saved), ("has outdated lines for", saved, lines):
        names = sorted(
            each.partition('"name": "')[2].partition('"')[0] for each in {*own} - {*other}
        )
        if names:
            found.append(f"{path.name} is stale: it {what} {some_of(names[:3], len(names))}.")
    return found


def _term(pattern: str) -> str:
    """A wildcard leaves out what is tagged `manual`. A suite, or a test's own label, does not."""
    if pattern.startswith("-"):
        return f'- tests("{pattern[1:]}")'
    manual = rf' - attr(tags, "[\[ ]manual[,\]]", "{pattern}")' if _WILDCARD.search(pattern) else ""
    return f'+ tests("{pattern}"{manual})'


def _tags(rule: dict[str, Any]) -> list[str]:
    own = (each for each in rule.get("attribute", ()) if each["name"] == "tags")
    return sorted(tag for each in own for tag in each.get("stringListValue", ()))


def _is_chosen(tags: Sequence[str], filters: Sequence[str]) -> bool:
    wanted = {each for each in filters if not each.startswith("-")}
    banned = {each[1:] for each in filters if each.startswith("-")} | {bazel_run.GATE_TAG}
    return banned.isdisjoint(tags) and not (wanted and wanted.isdisjoint(tags))


def _line(rule: dict[str, Any]) -> str:
    kept = {"name": rule["name"], "ruleClass": rule["ruleClass"]}
    if tags := _tags(rule):
        kept["attribute"] = [{"name": "tags", "stringListValue": tags}]
    return json.dumps({"type": "RULE", "rule": kept})
