"""The reference page of the input formats and their options."""

from collections.abc import Iterator
from typing import Any

from opcov.inputs import roles
from opcov.inputs.registry import built_in
from opcov.model.options import Option
from opcov.plugin import C_SUFFIXES, Format
from opcov.render.markdown import markup as md

_RULES = {
    "declared": "op_declarations",
    "kernels": "kernel_registrations",
    "used": "api_coverage",
    "records": "op_records",
    "tests": "op_tests",
    "results": "op_results",
    "cases": "op_tests",
    "waivers": "op_waivers",
    "notes": "op_notes",
    "aliases": "op_aliases",
}
_INTRODUCTION = (
    "Each input has a role. The role is a flag, a table of [opcov.toml](project-file.md), and a "
    "rule. An option has the same name as a key of that table and as an attribute of that rule. "
    "[Inputs](inputs.md) says how a file's format is chosen, and a [plug-in](plugins.md) adds more."
)


def blocks() -> Iterator[str]:
    """Yields the page's blocks of Markdown."""
    registry = built_in()
    yield _INTRODUCTION
    for kind, rule in _RULES.items():
        own = [role for role in roles.ROLES.values() if role.kind == kind]
        formats = registry.formats_of(kind)
        yield f"## {kind}"
        yield " ".join(f"`--{role.name}` and `[[{role.name}]]` take {role.doc}." for role in own)
        yield f"Under Bazel, use [`{rule}`](rules.md#{rule})."
        yield md.table(("Format", "Is", "Extensions", "Chosen by"), map(_format, formats))
        yield md.table(
            ("Option", "Flag", "Meaning", "Formats"),
            (_option(each, formats) for each in registry.options_of(own[0]).values()),
        )


def _format(format_: Format) -> list[str]:
    has_c = set(C_SUFFIXES) <= set(format_.suffixes)
    listed = [md.code(each) for each in format_.suffixes if not (has_c and each in C_SUFFIXES)]
    chosen = "its extension or content" if format_.recognizes else "its extension"
    return [
        md.code(format_.name),
        format_.doc,
        ", ".join([*["those of C and C++"] * has_c, *listed]).replace("`*`", "any"),
        f"the option `{format_.when.name}`" if format_.when else chosen,
    ]


def _option(option: Option[Any], formats: list[Format]) -> list[str]:
    flag = "BACKEND=PATH" if option is roles.BACKEND else f"--{option.flag}"
    choices = f" One of {', '.join(map(md.code, option.choices))}." if option.choices else ""
    takers = [md.code(each.name) for each in formats if option in each.options]
    everyone = len(takers) in (0, len(formats))
    return [
        md.code(option.name),
        md.code(flag),
        option.doc + choices,
        "all" if everyone else ", ".join(takers),
    ]
