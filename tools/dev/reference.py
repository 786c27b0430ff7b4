"""Regenerates the reference pages and the rules' options. A test fails when one is out of date."""

import os
import pathlib

from dev import cli_reference, formats_reference, option_attributes, rules_reference

COMMAND = "./bazelw run //tools/dev:reference"
OPTIONS = "rules/private/options.bzl"


def options() -> str:
    """Returns the text of the file `OPTIONS`."""
    return option_attributes.starlark(f"Generated from the formats by `{COMMAND}`. Do not edit.")


def pages(root: pathlib.Path) -> dict[str, str]:
    """Returns the text of each page, by its path in the checkout."""
    notice = f"Generated from the doc strings by `{COMMAND}`. Do not edit."
    blocks = {
        "docs/cli.md": ["# The command line", notice, *cli_reference.blocks()],
        "docs/formats.md": ["# Formats and options", notice, *formats_reference.blocks()],
        "docs/rules.md": ["# Rules", notice, *rules_reference.blocks(root)],
    }
    return {path: "\n\n".join(filter(None, each)) + "\n" for path, each in blocks.items()}


if __name__ == "__main__":
    checkout = pathlib.Path(os.environ["BUILD_WORKSPACE_DIRECTORY"])
    # The rules' page is made from the rules, of which this is a part.
    (checkout / OPTIONS).write_text(options(), encoding="utf-8")
    for page, text in pages(checkout).items():
        (checkout / page).write_text(text, encoding="utf-8")
