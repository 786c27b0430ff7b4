"""What the commands that keep a checked-in file have in common."""

import argparse
import os

from opcov.cli import reports, values


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the report, and the flags for checking or rewriting a file."""
    reports.add_argument(parser)
    parser.add_argument("--update", action="store_true", help="rewrite, and do not check")
    parser.add_argument(
        "--update-command",
        default="the same command, with --update",
        metavar="TEXT",
        help="what to tell the user to run when the check fails",
    )
    parser.add_argument(
        "--workspace",
        action="store_true",
        help="under `bazel run` or `bazel test`: files are relative to the workspace's root",
    )


def enter(flags: argparse.Namespace) -> None:
    """Changes to the folder that the checked-in files' paths start from."""
    if not flags.workspace:
        return
    # A test sees the workspace only through its runfiles.
    root = os.environ.get("BUILD_WORKSPACE_DIRECTORY")
    os.chdir(root or values.path(values.RUNFILES + os.environ["TEST_WORKSPACE"]))
