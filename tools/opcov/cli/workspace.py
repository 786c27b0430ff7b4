"""What the commands that keep a checked-in file have in common."""

import argparse
import os

from opcov.cli import values


def add_flags(parser: argparse.ArgumentParser, help_: str = "rewrite, and do not check") -> None:
    """Adds `--update`, and the flags that the rules give with it."""
    parser.add_argument("--update", action="store_true", help=help_)
    # What to tell the user to run when the check fails.
    parser.add_argument(
        "--update-command", default="the same command, with --update", help=argparse.SUPPRESS
    )
    # Under `bazel run` or `bazel test`: the files' paths start from the workspace's root.
    parser.add_argument("--workspace", action="store_true", help=argparse.SUPPRESS)


def enter(flags: argparse.Namespace) -> None:
    """Changes to the folder that the checked-in files' paths start from."""
    if not flags.workspace:
        return
    # A test sees the workspace only through its runfiles.
    root = os.environ.get("BUILD_WORKSPACE_DIRECTORY")
    os.chdir(root or values.path(values.RUNFILES + os.environ["TEST_WORKSPACE"]))
