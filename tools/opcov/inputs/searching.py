"""Finds an input's files, and says why it leaves one out."""

import dataclasses
import operator
import os
import pathlib
import posixpath
from collections.abc import Callable, Iterable, Iterator

from opcov.inputs import globs
from opcov.inputs.choosing import COMPRESSED, Choice, by_suffix
from opcov.inputs.description import Input, Tree
from opcov.inputs.effects import Effects
from opcov.inputs.roles import EXCLUDE
from opcov.model.errors import InputError
from opcov.model.formats import ANY_SUFFIX, Format
from opcov.model.options import Options
from opcov.model.source import NOT_TEXT, Source
from opcov.proto.facts_pb2 import Omission

# Bazel keeps whatever else a test wrote in a folder of this name, beside its results.
_BY_PRODUCTS = "test.outputs"


class Search:
    """One input's files.

    Attributes:
        omissions: What was left out so far.
        others: The files that are in another format than the one that an option asks for.
        tried: The files that were looked at so far.
    """

    def __init__(self, given: Input, options: Options, choice: Choice, effects: Effects) -> None:
        self._given, self._choice, self._effects = given, choice, effects
        self._exclude = options[EXCLUDE]
        self._ends = tuple(suffix.strip(ANY_SUFFIX) for suffix in choice.suffixes)
        self.omissions: list[Omission] = []
        self.others: list[tuple[Source, Format]] = []
        self.tried: list[pathlib.Path] = []
        effects.take([EXCLUDE])
        for package in given.unentered:
            if not self.is_excluded(path := pathlib.Path(package), path):
                source = given.source(path)
                remedy = "Give its libraries in `deps`, or its files in `tree`, or exclude it."
                source.leave_out(
                    "it is another package, which a glob does not enter", remedy, hides=True
                )
                self.omissions += source.omissions

    def find(self, trees: Iterable[Tree]) -> Iterator[tuple[Source, Format]]:
        """Yields each file that a format recognizes, once."""
        seen, choice = set(), self._choice
        searched = choice.asked.suffixes if choice.asked else choice.suffixes
        for tree in trees:
            # A glob that spells out an extension asks for such files, whatever the formats have.
            suffix = posixpath.splitext(tree.glob)[1].lower()
            is_spelled = suffix and not globs.is_glob(suffix)
            insists = is_spelled and suffix not in searched and ANY_SUFFIX not in searched
            for path, other in self._paths(tree):
                key = str(path)
                if key in seen or not (other or insists or key.lower().endswith(self._ends)):
                    continue
                seen.add(key)
                if self.is_excluded(path, tree.path):
                    continue
                source = self._given.source(path, searched=True)
                self.tried.append(path)
                if other:
                    remedy = "Name what it leads to, or exclude it."
                    source.leave_out(f"it is {other}", remedy, hides=True)
                elif format_ := self._choice.of_named(source) if insists else self.pick(source):
                    yield source, format_
                    continue
                self.omissions += source.omissions

    def is_excluded(self, path: pathlib.Path, top: pathlib.Path) -> bool:
        """Tells whether `exclude` matches a path, which is `top` or below it."""
        if not self._exclude:
            return False
        source = self._given.source(path)
        own = posixpath.relpath(source.name, self._given.base or ".")
        # The names of the folders that lead to a far tree say nothing of what is in it.
        inner = posixpath.relpath(path, top) if own.startswith("../") else own
        inner = path.name if inner == "." else inner
        matching = [
            glob
            for glob in self._exclude
            if globs.matches(glob, own) or globs.matches(glob, inner, at_any_depth=True)
        ]
        for glob in matching:
            self._effects.matched(EXCLUDE, glob)
        if matching:
            self.omissions.append(
                Omission(unit="file", problem="excluded", origin=source.origin(), intended=True)
            )
        return bool(matching)

    def _paths(self, tree: Tree) -> Iterator[tuple[pathlib.Path, str]]:
        top, glob = tree
        if not glob and not os.path.isdir(top):
            if not os.path.lexists(top):
                raise InputError(str(top), "there is no such file or folder", "Check the path.")
            yield top, ""
            return

        def enter(folder: str) -> bool:
            wanted = not glob or globs.may_match_below(glob, os.path.relpath(folder, top))
            return wanted and not (self._exclude and self.is_excluded(pathlib.Path(folder), top))

        matched, excluded = False, len(self.omissions)
        for path, other in paths_below(top, ("",) if glob else self._ends, enter):
            if (
                not glob
                or os.path.isdir(path)
                or globs.matches_whole(glob, os.path.relpath(path, top))
            ):
                matched = True
                yield path, other
        if glob and not matched and len(self.omissions) == excluded:
            raise InputError(
                self._given.name,
                f"the glob {top / glob} matches no file",
                "Correct it, or remove it.",
            )

    def pick(self, source: Source) -> Format | None:
        """Returns the format of a file that a search came upon, if it is to be read."""
        choice = self._choice
        fitting = by_suffix(source.path, [choice.asked] if choice.asked else choice.searched)
        if found := self._first(fitting, source):
            return found
        others = [each for each in by_suffix(source.path, choice.plain) if each.recognizes]
        by_name = dataclasses.replace(source, searched=False)
        if choice.asked and (found := self._first(others, by_name)):
            self.others.append((source, found))
        elif _BY_PRODUCTS not in source.path.parts and not self._given.role.among_data:
            self._explain(source, fitting)
        return None

    def _first(self, formats: Iterable[Format], source: Source) -> Format | None:
        try:
            return next((each for each in formats if not self._choice.denies(each, source)), None)
        except InputError as error:
            if error.problem != NOT_TEXT:
                raise
            return None

    def _explain(self, source: Source, fitting: list[Format]) -> None:
        """Names a file that is not read, if it looks as though it was meant to be."""
        if not fitting:
            if kind := self._choice.unsupported(source.path):
                source.leave_out(
                    f"it is {kind.what}", f"{kind.remedy} Or exclude it.", hides=kind is COMPRESSED
                )
        elif b"\0" in source.head() and self._first(fitting, _without_nuls(source)):
            leave_out_wide(source)
        elif not self._choice.in_tree and (
            lacks := " and ".join(each.lacks for each in fitting if each.lacks)
        ):
            source.leave_out(f"it lacks {lacks}")


