"""Has Bazel run some tests."""

import os
import pathlib
import shutil
import subprocess
import sys
from collections.abc import Sequence

from opcov.families.bazel.build_events import EXITS_OF_A_WHOLE_RUN
from opcov.families.bazel.linked_xml import LOCAL_XML_FLAGS
from opcov.model import writing
from opcov.model.errors import InputError

# The tag of a report's own tests, which are not the runtime's.
GATE_TAG = "opcov-gate"

# These outweigh a .bazelrc, and the user's own flags outweigh these.
_FLAGS = (
    "--keep_going",
    "--test_keep_going",
    "--skip_incompatible_explicit_targets",
    # A test that a tag filter leaves out may not even build here.
    "--build_tests_only",
    "--test_output=summary",
    "--test_summary=none",
    "--build_event_json_file_upload_mode=wait_for_upload_complete",
    *LOCAL_XML_FLAGS,
)


def run_tests(
    bazel: Sequence[str], labels: Sequence[str], flags: Sequence[str], scratch: str
) -> pathlib.Path:
    """Runs the tests, whether they pass or not, and returns the file of build events.

    Args:
        bazel: The command, with any startup options, if the user has named one.
        labels: The tests.
        flags: The user's flags for `bazel test`.
        scratch: A folder to write in.
    """
    root = pathlib.Path(os.environ.get("BUILD_WORKSPACE_DIRECTORY", ".")).absolute()
    targets, events = pathlib.Path(scratch, "targets"), pathlib.Path(scratch, "events.json")
    writing.write_lines(labels, targets)
    # In the file, a `#` starts a comment.
    patterns = labels if "#" in "".join(labels) else [f"--target_pattern_file={targets}"]
    command = [*program(bazel, root), "test", *_FLAGS, *patterns]
    command += [f"--build_event_json_file={events}", *flags]
    try:
        code = subprocess.call(command, cwd=root, env=environment(), stdout=sys.__stderr__)
    except OSError as error:
        raise InputError(
            command[0], f"cannot run Bazel: {error.strerror}", "Name it with --bazel."
        ) from error
    if code not in EXITS_OF_A_WHOLE_RUN or not events.exists():
        how = f"exit code {code}" if code >= 0 else f"signal {-code}"
        raise InputError(
            command[0],
            f"Bazel gave up, with {how}, so no results are written",
            "See its own message above.",
        )
    return events


def program(bazel: Sequence[str], root: pathlib.Path) -> Sequence[str]:
    """Returns the command that the user has named, or else the workspace's own."""
    return bazel or [next(filter(shutil.which, (str(root / "bazelw"), "bazelisk")), "bazel")]


def environment() -> dict[str, str]:
    """Returns ours, less our runfiles, which are not those of the tests."""
    return {key: value for key, value in os.environ.items() if not key.startswith("RUNFILES_")}
