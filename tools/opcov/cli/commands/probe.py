"""Runs generated tests on a backend, and writes their outcomes as a table for `--results`.

  onnx    a model for each op, schema version and combination of types, on a --backend:
          onnxruntime, onnxruntime:PROVIDER, reference, opencv, or a Python module or .py file
          with ONNX's backend interface
  torch   PyTorch's OpInfo samples in each dtype, on a --device against the CPU

It exits with 0 once the file is written, whatever the backend did.

examples:
  opcov probe onnx --backend onnxruntime --output probes.csv
  opcov probe onnx --export 'Gather-13 T=string Tind=int64' --output-dir gather
"""

import argparse

from opcov.cli import output, plugins, progress, values
from opcov.model import output_folder, writing
from opcov.model.errors import InputError, choose_among
from opcov.probe import table
from opcov.probe.pool import Limits


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    parser.add_argument("kind", metavar="KIND", help="one of the above, or a plug-in's")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--backend", metavar="[NAME=]BACKEND", help="what runs the models")
    what.add_argument("--device", metavar="[NAME=]DEVICE", help="what runs the samples")
    what.add_argument("--export", metavar="PROBE", help="write out the probe of this name")
    values.add_repeated(parser, "--op", "OP", "only the probes of this op")
    output.add_file_flag(parser)
    values.add_path(parser, "--output-dir", "FOLDER", "where --export writes")
    plugins.add_flag(parser)
    limits = parser.add_argument_group("limits")
    positive = values.checked(_positive)
    limits.add_argument("--jobs", type=positive, metavar="N", help="by default, one for each core")
    limits.add_argument(
        "--timeout",
        type=positive,
        default=Limits().seconds,
        metavar="SECONDS",
        help="a probe that takes longer hangs; by default 20",
    )
    limits.add_argument(
        "--memory",
        type=positive,
        default=Limits().megabytes,
        metavar="MB",
        help="a probe that takes more is out of memory; by default 2048",
    )
    limits.add_argument(
        "--shard",
        type=values.checked(table.shard),
        default=(0, 1),
        metavar="PART/PARTS",
        help="only this part of the probes, such as 2/4",
    )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    probers = plugins.registry(flags).probers
    if not (prober := probers.get(flags.kind)):
        problem = f"there are no probes of the kind {flags.kind}"
        raise InputError("opcov probe", problem, choose_among(flags.kind, probers))
    place = f"opcov probe {flags.kind}"
    if flags.export:
        if not prober.export:
            raise InputError(place, "its probes cannot be written out", "Leave out --export.")
        if not flags.output_dir:
            raise InputError(place, "--export needs a folder", "Give --output-dir.")
        output_folder.write(flags.output_dir, prober.export(flags.export))
        return 0
    if not (given := getattr(flags, prober.flag)):
        raise InputError(place, "nothing is named to probe", f"Give --{prober.flag}.")
    name, _, target = given.rpartition("=")
    if target.endswith(".py"):
        flags.files_read.append(values.path(target))
        target = str(values.path(target))
    if flags.output:
        writing.spare(flags.files_read, flags.output)
    request = table.ProbeRequest(target, name, flags.op, flags.shard)
    limits = Limits(flags.jobs, flags.timeout, flags.memory)
    with progress.Status() as status:
        data = table.measure(prober, request, limits, status.show)
    writing.write(data, flags.output)
    return 0


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"{text!r} is not a whole number above 0")
    return int(text)
