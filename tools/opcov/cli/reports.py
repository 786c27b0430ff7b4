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
from opcov.proto.facts_pb2 import Facts
from opcov.proto.report_pb2 import Account, Report, Settings
from opcov.render import leftovers

if TYPE_CHECKING:
    from opcov.cli.inputs import Inputs
    from opcov.cli.report_table import ReportTable


def add_argument(parser: argparse.ArgumentParser) -> None:
    """Adds the arguments that `saved_or_made` takes."""
    parser.add_argument(
        "report",
        nargs="?",
        type=values.path,
        help="a report, as json or pb; by default, the project's",
    )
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


def saved_or_made(
    flags: argparse.Namespace, *, whole: bool = False
) -> "tuple[Report, ReportTable | None]":
    """Returns the report that the flags name or else the project's, and the project's table."""
    if flags.report:
        return read(flags, flags.report, whole=whole), project.report_table(project.find(flags))
    # A command that is given a report would pay for these imports.
    from opcov.cli import settings
    from opcov.cli.inputs import Inputs

    inputs = Inputs(flags, otherwise="a saved report")
    return make(inputs, inputs.facts(), settings.read(flags, inputs.table)), inputs.table


def make(inputs: "Inputs", facts: Facts, settings: Settings, *, quiet: bool = False) -> Report:
    """Joins facts into a report, and warns of what is left over."""
    from opcov.inputs.linking import link
    from opcov.merge.report import merge

    with progress.Status("Joining the inputs"):
        link(facts, inputs.registry, settings)
        report = merge(facts, settings, inputs.registry.conventions)
    if not quiet:
        warn(report.accounts, again=any(each.role.kind == "facts" for each in inputs.described))
    return report


def warn(accounts: Iterable[Account], *, again: bool = True) -> None:
    """Tells the user of each leftover that they did not ask for.

    Args:
        accounts: A report's.
        again: Also name what was left out in reading, which got a warning when it was read.
    """
    for line in leftovers.lines(accounts, besides="" if again else LEFT_OUT):
        logging.warning("%s", InputError(*line))
