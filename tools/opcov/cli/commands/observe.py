"""Runs the passing and failing tests with Bazel, and writes the report from their results.

The folder gets the report as Markdown, HTML, JSON and CSV and, in `results`, what `--results` or
`op_results` can read later. A failing test is a result, not an error. Flags after `--` go to
`bazel test`.

example:
  opcov observe --declared ops.txt --passing passing.txt --failing failing.txt \\
      --output-dir observed -- --config=gpu
"""

import argparse
import os
import pathlib
import shlex
import shutil
import subprocess
import sys
import tempfile

from opcov.cli import inputs, output, reports, saved_results, settings, values
from opcov.inputs.description import Input, Setting
from opcov.inputs.reading import Reading
from opcov.inputs.roles import ROLES
from opcov.model.errors import InputError
from opcov.render import findings, formats

_FORMATS = ("md", "html", "json", "csv")


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument(
        "--output-dir", type=pathlib.Path, required=True, metavar="FOLDER", help="where to write"
    )
    parser.add_argument(
        "--bazel",
        type=shlex.split,
        metavar="COMMAND",
        help="how to run Bazel; by default, the workspace's bazelw, or bazelisk, or bazel",
    )
    parser.add_argument(
        "--settings-of", type=values.path, metavar="REPORT", help="take its title, layout and so on"
    )
    parser.add_argument(
        "--run-backend",
        default="",
        metavar="NAME",
        help="the backend of this run, for the tests whose names and tags give none",
    )
    parser.add_argument("bazel_flags", nargs="*", help="more flags for `bazel test`, after --")
    inputs.add_flags(parser)
    settings.add_flags(parser)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    given = inputs.Inputs(flags)
    facts = given.facts()
    outputs = [flags.output_dir / f"coverage.{name}" for name in _FORMATS]
    for path in outputs:
        output.spare(flags.files_read, path)
    chosen = reports.read(flags, flags.settings_of).settings if flags.settings_of else None
    chosen = chosen or settings.read(flags, given.table)
    chosen.command = flags.command or "opcov observe"
    skipped = {test.label for test in facts.tests if test.skipped}
    targets = [test for test in facts.tests if not test.is_case and test.label not in skipped]
    if not targets:
        raise InputError(
            "opcov observe", "there is no test to run", "Give the report a suite that has tests."
        )

    results = flags.output_dir / "results"
    with tempfile.TemporaryDirectory() as scratch:
        labels = sorted({test.bazel_label or test.label for test in targets})
        events = _bazel_test(labels, flags, scratch)
        saved_results.save(events, results, asked={test.label for test in targets})
    options = {
        "backend": Setting(flags.run_backend, "", ""),
        "name_pattern": Setting(flags.name_pattern, inputs.COMMAND_LINE, "--name-pattern"),
    }
    options = {name: setting for name, setting in options.items() if setting.value}
    this_run = Input(ROLES["results"], "this run", [results], settings=options)
    for more in Reading(given.registry, this_run).facts():
        for result in more.results:
            result.fresh = True
        facts.MergeFrom(more)

    report = reports.make(given, facts, chosen)
    for name, path in zip(_FORMATS, outputs, strict=True):
        output.write(formats.render(report, name), path, ())
    surprises = [finding for finding in report.findings if finding.kind.startswith("unexpected-")]
    summary = formats.render(report, "md", "summary").decode()
    lines = [summary, *map(findings.line, surprises), f"Wrote {flags.output_dir}/coverage.md."]
    output.write_lines(lines, None)
    return 0


def _bazel_test(labels: list[str], flags: argparse.Namespace, scratch: str) -> pathlib.Path:
    """Runs the tests, and returns the file of build events."""
    root = pathlib.Path(os.environ.get("BUILD_WORKSPACE_DIRECTORY", ".")).absolute()
    targets, events = pathlib.Path(scratch, "targets"), pathlib.Path(scratch, "events.json")
    output.write_lines(labels, targets)
    command = [
        *(flags.bazel or [_find_bazel(root)]),
        "test",
        "--keep_going",
        "--skip_incompatible_explicit_targets",
        "--test_output=summary",
        "--test_summary=none",
        f"--target_pattern_file={targets}",
        f"--build_event_json_file={events}",
        *flags.bazel_flags,
    ]
    # Our runfiles are not those of the tests.
    environment = {k: v for k, v in os.environ.items() if not k.startswith("RUNFILES_")}
    try:
        subprocess.run(command, cwd=root, env=environment, stdout=sys.__stderr__, check=False)
    except OSError as error:
        raise InputError(
            command[0], f"cannot run Bazel: {error.strerror}", "Name it with --bazel."
        ) from error
    if not events.exists():
        raise InputError(command[0], "Bazel ran no test", "See its own message above.")
    return events


def _find_bazel(root: pathlib.Path) -> str:
    return next(filter(shutil.which, (str(root / "bazelw"), "bazelisk")), "bazel")
