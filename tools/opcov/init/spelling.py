"""Spells a proposal as a project file, or as the rules of a BUILD file."""

import collections
import json
import posixpath
from collections.abc import Iterable
from typing import Any

from opcov.init.proposal import Proposal
from opcov.model.errors import printable

_RULES = {"declared": "op_declarations", "kernels": "kernel_registrations", "results": "op_results"}
_HEAD = "Proposed by `opcov init`. Check it, and then make the report."


def as_toml(proposal: Proposal) -> str:
    """Returns `opcov.toml`."""
    blocks = [_comment([_HEAD, *(f"Unsure: {each}" for each in proposal.doubts)])]
    for role, values, remarks in proposal.tables:
        lines = (f"{key} = {_toml(value)}" for key, value in values.items())
        blocks.append([*_comment(remarks), f"[[{role}]]", *lines])
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def as_rules(proposal: Proposal) -> str:
    """Returns what to put in the BUILD file at the checkout's root."""
    rules = sorted({"coverage_report", *(_RULES[each.role] for each in proposal.tables)})
    load = ", ".join(map(json.dumps, ["@rules_opcov//rules:defs.bzl", *rules]))
    blocks, names = [[*_comment([_HEAD]), f"load({load})"]], list[str]()
    seen = collections.Counter[str]()
    for role, values, remarks in proposal.tables:
        seen[stem := f"{values.get('backend', 'op')}_{role}"] += 1
        names.append(stem if seen[stem] == 1 else f"{stem}_{seen[stem]}")
        attributes = {"name": json.dumps(names[-1]), **_sources(role, values["srcs"])}
        attributes |= {key: _starlark(value) for key, value in values.items() if key != "srcs"}
        blocks.append([*_comment(remarks), *_call(_RULES[role], attributes)])
    report = {"name": "coverage", "deps": [f":{name}" for name in names]}
    blocks.append(_call("coverage_report", {key: _starlark(each) for key, each in report.items()}))
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def _sources(role: str, paths: list[str]) -> dict[str, str]:
    files = [path for path in paths if posixpath.splitext(path)[1]]
    if files == paths:
        return {"srcs": _starlark(paths)}
    globs = [path if path in files else posixpath.normpath(f"{path}/**") for path in paths]
    return {"srcs" if role == "results" else "tree": f"glob({_starlark(globs)})"}


def _call(rule: str, attributes: dict[str, str]) -> list[str]:
    return [f"{rule}(", *(f"    {key} = {value}," for key, value in attributes.items()), ")"]


def _comment(lines: Iterable[str]) -> list[str]:
    return [f"# {printable(' '.join(line.split()))}" for line in lines]


def _starlark(value: Any) -> str:
    return str(value) if value is True else json.dumps(value, ensure_ascii=False)


def _toml(value: Any) -> str:
    is_regex = isinstance(value, str) and "\\" in value and "'" not in value
    return f"'{value}'" if is_regex else json.dumps(value, ensure_ascii=False)
