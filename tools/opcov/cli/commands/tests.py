"""Checks or rewrites a saved list of the Bazel tests that some patterns match.

It exits with 1 if the list is stale. `--passing` reads the list.

example:
  opcov tests --saved tests.jsonl --tests //e2e/... --tag-filter=-broken --update
"""

import argparse
import os
import pathlib
import shlex

from opcov.cli import values
from opcov.model import writing
from opcov.model.errors import InputError
from opcov.observe import listing


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument("--saved", required=True, metavar="FILE", help="from the workspace's root")
    parser.add_argument("--update", action="store_true", help="rewrite the list")
    add_choosing_flags(parser)
    # For the rules: the list in a test's runfiles, and the command that rewrites it.
    parser.add_argument("--linked", type=values.path, help=argparse.SUPPRESS)
    parser.add_argument("--refresh", default="add --update", help=argparse.SUPPRESS)


def add_choosing_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the flags that say which tests are meant, and which Bazel knows them."""
    values.add_repeated(parser, "--tests", "PATTERN", "a target pattern, such as //e2e/...")
    values.add_repeated(parser, "--tag-filter", "TAG", "a tag to have or, after a -, to lack")
    parser.add_argument(
        "--bazel",
        type=shlex.split,
        default=[],
        metavar="COMMAND",
        help="how to run Bazel; by default, the workspace's bazelw, or bazelisk, or bazel",
    )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    if not flags.tests:
        raise InputError("opcov tests", "there is no pattern", "Give --tests.")
    root = pathlib.Path(os.environ.get("BUILD_WORKSPACE_DIRECTORY", "."))
    if flags.linked:
        root = flags.linked.resolve().parents[flags.saved.count("/")]
    elif "TEST_TMPDIR" in os.environ and not flags.update and not (root / flags.saved).exists():
        writing.write_lines([f"{flags.saved} is not there.", f"Write it: {flags.refresh}"])
        return 1
    lines = listing.current(root.absolute(), flags.bazel, flags.tests, flags.tag_filter)
    if flags.update:
        listing.update(root / flags.saved, lines)
        writing.write_lines([f"Wrote {flags.saved}."])
    elif stale := listing.staleness(root / flags.saved, lines):
        writing.write_lines([*stale, f"Refresh it: {flags.refresh}"])
        return 1
    return 0
