"""The flags that name inputs, and the reading of those inputs."""

import argparse
import dataclasses
import os
import pathlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from absl import logging

from opcov.cli import option_flags, plugins, progress, project, values
from opcov.inputs import roles
from opcov.inputs.description import Input, Setting, Tree, input_name, name_of
from opcov.inputs.effects import Effects
from opcov.inputs.reading import Reading
from opcov.inputs.roles import ROLES, Role
from opcov.proto.facts_pb2 import Facts
from opcov.syntax.labels import normal_label, test_fields

if TYPE_CHECKING:
    from opcov.inputs.project import Project

COMMAND_LINE = "the command line"


class _Exclude(argparse._AppendAction):
    """`--exclude` takes a glob of paths and, where a report is made, a suite's rows as well."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        flags: argparse.Namespace,
        text: object,
        _: object = None,
    ) -> None:
        assert isinstance(text, str)
        if "=" not in text or "suite" not in flags:
            flags.exclude_paths = [*flags.exclude_paths, text]
            return
        try:
            suite, pattern = values.pair(text)
            super().__call__(parser, flags, (suite, values.regex(pattern)))
        except argparse.ArgumentTypeError as error:
            raise argparse.ArgumentError(self, str(error)) from error


def add_flags(parser: argparse.ArgumentParser) -> None:
    """Adds the flags that `Inputs` takes."""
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
    how.add_argument(
        "--shard",
        action="store_true",
        help="with --search: the files are part of a search, and need hold nothing by themselves",
    )
    how.add_argument(
        "--exclude",
        action=_Exclude,
        default=[],
        metavar="GLOB",
        help="files and folders to leave out, such as `*_test.cc`; or SUITE=REGEX, for the rows of "
        "a suite whose names start with a match",
    )
    parser.set_defaults(exclude_paths=[])
    option_flags.add_flags(how)
    how.add_argument("--label", type=normal_label, help="the Bazel target that supplies the inputs")
    how.add_argument(
        "--input-name",
        metavar="NAME",
        help="what the accounts call them; by default, the label or their paths",
    )


class Inputs:
    """All that a command is to read.

    Attributes:
        project: The project file, if there is one.
        table: What that asks of the report.
        registry: The formats.
        described: The inputs. The flags' options are defaults for those of the project.
    """

    def __init__(
        self, flags: argparse.Namespace, otherwise: str = "inputs such as --declared"
    ) -> None:
        """Takes them from the flags or, if those name none, from the project."""
        self._flags = flags
        has_flags = hasattr(flags, "builtin")
        named = has_flags and any(getattr(flags, name) for name in (*ROLES, "builtin"))
        self.project: Project | None = project.find(flags, otherwise="" if named else otherwise)
        # An action or `observe` is given all its inputs, whatever its folder holds.
        is_typed = named and not (self.project or flags.label or flags.facts)
        if is_typed and not (flags.declared or flags.kernels) and os.path.exists(project.DEFAULT):
            logging.warning(
                "%s: it is not read, as the flags name inputs\n  To read both, give --project.",
                project.DEFAULT,
            )
        self.table = project.report_table(self.project)
        self.registry = plugins.registry(flags, self.project)
        self._defaults: dict[str, dict[str, Setting]] = {name: {} for name in ROLES}
        self.described: list[Input] = []
        if has_flags:
            scope = flags.input_name or flags.label or COMMAND_LINE
            option_flags.check_names(flags, self.registry, scope)
            for role in ROLES.values():
                self._defaults[role.name] = option_flags.settings(flags, self.registry, role, scope)
                self.described += self._of_flags(role)
        for each in self.project.inputs(self.registry) if self.project else ():
            settings = {**self._defaults[each.role.name], **each.settings}
            self.described.append(dataclasses.replace(each, settings=settings))

    def facts(self) -> Facts:
        """Reads them all."""
        facts = Facts()
        for more in self.parts():
            facts.MergeFrom(more)
        return facts

    def parts(self) -> Iterator[Facts]:
        """Yields the same facts a file at a time."""
        with progress.Status() as status:
            for given in self.described:
                status.text = f"Reading {given.name}"
                reading = Reading(self.registry, given)
                for number, facts in enumerate(reading.facts(), 2):
                    yield facts
                    status.text = f"Reading file {number} of {given.name}"
                self._flags.files_read += reading.paths
        # An option counts as given even if there is no input of its role.
        unused = (use for defaults in self._defaults.values() for use in Effects(defaults).uses())
        yield Facts(option_uses={use.option: use for use in unused}.values())

    def _of_flags(self, role: Role) -> Iterator[Input]:
        """Yields an input for each backend that a role's flag names."""
        flags, label = self._flags, self._flags.label or ""
        paths: dict[str, list[pathlib.Path]] = {}
        for backend, path in getattr(flags, role.name):
            paths.setdefault(backend, []).append(path)
        alone = len(getattr(flags, role.name)) == 1
        base = test_fields(label)["folder"] if label else ""
        for backend, own in paths.items():
            name = flags.input_name or label or input_name([name_of(path) for path in own])
            srcs, trees = ([], list(map(Tree, own))) if flags.search else (own, [])
            yield Input(
                role,
                name,
                srcs,
                trees,
                self._settings(role, backend),
                label,
                base=base,
                alone=alone,
                shard=flags.shard,
            )
        for backend, op in flags.builtin if roles.BUILTIN in role.options else ():
            settings = self._settings(role, backend)
            settings[roles.BUILTIN.name] = Setting((op,), "", "")
            yield Input(role, label or "--builtin", settings=settings, label=label)

    def _settings(self, role: Role, backend: str) -> dict[str, Setting]:
        own = {roles.BACKEND.name: Setting(backend, "", "")} if backend else {}
        return {**self._defaults[role.name], **own}
