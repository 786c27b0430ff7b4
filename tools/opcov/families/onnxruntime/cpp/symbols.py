"""Finds what a name means in a file, among the symbols of all the files."""

import collections
import posixpath
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from opcov.families.onnxruntime.units import Symbol, Unit, is_header

Found = tuple[Unit, Symbol]
_Item = TypeVar("_Item")


class Symbols:
    """The symbols of a tree.

    Attributes:
        uses: How often `find` was asked for a word that any file defines.
    """

    def __init__(self, units: Iterable[Unit]) -> None:
        self.uses = 0
        self._by_word: dict[str, list[Found]] = collections.defaultdict(list)
        self._found: dict[tuple[Unit, str, str], list[Found]] = {}
        for unit in units:
            for symbol in unit.symbols:
                self._by_word[symbol.name.rpartition("::")[2]].append((unit, symbol))

    def find(self, unit: Unit, scope: str, word: str) -> list[Found]:
        """Returns the definitions that `scope::word` may mean.

        Those in the file itself come first, then those in a header that it includes, and then
        those in the nearest folder. Several are left where open conditions choose among them.
        """
        if word not in self._by_word:
            return []
        self.uses += 1
        if (unit, scope, word) not in self._found:
            visible = [
                (other, symbol)
                for other, symbol in self._by_word[word]
                if (not scope or symbol.name in (word, f"{scope}::{word}"))
                and (other is unit or symbol.parameters is not None or is_header(other.file))
            ]
            self._found[unit, scope, word] = highest(
                visible, lambda found: _nearness(unit, scope, *found)
            )
        return self._found[unit, scope, word]


def highest(candidates: Sequence[_Item], rank: Callable[[_Item], tuple[int, ...]]) -> list[_Item]:
    """Returns all that share the highest rank."""
    if len(candidates) < 2:
        return list(candidates)
    best = max(map(rank, candidates))
    return [each for each in candidates if rank(each) == best]


def shared_folders(file: str, other: str) -> int:
    """Counts the folders that two paths start with alike."""
    return posixpath.commonprefix([file, other]).count("/")


def _nearness(unit: Unit, scope: str, other: Unit, symbol: Symbol) -> tuple[int, ...]:
    same_scope = bool(scope) and "::" in symbol.name
    included = any(f"/{other.file}".endswith(f"/{name}") for name in unit.includes)
    return same_scope, other is unit, included, shared_folders(unit.file, other.file)
