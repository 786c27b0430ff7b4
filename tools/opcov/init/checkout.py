"""The files of a checkout that are the project's own code."""

import functools
import os
import pathlib
import re

from opcov.inputs.searching import paths_below
from opcov.model.errors import InputError
from opcov.model.source import Source
from opcov.syntax.c.languages import CODE_SUFFIXES

# A larger file is generated, or is data.
_LARGEST = 2**21
_NOT_ITS_OWN = re.compile(
    r"(?i)(?:third|3rd)[_-]?party|external|extern|vendor|deps|node_modules|site-packages|target|"
    r"build|dist|venv|.*(?:\b|_)(?:tests?|testing|examples?|samples?|demos?|bench\w*|generated)(?:\b|_).*"
)
_SUFFIXES = (*CODE_SUFFIXES, ".fbs", ".proto", ".yaml", ".csv")
_SPACES = bytes(each if chr(each).isalnum() or each == 95 else 32 for each in range(256))


class File:
    """One file, which is read once.

    Attributes:
        name: Its path in the checkout.
    """

    def __init__(self, path: pathlib.Path, name: str) -> None:
        self.source, self.name = Source(path, name, searched=True), name

    @functools.cached_property
    def words(self) -> frozenset[bytes]:
        """All its words, in comments and strings too."""
        return frozenset(self.source.data().translate(_SPACES).split())


def files_of(folder: pathlib.Path) -> list[File]:
    """Returns them in order, less tests, examples and what is vendored."""
    if not os.path.isdir(folder):
        raise InputError(str(folder), "there is no such folder", "Give the root of a checkout.")
    found = paths_below(folder, _SUFFIXES, lambda path: _is_own(pathlib.PurePath(path).name))
    return [
        File(path, path.relative_to(folder).as_posix())
        for path, other in found
        if not other and _is_own(path.stem) and path.stat().st_size <= _LARGEST
    ]


def foreign_in(folder: pathlib.Path) -> list[str]:
    """Returns the names of the folders below one that are not the project's own code."""
    found = set[str]()
    for _, names, _ in os.walk(folder):
        found.update(name for name in names if not _is_own(name))
        names[:] = filter(_is_own, names)
    return sorted(found)


def _is_own(name: str) -> bool:
    return not _NOT_ITS_OWN.fullmatch(name)
