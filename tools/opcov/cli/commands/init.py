"""Looks at a checkout, and writes a commented opcov.toml in it. It runs nothing of the checkout.

It never replaces a file. If the checkout has no list of the ops, it writes one beside that.

example:
  opcov init path/to/checkout
"""

import argparse
import pathlib

from opcov.cli import plugins, values
from opcov.init import starting


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument(
        "folder",
        metavar="FOLDER",
        nargs="?",
        type=values.path,
        help="the checkout; by default the working directory",
    )
    parser.add_argument("--bazel", action="store_true", help="also print the same as BUILD rules")
    plugins.add_flag(parser)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    folder: pathlib.Path = flags.folder or values.path(".")
    print(starting.start(folder, plugins.registry(flags).starters, as_rules=flags.bazel), end="")
    return 0
