"""The reference page of the command line.

It reads the parsers' flags, and not their help, whose layout differs between Python versions.
"""

import argparse
import collections
import importlib
import inspect
import re
import textwrap
from collections.abc import Iterator

from opcov.cli import main
from opcov.render.markdown import markup as md

# A titled group of flags: its title, its description and its table.
_Group = tuple[str, str, str]


def parser_of(command: str) -> argparse.ArgumentParser:
    """Returns a parser with one command's own flags."""
    module = importlib.import_module(f"opcov.cli.commands.{command}")
    parser = argparse.ArgumentParser(description=inspect.getdoc(module), add_help=False)
    module.add_flags(parser)
    return parser


def blocks() -> Iterator[str]:
    """Yields the page's blocks of Markdown. A group of flags is shown once, after the commands."""
    yield from _prose(inspect.getdoc(main) or "")
    yield "Under Bazel, `opcov ARGS` is `bazel run @rules_opcov//tools/opcov -- ARGS`."
    yield md.table(
        ("Command", "Use it to"),
        ((md.link(md.code(name), f"#opcov-{name}"), use) for name, use in main.COMMANDS.items()),
    )
    parsers = {command: parser_of(command) for command in main.COMMANDS}
    uses = collections.Counter(group for each in parsers.values() for group in _groups(each))
    shared = [group for group, count in uses.items() if count > 1]
    for command, parser in parsers.items():
        yield f"## opcov {command}"
        yield from _prose(parser.description or "")
        groups = _groups(parser)
        taken = [groups[group] for group in groups if group in shared]
        yield _table([flag for flag in parser._actions if not any(flag in t for t in taken)])
        if links := [_link(group) for group in groups if group in shared]:
            yield f"Shared flags: {', '.join(links)}."
    yield "## Shared flags"
    for title, description, table in shared:
        yield from (f"### {title[0].upper()}{title[1:]}", description, table)


def _groups(parser: argparse.ArgumentParser) -> dict[_Group, list[argparse.Action]]:
    titled = [g for g in parser._action_groups if g not in (parser._positionals, parser._optionals)]
    return {
        (group.title or "", group.description or "", _table(group._group_actions)): (
            group._group_actions
        )
        for group in titled
    }


def _link(group: _Group) -> str:
    return md.link(group[0], "#" + re.sub(r"[^\w -]", "", group[0].lower()).replace(" ", "-"))


def _prose(doc: str) -> Iterator[str]:
    for paragraph in doc.split("\n\n"):
        example = re.match(r"examples?:\n", paragraph)
        if example or paragraph.startswith(" "):
            lines = textwrap.dedent(paragraph[example.end() if example else 0 :])
            yield f"```{'sh' if example else 'text'}\n{lines}\n```"
        else:
            yield _flags_as_code(" ".join(paragraph.split()))


def _flags_as_code(text: str) -> str:
    return re.sub(r"(`[^`]*`)|--[\w-]*|\*", lambda found: found[1] or md.code(found[0]), text)


def _table(flags: list[argparse.Action]) -> str:
    rows = [
        (md.code(_spelling(flag)), _meaning(flag))
        for flag in flags
        if flag.help != argparse.SUPPRESS
    ]
    return md.table(("Argument", "Meaning"), rows) if rows else ""


def _spelling(flag: argparse.Action) -> str:
    value = (
        ""
        if flag.nargs == 0
        else str(flag.metavar or ("CHOICE" if flag.choices else flag.dest.upper()))
    )
    return " ".join([*flag.option_strings[:1], value, "..." if flag.nargs in ("*", "+") else ""])


def _meaning(flag: argparse.Action) -> str:
    notes = [
        "one of " + ", ".join(map(md.code, flag.choices)) if flag.choices else "",
        "required" if flag.required and flag.option_strings else "",
        "repeats" if isinstance(flag, argparse._AppendAction) else "",
    ]
    note = "; ".join(filter(None, notes))
    return _flags_as_code(flag.help or "") + (f" ({note})" if note else "")
