"""Runs the passing and failing tests with Bazel, and writes the report from their results.

The folder gets the report as Markdown, HTML, JSON and CSV and, in `results`, what `--results` or
`op_results` can read later. A failing test is a result, not an error. Flags after `--` go to
`bazel test`.

example:
  opcov observe --declared ops.txt --passing passing.txt --failing failing.txt \\
      --output-dir observed -- --config=gpu
"""

import argparse
import itertools

from opcov.cli import inputs, progress, reports, settings, values
from opcov.cli.commands import tests
from opcov.inputs.description import Setting
from opcov.model import writing
from opcov.model.errors import InputError
from opcov.observe.run import Patterns, RunFolder, folder_for, joined
from opcov.pipeline import make_report
from opcov.syntax.labels import normal_label


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    values.add_path(parser, "--output-dir", "FOLDER", "where to write")
    tests.add_choosing_flags(parser)
    values.add_repeated(
        parser,
        "--join",
        "[BACKEND=]FOLDER",
        "run no test, and take the results that an earlier run wrote to this folder",
    )
    parser.add_argument(
        "--run-backend",
        default="",
        metavar="NAME",
        help="the backend of this run, for the tests whose names and tags give none",
    )
    parser.add_argument("bazel_flags", nargs="*", help="more flags for `bazel test`, after --")
    # For the rules: the `coverage_report` to name the folder after, its saved report, and a file
    # that lists the tests of its `op_probes`.
    parser.add_argument("--target", type=normal_label, help=argparse.SUPPRESS)
    parser.add_argument("--settings-of", type=values.path, help=argparse.SUPPRESS)
    parser.add_argument("--probe-tests", type=values.path, help=argparse.SUPPRESS)
    inputs.add_flags(parser)
    settings.add_flags(parser)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    if not (flags.output_dir or flags.target):
        raise InputError("opcov observe", "it has no folder to write to", "Give --output-dir.")
    if flags.join and (flags.tests or flags.tag_filter or flags.run_backend or flags.bazel_flags):
        remedy = "Give that to the job that runs them. For a backend, write --join=BACKEND=FOLDER."
        raise InputError("--join", "it runs no test, and another flag says how to run them", remedy)
    given, table = inputs.of(flags)
    with progress.Status() as status:
        parts = list(given.facts(status.show))
    if flags.settings_of:
        chosen = reports.read(flags, flags.settings_of).settings
        chosen.skipped_backends.extend(flags.skipped_backend)
    else:
        chosen = settings.over(table.settings, flags)
    chosen.command = flags.command or "opcov observe"
    tags = dict(each.partition("=")[::2] for each in flags.backend_tag or ())
    options = {
        "backend": Setting(flags.run_backend, "", ""),
        "name_pattern": Setting(flags.name_pattern, inputs.COMMAND_LINE, "--name-pattern"),
        "backend_tags": Setting(tags, inputs.COMMAND_LINE, "--backend-tag"),
    }

    this_run = RunFolder(
        flags.output_dir or folder_for(flags.target, flags.command), flags.files_read
    )
    probing = flags.probe_tests.read_text("utf-8").splitlines() if flags.probe_tests else []
    if flags.join:
        folders = [
            (name, values.path(path)) for name, _, path in (e.rpartition("=") for e in flags.join)
        ]
        results = joined(folders, given.registry, options)
    else:
        patterns = Patterns(flags.tests, flags.tag_filter)
        this_run.test(parts, probing, patterns, flags.bazel, flags.bazel_flags)
        results = this_run.facts(given.registry, options)
    report = make_report(itertools.chain(parts, results), given.registry, chosen)
    reports.warn(report.accounts, again=given.has_stored_facts())
    writing.write_lines(this_run.write(report))
    return 0
