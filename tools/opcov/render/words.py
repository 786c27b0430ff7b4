"""Counts of things, in plain words."""

from collections.abc import Sequence


def plural(count: int, noun: str) -> str:
    """Spells a count of something."""
    return f"{count} {noun}" if count == 1 else f"{count} {several(noun)}"


def several(noun: str) -> str:
    """Returns a noun's plural."""
    return f"{noun}es" if noun.endswith("s") else f"{noun}s"


def listing(words: Sequence[str]) -> str:
    """Returns `a, b and c`."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