def leave_out_wide(source: Source) -> Source:
    """Names a file that a search would have read, were it not in UTF-16 or the like."""
    source.leave_out("it is not UTF-8 text", "Save it as UTF-8, or exclude it.", hides=True)
    return source


def _without_nuls(source: Source) -> Source:
    """Returns the ASCII of a file in a wider encoding, which is enough to recognize it by."""
    view = dataclasses.replace(source, searched=False)
    return view.holding(source.data().replace(b"\0", b"").lstrip(b"\xfe\xff"))


def paths_below(
    folder: pathlib.Path, ends: tuple[str, ...], enter: Callable[[str], bool]
) -> Iterator[tuple[pathlib.Path, str]]:
    """Yields the files with any of these endings, in order, and the links that are not followed.

    Args:
        folder: Where to look.
        ends: In lower case.
        enter: Tells whether to look in a folder below it.

    Yields:
        Each path and, unless it is a file, what it is instead.
    """
    pending = _entries(folder)
    while pending:
        entry = pending.pop()
        if entry.is_dir(follow_symlinks=False):
            if enter(entry.path):
                pending += _entries(entry)
        elif entry.is_symlink() and os.path.isdir(entry):
            if not entry.name.startswith("bazel-") and enter(entry.path):
                yield pathlib.Path(entry.path), "a link to a folder"
        elif entry.name.lower().endswith(ends):
            is_file = entry.is_file(follow_symlinks=False) or os.path.isfile(entry)
            yield pathlib.Path(entry.path), "" if is_file else "a broken link or a special file"


def _entries(folder: os.PathLike[str]) -> list[os.DirEntry[str]]:
    """Returns what is in a folder and is not hidden, last first."""
    try:
        with os.scandir(folder) as entries:
            shown = [entry for entry in entries if not entry.name.startswith(".")]
    except OSError as error:
        raise InputError(
            os.fspath(folder),
            f"cannot search the folder: {error.strerror}",
            "Check that you may read it, or exclude it.",
        ) from error
    return sorted(shown, key=operator.attrgetter("name"), reverse=True)
