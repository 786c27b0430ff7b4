"""Comments out the kernels that an ONNX Runtime reduced-build config does not need.

Every other byte stays as it is. Each required op that has no kernel is named in a warning.

example:
  opcov reduce --config required_ops.config --declared operator_sets.h \\
      --kernels cpu_execution_provider.cc --output reduced/cpu_execution_provider.cc
"""

import argparse
import pathlib

from opcov.cli import option_flags, output
from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.families.onnxruntime import build_config, rewriter
from opcov.families.onnxruntime.pieces import ParsedFile
from opcov.families.onnxruntime.selection import Selection
from opcov.inputs.description import Input, source_for
from opcov.inputs.reading import Reading
from opcov.inputs.registry import built_in
from opcov.inputs.roles import ROLES
from opcov.merge.catalog import Catalog
from opcov.model.ops import OpKey
from opcov.plugin import DEFINES, DOMAIN_CONSTANTS, UNDEFINES, Facts, Options

_OPTIONS = (DEFINES, UNDEFINES, DOMAIN_CONSTANTS)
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
    group = parser.add_argument_group("how to read C++")
    for option in _OPTIONS:
        option_flags.add_flag(group, option)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    source = source_for(flags.config)
    config = build_config.read(source)
    # The provider plays no part, so it need not be one whose name opcov can read.
    values = {option.name: option_flags.value_of(flags, option) for option in _OPTIONS}
    options = Options("kernels", {"backend": "any", **values})
    files = [
        ParsedFile(source_for(path), options) for path in (flags.kernels, *flags.other_kernels)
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
    # To reduce the kernels' file in place is to lose nothing: it only gains comment marks.
    output.write(reduced, flags.output, [*flags.files_read, flags.config, *flags.other_kernels])
    return 0


def _schemas(flags: argparse.Namespace) -> dict[OpKey, list[int]]:
    facts = Facts()
    for role in ("declared", "facts"):
        reading = Reading(built_in(), Input(ROLES[role], f"--{role}", getattr(flags, role)))
        for more in reading.facts():
            facts.MergeFrom(more)
        flags.files_read += reading.paths
    # A list of ops with no domain is about ONNX's own.
    catalog = Catalog(facts.declarations, [OpKey(DEFAULT_DOMAIN, "")], {}, DEFAULT_DOMAIN)
    return {key: list(declared.schemas) for key, declared in catalog.declared.items()}
