"""Writes what an installed package knows, as inputs for a report. Only this needs that package.

  onnx          schemas.json, and models/NAME/model.onnx for each node test case
  onnxruntime   schemas.json and kernels.csv

example:
  opcov dump onnx --output-dir onnx
"""

import argparse

from opcov.cli import plugins, values
from opcov.inputs import dumps
from opcov.inputs.registry import built_in


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument(
        "package", metavar="PACKAGE", help=f"what to ask: {', '.join(built_in().dumps)}"
    )
    plugins.add_flag(parser)
    values.add_path(parser, "--output-dir", "FOLDER", "where to write", required=True)
    values.add_repeated(parser, "--only", "NAME", "just this file or folder of it")
    # For the rules. Bazel makes the folder anew, and passes on every file in it.
    parser.add_argument("--no-list", dest="keep_list", action="store_false", help=argparse.SUPPRESS)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    dumps.write(
        plugins.registry(flags),
        flags.package,
        flags.output_dir,
        flags.only,
        keep_list=flags.keep_list,
    )
    return 0
