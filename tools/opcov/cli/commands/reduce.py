"""Comments out the kernels that an ONNX Runtime reduced-build config does not need.

Every other byte stays as it is. Each required op that has no kernel is named in a warning.

examples:
  opcov reduce --config required_ops.config --declared operator_sets.h \\
      --kernels cpu_execution_provider.cc --output reduced/cpu_execution_provider.cc
  opcov reduce --config required_ops.config --kernels cpu/kernels.cc cuda/kernels.cc \\
      --type-control op_kernel_type_control_overrides.inc --output-dir reduced
"""

import argparse
import os
import pathlib
from typing import Any

from opcov.cli import option_flags, output
from opcov.families.onnx import DEFAULT_DOMAIN
from opcov.families.onnxruntime import KNOWN_DOMAINS
from opcov.families.onnxruntime.reducing import (
    added_ops,
    build_config,
    rewriter,
    spared,
    type_control,
)
from opcov.families.onnxruntime.reducing.pieces import Kernel, ParsedFile
from opcov.families.onnxruntime.reducing.selection import Selection
from opcov.inputs.description import Input, source_for
from opcov.inputs.reading import Reading
from opcov.inputs.registry import built_in
from opcov.inputs.roles import ROLES
from opcov.merge.catalog import Catalog
from opcov.model.errors import InputError
from opcov.model.ops import OpKey
from opcov.plugin import DEFINES, DOMAIN_CONSTANTS, UNDEFINES, Facts, Options

_OPTIONS = (DEFINES, UNDEFINES, DOMAIN_CONSTANTS)
_SINGLE = {
    "type-control": "op_kernel_type_control_overrides.inc, to fill in with the config's types",
    "extended-minimal": "layout_transformation_potentially_added_ops.h, to keep the ops that the "
    "optimizers of an extended minimal build can add",
}
_REPEATED = {
    "kernels": "the registration files to reduce",
    "other-kernels": "another registration file of the build, whose ops are not missing",
    "declared": "operator set headers or schema dumps, which say how far an open kernel reaches",
    "facts": "declarations that `opcov extract` wrote",
}


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    file: dict[str, Any] = {"type": pathlib.Path, "metavar": "FILE"}
    parser.add_argument(
        "--config", required=True, help="the ops, opsets and types that the build needs", **file
    )
    for flag, help_ in _REPEATED.items():
        parser.add_argument(f"--{flag}", action="extend", nargs="+", default=[], help=help_, **file)
    for flag, help_ in _SINGLE.items():
        parser.add_argument(f"--{flag}", help=help_, **file)
    parser.add_argument(
        "--ignore-types", action="store_true", help="reduce by ops and opsets alone"
    )
    parser.add_argument(
        "--all-entries",
        action="store_true",
        help="also reduce the contrib entries that the runtime's own reducer always keeps",
    )
    outputs = parser.add_mutually_exclusive_group(required=True)
    outputs.add_argument("--output", help="where to write, if there is one file to rewrite", **file)
    outputs.add_argument(
        "--output-dir",
        type=pathlib.Path,
        metavar="FOLDER",
        help="where to write each file, at the path that it has from the working directory",
    )
    group = parser.add_argument_group("how to read C++")
    for option in _OPTIONS:
        option_flags.add_flag(group, option)


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    targets = _targets(flags)
    config = build_config.read(source_for(flags.config), types=not flags.ignore_types)
    reduced = _reduced_tables(flags, config) if flags.kernels else []
    if flags.type_control:
        reduced.append(type_control.overrides(source_for(flags.type_control), config))
    flags.files_read += filter(None, (flags.config, flags.extended_minimal, *flags.other_kernels))
    # To reduce a file in place is to lose nothing: it only gains comment marks or overrides.
    for own, target in targets.items():
        output.spare([*flags.files_read, *(targets.keys() - {own})], target)
    for target, data in zip(targets.values(), reduced, strict=True):
        output.write(data, target, ())
    return 0


def _targets(flags: argparse.Namespace) -> dict[pathlib.Path, pathlib.Path]:
    """Returns where each file that is rewritten goes."""
    paths = [*flags.kernels, *filter(None, [flags.type_control])]
    if not paths:
        raise InputError("opcov reduce", "there is no file to reduce", "Give --kernels.")
    if len(set(paths)) < len(paths):
        raise InputError("opcov reduce", "a file is given twice", "Give each once.")
    if flags.output:
        if len(paths) > 1:
            raise InputError("--output", "there are several files to write", "Use --output-dir.")
        return {paths[0]: flags.output}
    targets = {path: pathlib.Path(os.path.relpath(path)) for path in paths}
    for path, relative in targets.items():
        if os.pardir in relative.parts:
            raise InputError(
                str(path),
                "this is outside the working directory, so it has no place in --output-dir",
                "Run the command from the root of the sources.",
            )
    return {path: flags.output_dir / relative for path, relative in targets.items()}


def _reduced_tables(flags: argparse.Namespace, config: build_config.BuildConfig) -> list[bytes]:
    # The provider plays no part, so it need not be one whose name opcov can read.
    values = {option.name: option_flags.value_of(flags, option) for option in _OPTIONS}
    options = Options("kernels", {"backend": "any", **values})
    files = [
        ParsedFile(source_for(path), options) for path in (*flags.kernels, *flags.other_kernels)
    ]
    domains = {**KNOWN_DOMAINS, **options[DOMAIN_CONSTANTS]}
    selection = Selection(
        config,
        (kernel for each in files for site in each.sites for kernel in site.kernels),
        _schemas(flags),
        {domain for each in files for domain in each.file.unknown_domains},
        added_ops.read(source_for(flags.extended_minimal), domains)
        if flags.extended_minimal
        else (),
    )
    for need, problem in selection.unmet:
        source_for(flags.config).warn(
            need.line, problem, "Add a kernel, or give the file that has one with --other-kernels."
        )
    return [_reduced(each, selection.needed, flags) for each in files[: len(flags.kernels)]]


def _reduced(file: ParsedFile, needed: set[Kernel], flags: argparse.Namespace) -> bytes:
    kept = needed if flags.all_entries else needed.union(spared.kernels(file, needed))
    return rewriter.comment_out(file, lambda kernel: kernel not in kept)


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
