"""Writes what an installed package knows, as inputs for a report. Only this needs that package.

  onnx          schemas.json, and models/NAME/model.onnx for each node test case
  onnxruntime   schemas.json and kernels.csv

example:
  opcov dump onnx --output-dir onnx
"""

import argparse
import pathlib
from collections.abc import Collection

from absl import logging

from opcov.cli import output, plugins
from opcov.inputs.registry import built_in
from opcov.model.errors import InputError, choose_among


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument(
        "package", metavar="PACKAGE", help=f"what to ask: {', '.join(built_in().dumps)}"
    )
    plugins.add_flag(parser)
    parser.add_argument(
        "--output-dir", type=pathlib.Path, required=True, metavar="FOLDER", help="where to write"
    )
    parser.add_argument(
        "--only", action="append", default=[], metavar="NAME", help="just this file or folder of it"
    )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    dumps = plugins.registry(flags).dumps
    if not (parts := dumps.get(flags.package)):
        problem = f"there is no package {flags.package} to ask"
        raise InputError("opcov dump", problem, choose_among(flags.package, dumps))
    for name in flags.only:
        if name not in parts:
            raise InputError("--only", f"there is no {name} to dump", choose_among(name, parts))
    # Nothing is written unless all of it can be.
    files = {path: data for name in flags.only or parts for path, data in parts[name]()}
    for path, data in files.items():
        output.write(data, flags.output_dir / path, ())
    if stale := _stale(flags.output_dir, files):
        logging.warning(
            "%s: %d files, such as %s, are of another dump\n  Remove them, or use a new folder.",
            *(flags.output_dir, len(stale), stale[0]),
        )
    return 0


def _stale(folder: pathlib.Path, files: Collection[str]) -> list[str]:
    """Returns what an earlier dump left in the folders of this one."""
    tops = {path.partition("/")[0] for path in files if "/" in path}
    found = (path for top in tops for path in (folder / top).rglob("*") if path.is_file())
    return sorted({path.relative_to(folder).as_posix() for path in found}.difference(files))
