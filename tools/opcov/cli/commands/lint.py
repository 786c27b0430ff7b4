"""Prints what is probably a mistake in the inputs, as `file:line: kind: message`.

It exits with 1 if there is a finding of a kind that --fail-on names: by default, of any kind.

example:
  opcov lint --declared operator_sets.h --kernels cpu_execution_provider.cc --fail-on overlap,gap
"""

import argparse

from opcov.cli import inputs, output, settings, values
from opcov.merge.report import merge
from opcov.model.reports import FINDING_KINDS
from opcov.render import findings


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument(
        "--fail-on",
        action="extend",
        type=_kinds,
        metavar="KIND[,KIND]",
        help=f"among {', '.join(FINDING_KINDS)}, or `all` or `none`",
    )
    parser.add_argument(
        "--report", type=values.path, metavar="FILE", help="a saved report, in place of inputs"
    )
    parser.add_argument(
        "--output",
        type=values.path,
        metavar="FILE",
        help="write all the findings here, and print only those that fail",
    )
    inputs.add_flags(parser)
    settings.add_flags(parser)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    if flags.report:
        report = inputs.read_whole_report(flags.report)
    else:
        report = merge(inputs.read(flags), settings.read(flags))
    kinds = FINDING_KINDS if flags.fail_on is None else flags.fail_on
    failing = [finding for finding in report.findings if finding.kind in kinds]
    if flags.output:
        output.write_lines(map(findings.line, report.findings), flags.output)
    output.write_lines(map(findings.line, failing if flags.output else report.findings), None)
    return 1 if failing else 0


def _kinds(text: str) -> list[str]:
    kinds = text.lower().replace(",", " ").split()
    if unknown := [kind for kind in kinds if kind not in (*FINDING_KINDS, "all", "none")]:
        raise argparse.ArgumentTypeError(
            f"{unknown[0]!r} is not a kind of finding. The kinds are: {', '.join(FINDING_KINDS)}"
        )
    return list(FINDING_KINDS) if "all" in kinds else kinds
