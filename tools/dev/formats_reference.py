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
    "collected": "op_tests",
    "results": "op_results",
    "cases": "op_tests",
    "waivers": "op_waivers",
    "notes": "op_notes",
    "aliases": "op_aliases",
}
_INTRODUCTION = (
    "This is every kind of file that opcov reads. You give a file in a role, such as `declared` or "
    "`kernels`, and opcov [finds its format](inputs.md#which-format-a-file-is-in). For a file that "
    "is none of these, write a [pattern](cpp-kernels.md#patterns) or a [plug-in](plugins.md)."
)
_OPTIONS = (
    "Each role's options follow. An option has the same name in [opcov.toml](project-file.md) and "
    "as an attribute of the role's rule."
)


def blocks() -> Iterator[str]:
    """Yields the page's blocks of Markdown."""
    registry = built_in()
    kinds_of: dict[Format, list[str]] = {}
    for kind in _RULES:
        for format_ in registry.formats_of(kind):
            kinds_of.setdefault(format_, []).append(kind)
    yield _INTRODUCTION
    yield md.table(
        ("The file", "Role", "Format", "Extensions", "Chosen by"),
        (_format(format_, kinds) for format_, kinds in kinds_of.items()),
    )
    yield _OPTIONS
    for kind, rule in _RULES.items():
        own = [role for role in roles.ROLES.values() if role.kind == kind]
        formats = registry.formats_of(kind)
        yield f"## {kind}"
        yield " ".join(f"`--{role.name}` and `[[{role.name}]]` take {role.doc}." for role in own)
        yield f"Under Bazel, use [`{rule}`](rules.md#{rule})."
        yield md.table(
            ("Option", "Flag", "Meaning", "Formats"),
            (_option(each, formats) for each in registry.options_of(own[0]).values()),
        )


def _format(format_: Format, kinds: list[str]) -> list[str]:
    has_c = set(C_SUFFIXES) <= set(format_.suffixes)
    listed = [md.code(each) for each in format_.suffixes if not (has_c and each in C_SUFFIXES)]
    chosen = "its extension or content" if format_.recognizes else "its extension"
    return [
        format_.doc,
        ", ".join(f"[{kind}](#{kind})" for kind in kinds),
        md.code(format_.name),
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
