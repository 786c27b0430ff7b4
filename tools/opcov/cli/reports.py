"""The report that a command works on: a saved one, or one made from the inputs."""

import argparse
import pathlib
from collections.abc import Iterable
from typing import TYPE_CHECKING

from absl import logging

from opcov.cli import progress, project, values
from opcov.inputs import stored
from opcov.inputs.description import source_for
from opcov.model.errors import InputError
from opcov.model.reports import LEFT_OUT
from opcov.project.report_table import ReportTable
from opcov.proto.report_pb2 import Account, Report, Settings
from opcov.render import leftovers

if TYPE_CHECKING:
    from opcov.inputs.gathering import Inputs


def add_argument(parser: argparse.ArgumentParser) -> None:
    """Adds the arguments that `saved_or_made` takes."""
    parser.add_argument(
        "report",
        nargs="?",
        type=values.path,
        help="a report, as json or pb; by default, the project's",
    )
    project.add_flag(parser)


def add_flag(parser: argparse.ArgumentParser, default: str = "the project's") -> None:
    """Adds the same for a command whose arguments are something else."""
    values.add_path(parser, "--report", "FILE", f"a report, as json or pb; by default, {default}")
    project.add_flag(parser)


def read(flags: argparse.Namespace, path: pathlib.Path, *, whole: bool = False) -> Report:
    """Reads a saved report or, unless the command needs it `whole`, a baseline."""
    flags.files_read.append(path.absolute())
    report = stored.read_report(source_for(path))
    if whole and report.baseline:
        raise InputError(
            str(path),
            "this is a baseline, which has no findings, conditions or type constraints",
            "Give the report itself: `opcov report --format json`, or the target NAME_json.",
        )
    return report


def saved_or_made(flags: argparse.Namespace, *, whole: bool = False) -> tuple[Report, ReportTable]:
    """Returns the report that the flags name or else the project's, and the project's table."""
    found = project.find(flags, otherwise="" if flags.report else "a saved report")
    if flags.report:
        return read(flags, flags.report, whole=whole), found.report if found else ReportTable()
    # A command that is given a report would pay for these imports.
    from opcov.cli import plugins
    from opcov.inputs.gathering import Inputs

    assert found
    registry = plugins.registry(flags, found)
    inputs = Inputs(registry, list(found.inputs(registry, {})), {}, flags.files_read)
    return make(inputs, found.report.settings), found.report


def make(inputs: "Inputs", settings: Settings, *, quiet: bool = False) -> Report:
    """Makes the report of some inputs, and warns of what is left over."""
    # A command that is given a report would pay for this import.
    from opcov.pipeline import make_report

    with progress.Status() as status:
        report = make_report(inputs.facts(status.show), inputs.registry, settings)
    if not quiet:
        warn(report.accounts, again=inputs.has_stored_facts())
    return report


def warn(accounts: Iterable[Account], *, again: bool = True) -> None:
    """Tells the user of each leftover that they did not ask for.

    Args:
        accounts: A report's.
        again: Also name what was left out in reading, which got a warning when it was read.
    """
    for line in leftovers.lines(accounts, besides="" if again else LEFT_OUT):
        logging.warning("%s", InputError(*line))
