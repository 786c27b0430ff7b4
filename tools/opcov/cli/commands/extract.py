"""Reads inputs into a file of facts, which `opcov report --facts` takes in their place.

It lets each input be read with settings of its own, and only when it changes.

example:
  opcov extract --kernels cuda=cuda_execution_provider.cc --define USE_NCCL --output cuda.pb
"""

import argparse

from opcov.cli import inputs, progress, values
from opcov.inputs import stored
from opcov.model import writing


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    inputs.add_flags(parser)
    values.add_path(parser, "--output", "FILE", "the file to write", required=True)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    given, _ = inputs.of(flags)
    with progress.Status() as status:
        data, uses = stored.facts_file(given.facts(status.show))
    # A target can have several actions, so only the merge can tell whether its options were used.
    if uses and not flags.label:
        from opcov.cli import reports
        from opcov.merge.accounts.ledger import Ledger

        reports.warn(Ledger((), uses).accounts())
    writing.write(data, flags.output, flags.files_read)
    return 0
