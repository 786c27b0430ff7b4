"""The flags that name inputs."""

import argparse
import os
import pathlib
from collections.abc import Iterator

from absl import logging

from opcov.cli import option_flags, plugins, project, values
from opcov.inputs import roles
from opcov.inputs.description import Input, Setting, Tree, input_name, name_of
from opcov.inputs.gathering import Inputs
from opcov.inputs.roles import ROLES, Role
from opcov.project.report_table import ReportTable
from opcov.syntax.labels import normal_label, test_fields

COMMAND_LINE = "the command line"


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the flags that `of` takes."""
    inputs = parser.add_argument_group(
        "inputs", "Each can repeat or take several, and a PATH can be a folder."
    )
    for role in ROLES.values():
        takes_backend = roles.BACKEND in role.options
        inputs.add_argument(
            f"--{role.name}",
            action="extend",
            nargs="+",
            default=[],
            type=values.named_path if takes_backend else lambda text: ("", values.path(text)),
            metavar="[BACKEND=]PATH" if takes_backend else "PATH",
            help=role.doc,
        )
    inputs.add_argument(
        "--builtin",
        action="extend",
        nargs="+",
        default=[],
        type=values.pair,
        metavar="BACKEND=[DOMAIN:]OP",
        help="an op that a backend handles with no kernel",
    )
    project.add_flag(inputs)

    how = parser.add_argument_group(
        "how to read them", "Each reaches the inputs that take it. One that none takes is named."
    )
    plugins.add_flag(how)
    how.add_argument(
        "--search", action="store_true", help="pick among the files given, as among a folder's"
    )
    option_flags.add_flags(how)
    # For the rules. Each stands for the attribute of `Input` that has its name.
    how.add_argument("--shard", action="store_true", help=argparse.SUPPRESS)
    how.add_argument("--unentered", action="append", default=[], help=argparse.SUPPRESS)
    how.add_argument("--label", type=normal_label, help=argparse.SUPPRESS)
    how.add_argument("--input-name", help=argparse.SUPPRESS)


def of(
    flags: argparse.Namespace, otherwise: str = "inputs such as --declared"
) -> tuple[Inputs, ReportTable]:
    """Returns the inputs that the flags and the project name, and the project's table.

    Args:
        flags: The flags. Their options are defaults for the project's inputs.
        otherwise: What to ask for if there is neither an input nor a project.
    """
    named = any(getattr(flags, name) for name in (*ROLES, "builtin"))
    found = project.find(flags, otherwise="" if named else otherwise)
    # An action or `observe` is given all its inputs, whatever its folder holds.
    is_whole = found or flags.label or flags.facts or flags.declared or flags.kernels
    if not is_whole and os.path.exists(project.DEFAULT):
        logging.warning(
            "%s: it is not read, as the flags name inputs\n  To read both, give --project.",
            project.DEFAULT,
        )
    registry = plugins.registry(flags, found)
    scope = flags.input_name or flags.label or COMMAND_LINE
    option_flags.check_names(flags, registry, scope)
    defaults = {
        name: option_flags.settings(flags, registry, role, scope) for name, role in ROLES.items()
    }
    described = [
        each for name, role in ROLES.items() for each in _of_role(flags, role, defaults[name])
    ]
    if found:
        described += found.inputs(registry, defaults)
    return Inputs(
        registry, described, defaults, flags.files_read
    ), found.report if found else ReportTable()


def _of_role(flags: argparse.Namespace, role: Role, options: dict[str, Setting]) -> Iterator[Input]:
    """Yields an input for each backend that a role's flag names."""

    def settings(backend: str) -> dict[str, Setting]:
        return {**options, roles.BACKEND.name: Setting(backend, "", "")} if backend else options

    label = flags.label or ""
    paths: dict[str, list[pathlib.Path]] = {}
    for backend, path in getattr(flags, role.name):
        paths.setdefault(backend, []).append(path)
    for backend, own in paths.items():
        yield Input(
            role,
            flags.input_name or label or input_name([name_of(path) for path in own]),
            srcs=[] if flags.search else own,
            trees=[Tree(path) for path in own] if flags.search else [],
            settings=settings(backend),
            label=label,
            base=test_fields(label)["folder"] if label else "",
            alone=len(getattr(flags, role.name)) == 1,
            shard=flags.shard,
            unentered=flags.unentered,
        )
    if roles.BUILTIN in role.options:
        for backend, op in flags.builtin:
            builtin = {**settings(backend), roles.BUILTIN.name: Setting((op,), "", "")}
            yield Input(role, label or "--builtin", settings=builtin, label=label)
