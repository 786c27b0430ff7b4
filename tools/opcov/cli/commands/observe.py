"""Runs the passing and failing tests with Bazel, and writes the report from their results.

The folder gets the report as Markdown, HTML, JSON and CSV and, in `results`, what `--results` or
`op_results` can read later. A failing test is a result, not an error. Flags after `--` go to
`bazel test`.

example:
  opcov observe --declared ops.txt --passing passing.txt --failing failing.txt \\
      --output-dir observed -- --config=gpu
"""

import argparse
import pathlib
import shlex
import tempfile

from opcov.cli import bazel_run, inputs, output, reports, saved_results, settings, values
from opcov.inputs import stored
from opcov.inputs.description import Input, Setting, source_for
from opcov.inputs.reading import Reading
from opcov.inputs.roles import ROLES
from opcov.model.errors import InputError
from opcov.render import findings, formats
from opcov.syntax.labels import normal_label

_FORMATS = ("md", "html", "json", "csv")


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument("--output-dir", type=pathlib.Path, metavar="FOLDER", help="where to write")
    parser.add_argument(
        "--target",
        type=normal_label,
        metavar="LABEL",
        help="the `coverage_report` to name the folder after, with no --output-dir",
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
    folder = _folder(flags)
    given = inputs.Inputs(flags)
    facts = given.facts()
    outputs = [folder / f"coverage.{name}" for name in _FORMATS]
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

    results = folder / "results"
    with tempfile.TemporaryDirectory() as scratch:
        labels = sorted({test.bazel_label or test.label for test in targets})
        events = bazel_run.run_tests(flags.bazel, labels, flags.bazel_flags, scratch)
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
    lines = [summary, *map(findings.line, surprises), f"Wrote {folder}/coverage.md."]
    output.write_lines(lines, None)
    return 0


def _folder(flags: argparse.Namespace) -> pathlib.Path:
    """A report's folder has its package in its name only if another report has the plain one."""
    if flags.output_dir:
        return pathlib.Path(flags.output_dir)
    if not flags.target:
        raise InputError("opcov observe", "it has no folder to write to", "Give --output-dir.")
    package, _, name = flags.target.partition("//")[2].partition(":")
    plain = pathlib.Path(f"{name}_observed")
    own = pathlib.Path(f"{package.replace('/', '.') or 'root'}.{plain}")
    try:
        owner = stored.read_report(source_for(plain / "coverage.json")).settings.command
    except InputError:
        owner = flags.command
    return own if own.exists() or owner != flags.command else plain
