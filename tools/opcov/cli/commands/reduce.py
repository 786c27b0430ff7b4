"""Comments out the kernels that an ONNX Runtime reduced-build config does not need.

Every other byte stays as it is. Each required op that has no kernel is named in a warning.

example:
  opcov reduce --config required_ops.config --declared operator_sets.h \\
      --kernels cpu_execution_provider.cc --output reduced/cpu_execution_provider.cc
"""

import argparse
import dataclasses
import pathlib

from opcov.cli import output, preprocessor
from opcov.families.onnxruntime import build_config, rewriter
from opcov.families.onnxruntime.pieces import ParsedFile
from opcov.families.onnxruntime.selection import Selection
from opcov.merge.catalog import Catalog
from opcov.model.ops import DEFAULT_DOMAIN, OpKey
from opcov.proto.facts_pb2 import Facts
from opcov.readers import formats
from opcov.readers.options import ReadOptions

_REQUIRED = {
    "config": "the ops, opsets and types that the build needs",
    "kernels": "the registration file to reduce",
    "output": "the file to write",
}
_REPEATED = {
    "other-kernels": "another registration file of the build, whose ops are not missing",
    "declared": "operator set headers or schema dumps, which say how far an open kernel reaches",
    "facts": "declarations that `opcov extract` wrote",
}


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    for flag, help_ in _REQUIRED.items():
        parser.add_argument(
            f"--{flag}", type=pathlib.Path, required=True, metavar="FILE", help=help_
        )
    for flag, help_ in _REPEATED.items():
        parser.add_argument(
            f"--{flag}", type=pathlib.Path, action="append", default=[], metavar="FILE", help=help_
        )
    preprocessor.add_flags(parser.add_argument_group("how to read C++"))


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    source = formats.source_for(flags.config)
    config = build_config.read(source)
    # The provider plays no part, so it need not be one whose name opcov can read.
    options = dataclasses.replace(preprocessor.read(flags), backend="any")
    files = [
        ParsedFile(formats.source_for(path), options)
        for path in (flags.kernels, *flags.other_kernels)
    ]
    selection = Selection(
        config,
        (kernel for each in files for site in each.sites for kernel in site.kernels),
        _schemas(flags),
        {domain for each in files for domain in each.file.unknown_domains},
    )
    for need, problem in selection.unmet:
        source.warn(
            need.line, problem, "Add a kernel, or give the file that has one with --other-kernels."
        )
    reduced = rewriter.comment_out(files[0], lambda kernel: kernel not in selection.needed)
    output.write(reduced, flags.output)
    return 0


def _schemas(flags: argparse.Namespace) -> dict[OpKey, list[int]]:
    facts = Facts()
    for role in ("declared", "facts"):
        for path in getattr(flags, role):
            for more in formats.read_path(role, path, ReadOptions()):
                facts.MergeFrom(more)
    # A list of ops with no domain is about ONNX's own.
    catalog = Catalog(facts.declarations, [OpKey(DEFAULT_DOMAIN, "")], {})
    return {key: list(declared.schemas) for key, declared in catalog.declared.items()}
