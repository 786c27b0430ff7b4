"""Where a command's result goes."""

import argparse
from collections.abc import Sequence

from opcov.cli import progress, values
from opcov.gates import GateResult
from opcov.model import writing
from opcov.model.settings import format_of
from opcov.proto.report_pb2 import Report
from opcov.render import formats


def add_file_flag(parser: argparse._ActionsContainer) -> None:
    """Adds `--output`."""
    values.add_path(parser, "--output", "FILE", "by default, the standard output")


def add_flags(parser: argparse.ArgumentParser, choices: Sequence[str] = formats.FORMATS) -> None:
    """Adds `--format` and `--output`."""
    group = parser.add_argument_group("output") if choices == formats.FORMATS else parser
    group.add_argument(
        "--format", choices=choices, help="by default, the extension of --output, or md"
    )
    add_file_flag(group)


def chosen_format(flags: argparse.Namespace, choices: Sequence[str]) -> str:
    """Returns the format that the flags name, or that `--output` implies if it is no input."""
    if flags.output:
        writing.spare(flags.files_read, flags.output)
    if "format" not in flags:
        return format_of(flags.output, choices)
    return flags.format or format_of(flags.output, choices, "Or give --format.")


def write_report(report: Report, flags: argparse.Namespace) -> None:
    """Renders a report in the format, and to the place, that the flags name."""
    with progress.Status("Writing the report"):
        data = formats.render(report, chosen_format(flags, formats.FORMATS))
    writing.write(data, flags.output, flags.files_read)


def conclude(result: GateResult) -> int:
    """Prints what a gate says, and returns the exit code."""
    writing.write_lines(result.lines)
    return 0 if result.passed else 1
