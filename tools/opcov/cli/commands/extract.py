"""Reads inputs into a file of facts, which `opcov report --facts` takes in their place.

It lets each input be read with settings of its own, and only when it changes.

example:
  opcov extract --kernels cuda=cuda_execution_provider.cc --define USE_NCCL --output cuda.pb
"""

import argparse
import pathlib

from opcov.cli import inputs, output
from opcov.model import framing
from opcov.proto.facts_pb2 import OptionUse


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    inputs.add_flags(parser)
    parser.add_argument(
        "--output", type=pathlib.Path, required=True, metavar="FILE", help="the file to write"
    )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    parts = []
    uses: list[OptionUse] = []
    deferred = False
    for facts in inputs.Inputs(flags).parts():
        parts.append(facts.SerializeToString(deterministic=True))
        uses += facts.option_uses
        deferred = deferred or bool(facts.deferred)
    if deferred:
        # An option may yet match what a linker makes.
        for use in uses:
            use.effect = OptionUse.USED if use.effect else OptionUse.NOT_TAKEN
    # A target can have several actions, so only the merge can tell whether its options were used.
    if uses and not flags.label:
        from opcov.cli import reports
        from opcov.merge.ledger import Ledger

        reports.warn(Ledger((), uses).accounts())
    # Serialized messages that follow one another read as one.
    output.write(framing.frame(b"".join(parts), framing.FACTS), flags.output, flags.files_read)
    return 0
