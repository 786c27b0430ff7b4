"""A project file, and the inputs that it describes."""

import dataclasses
import itertools
import os
import pathlib
from collections.abc import Iterator, Mapping

from opcov.inputs import globs, roles
from opcov.inputs.description import Input, Setting, Tree, input_name, name_of, source_for
from opcov.inputs.registry import Registry
from opcov.inputs.roles import ROLES, Role
from opcov.model.options import Option
from opcov.project import report_table, toml_file

_Paths = Option[tuple[str, ...]]

_PLUGINS = _Paths("plugins", "Name Python modules that add formats.", ())
_ROOT = Option("root", "Name the folder that the report's file names start from.", ".")
_NAME = Option("name", "It is what the report calls the input.", "")
_SRCS = _Paths("srcs", "List files, folders and globs.", ())
_TREE = _Paths("tree", "List files, folders and globs to search.", ())


class Project:
    """A project file.

    Attributes:
        path: Where it is.
        folder: What its paths and globs are relative to.
        plugins: The plug-ins that it names, each with the folder to look in.
        report: Its table `[report]`, which may be empty.
        audits: Its tables `[[audit]]`.
        histories: Its tables `[history]`.
    """

    def __init__(self, path: pathlib.Path) -> None:
        self.path, self.folder = path, path.parent
        self._top = top = toml_file.read(source_for(path))
        top.allow([_PLUGINS.name, _ROOT.name, "report", "audit", "history", *ROLES])
        self.plugins = [(name, self.folder) for name in top.get(_PLUGINS)]
        self._root = self.folder / top.get(_ROOT)
        top.values.setdefault("report", {})
        reports = list(top.tables("report"))
        if len(reports) != 1:
            raise top.error("report", "a project has one report", "Write a project file for each.")
        self.report = report_table.read(reports[0], self.folder)
        self.audits = list(top.tables("audit"))
        self.histories = list(top.tables("history"))

    def inputs(
        self, registry: Registry, defaults: Mapping[str, Mapping[str, Setting]]
    ) -> Iterator[Input]:
        """Yields each table of inputs. `defaults` has options, by role, for what it leaves out."""
        names: set[str] = set()
        for role in ROLES.values():
            for table in self._top.tables(role.name):
                own = self._input(role, table, registry, names)
                settings = {**defaults.get(role.name, {}), **own.settings}
                yield dataclasses.replace(own, settings=settings)

    def _input(
        self, role: Role, table: toml_file.TomlTable, registry: Registry, names: set[str]
    ) -> Input:
        # A rule takes a plug-in's options in an attribute of their own.
        for inner in table.tables("options"):
            table.values.update(inner.values)
        options = registry.options_of(role)
        table.allow([_NAME.name, _SRCS.name, _TREE.name, "options", *options])
        srcs, tree = table.get(_SRCS), table.get(_TREE)
        values = {key: table.get(option) for key, option in options.items() if key in table.values}
        if not (srcs or tree or values.get(roles.BUILTIN.name)):
            raise table.error(
                "srcs", f"this [[{role.name}]] has nothing to read", "Give it `srcs`."
            )
        if values.get(roles.BUILTIN.name) and not values.get(roles.BACKEND.name):
            raise table.error("builtin", "nothing says whose ops are `builtin`", "Set `backend`.")
        stem = (
            table.get(_NAME)
            or input_name([self._name(text) for text in (*srcs, *tree)])
            or role.name
        )
        numbered = (f"{stem} ({number})" for number in itertools.count(2))
        name = next(each for each in itertools.chain([stem], numbered) if each not in names)
        names.add(name)
        searched = [text for text in srcs if self._is_glob(text)]
        return Input(
            role,
            name,
            srcs=[self.folder / text for text in srcs if text not in searched],
            trees=[self._tree(text) for text in (*searched, *tree)],
            settings={
                key: Setting(value, name, key)
                for key, value in values.items()
                if value != options[key].default
            },
            root=self._root,
            alone=len(srcs) == 1 and not tree,
            base=name_of(self.folder, root=self._root),
        )

    def _name(self, text: str) -> str:
        return name_of(self.folder / text, root=self._root)

    def _is_glob(self, text: str) -> bool:
        return globs.is_glob(text) and not os.path.lexists(self.folder / text)

    def _tree(self, text: str) -> Tree:
        if not self._is_glob(text):
            return Tree(self.folder / text)
        parts = pathlib.PurePath(text).parts
        plain = list(itertools.takewhile(lambda part: not globs.is_glob(part), parts))
        return Tree(self.folder.joinpath(*plain), "/".join(parts[len(plain) :]))
