"""The description of an input. Flags, BUILD attributes and the project file all make this."""

import dataclasses
import os
import pathlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from opcov.inputs.roles import Role
from opcov.model import masking
from opcov.model.errors import some_of
from opcov.model.source import Source
from opcov.syntax.labels import normal_path


class Setting(NamedTuple):
    """The value of an option, and where it was given.

    Attributes:
        value: The value.
        scope: The input that it is for or, for a default of several, the command line.
        spelling: What the user calls the option there, such as `--macro` or `macros`.
    """

    value: Any
    scope: str
    spelling: str


class Tree(NamedTuple):
    """A file or a folder to search. With a glob, only what that matches below the folder counts."""

    path: pathlib.Path
    glob: str = ""


@dataclasses.dataclass(frozen=True)
class Input:
    """Some files, and how to read them.

    Attributes:
        role: What they tell.
        name: What the report's accounts call it.
        srcs: Files that must each be read, and folders that must each hold something to read.
        trees: More to search, which together must hold something to read.
        settings: Its options by name, `backend` and `format` among them.
        label: The Bazel target that supplies it, if any.
        root: The folder that the files' names start from, if it has no label.
        base: The name of the folder that the globs of `exclude` start from.
        alone: It is one path, and no other input shares its options.
        shard: It is one of several parts of a search, which must find something only together.
        unentered: The Bazel packages below its trees, which a glob does not enter.
    """

    role: Role
    name: str
    srcs: Sequence[pathlib.Path] = ()
    trees: Sequence[Tree] = ()
    settings: Mapping[str, Setting] = dataclasses.field(default_factory=dict)
    label: str = ""
    root: pathlib.Path | None = None
    base: str = ""
    alone: bool = False
    shard: bool = False
    unentered: Sequence[str] = ()

    def source(self, path: pathlib.Path, *, searched: bool = False) -> Source:
        """Returns one of its files."""
        return Source(path, name_of(path, self.label, self.root), self.label, searched)


def name_of(path: pathlib.Path, label: str = "", root: pathlib.Path | None = None) -> str:
    """Returns a name for a file that holds nothing of this machine."""
    if label:
        name = normal_path(path.as_posix())
    else:
        # Most files are below the working directory, and `relpath` is slow.
        name = str(path).removeprefix(os.getcwd() + os.sep)  # noqa: PTH109
        if root or ".." in name or name.startswith(os.sep):
            name = os.path.relpath(path, root)
        if name.startswith("../"):
            name = _outside(name, path)
    return name if name.isascii() else os.fsencode(name).decode(errors="replace")


def _outside(relative: str, path: pathlib.Path) -> str:
    """Returns the way to a file outside the project, less any home folder that it leads through."""
    whole = os.path.normpath(path.absolute())
    below_home = masking.without_homes(whole).removeprefix("~")
    if below_home == whole or relative.replace("../", "").count("/") < below_home.count("/"):
        return masking.without_homes(relative)
    return f"../{masking.MASK}/{below_home.lstrip('/')}"


def input_name(files: Sequence[str]) -> str:
    """Returns a name for an input that has none, from those of its files and folders."""
    return some_of(sorted(files)[:1], len(set(files)))


def source_for(path: pathlib.Path) -> Source:
    """Returns a file that is part of no input, such as a saved report."""
    return Source(path, name_of(path))
