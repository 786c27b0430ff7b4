"""Reads inputs into a file of facts, which `opcov report --facts` takes in their place.

It lets each input be read with settings of its own, and only when it changes.

example:
  opcov extract --kernels cuda=cuda_execution_provider.cc --define USE_NCCL --output cuda.pb
"""

import argparse
import pathlib

from opcov.cli import inputs, output


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    inputs.add_flags(parser)
    parser.add_argument(
        "--output", type=pathlib.Path, required=True, metavar="FILE", help="the file to write"
    )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    # Serialized messages that follow one another read as one.
    parts = (facts.SerializeToString(deterministic=True) for facts in inputs.read_parts(flags))
    output.write(b"".join(parts), flags.output)
    return 0
