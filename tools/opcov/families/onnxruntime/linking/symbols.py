"""Finds what a name means in a file, among the symbols of all the files."""

import collections
import posixpath
from collections.abc import Iterable

from opcov.families.onnxruntime.reading.units import Symbol, Unit, is_header

Found = tuple[Unit, Symbol]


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
            ranks = [
                _nearness(unit, other, "::" in symbol.name and bool(scope))
                for other, symbol in visible
            ]
            best = max(ranks, default=None)
            self._found[unit, scope, word] = [
                each for each, rank in zip(visible, ranks, strict=True) if rank == best
            ]
        return self._found[unit, scope, word]


def _nearness(unit: Unit, other: Unit, same_scope: bool) -> tuple[bool, bool, bool, int]:
    included = any(f"/{other.file}".endswith(f"/{name}") for name in unit.includes)
    shared = posixpath.commonprefix([unit.file, other.file]).count("/")
    return same_scope, other is unit, included, shared
