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
from collections.abc import Iterator, Sequence
from typing import Any

from opcov.cli import option_flags, plugins, values
from opcov.inputs.description import Input, source_for
from opcov.inputs.reading import Reading
from opcov.inputs.registry import Registry, built_in
from opcov.inputs.roles import ROLES
from opcov.model import output_folder, writing
from opcov.model.errors import InputError, choose_among
from opcov.plugin import Declaration, Options, Reducer, Reduction

_REPEATED = {
    "kernels": "the registration files to reduce",
    "other-kernels": "another registration file of the build, whose ops are not missing",
    "declared": "operator set headers or schema dumps, which say how far an open kernel reaches",
    "facts": "declarations that `opcov extract` wrote",
}


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the command's flags."""
    needs = "the ops, opsets and types that the build needs"
    values.add_path(parser, "--config", "FILE", needs, required=True)
    file: dict[str, Any] = {"type": pathlib.Path, "metavar": "FILE"}
    for flag, help_ in _REPEATED.items():
        parser.add_argument(f"--{flag}", action="extend", nargs="+", default=[], help=help_, **file)
    reducer = built_in().reducer
    for flag, help_ in {**reducer.rewrites, **reducer.reads}.items():
        parser.add_argument(f"--{flag}", help=help_, **file)
    outputs = parser.add_mutually_exclusive_group(required=True)
    outputs.add_argument("--output", help="where to write, if there is one file to rewrite", **file)
    values.add_path(
        outputs,
        "--output-dir",
        "FOLDER",
        "where to write each file, at the path that it has from the working directory",
    )
    group = parser.add_argument_group("how to read and reduce them")
    for option in reducer.options:
        option_flags.add_flag(group, option)
    plugins.add_flag(group)
    values.add_repeated(
        group,
        "--option",
        "NAME=VALUE",
        "an option or a file that a plug-in's reducer takes",
        values.pair,
    )


def run(flags: argparse.Namespace) -> int:
    """Runs the command."""
    registry = plugins.registry(flags)
    reducer = registry.reducer
    options, files = _given(flags, reducer)
    targets = _targets(flags, [files[name] for name in reducer.rewrites if name in files])
    reduced = reducer.reduce(
        Reduction(
            source_for(flags.config),
            list(map(source_for, flags.kernels)),
            list(map(source_for, flags.other_kernels)),
            {name: source_for(path) for name, path in files.items()},
            list(_declarations(flags, registry)),
            options,
        )
    )
    flags.files_read += [flags.config, *flags.other_kernels]
    flags.files_read += [files[name] for name in reducer.reads if name in files]
    # To reduce a file in place is to lose nothing: it only gains comment marks or overrides.
    for own, target in targets.items():
        writing.spare([*flags.files_read, *(targets.keys() - {own})], target)
    if flags.output:
        writing.write(reduced[0], flags.output)
    else:
        names = (target.relative_to(flags.output_dir).as_posix() for target in targets.values())
        output_folder.write(flags.output_dir, dict(zip(names, reduced, strict=True)))
    return 0


def _given(flags: argparse.Namespace, reducer: Reducer) -> tuple[Options, dict[str, pathlib.Path]]:
    """Returns the reducer's options and its further files, from their own flags or `--option`."""
    options = {option.name: option for option in reducer.options}
    names = [*reducer.rewrites, *reducer.reads]
    chosen = {name: option_flags.value_of(flags, option) for name, option in options.items()}
    files = {name: path for name in names if (path := getattr(flags, name.replace("-", "_"), None))}
    for name, word in flags.option:
        if name in names:
            files[name] = pathlib.Path(word)
        elif name not in options:
            raise InputError(
                "--option", f"the reducer takes no {name}", choose_among(name, [*options, *names])
            )
        else:
            try:
                chosen[name] = options[name].parse([v for key, v in flags.option if key == name])
            except ValueError as error:
                raise InputError(f"--option {name}", str(error), "Correct it.") from error
    # Which backend a file is for plays no part, so opcov need not be able to tell.
    return Options("kernels", {"backend": "any", **chosen}), files


def _targets(
    flags: argparse.Namespace, further: Sequence[pathlib.Path]
) -> dict[pathlib.Path, pathlib.Path]:
    """Returns where each file that is rewritten goes."""
    paths = [*flags.kernels, *further]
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


def _declarations(flags: argparse.Namespace, registry: Registry) -> Iterator[Declaration]:
    for role in ("declared", "facts"):
        reading = Reading(registry, Input(ROLES[role], f"--{role}", getattr(flags, role)))
        for facts in reading.facts():
            yield from facts.declarations
        flags.files_read += reading.paths
