"""The backends' names and order."""

from collections.abc import Iterable, Sequence


class BackendNames:
    """Gives each backend one spelling, so that `CPU` and `cpu` are one column."""

    def __init__(self, configured: Sequence[str], found: Iterable[str]) -> None:
        self._spelling: dict[str, str] = {}
        # In reverse order, a name in lower case comes before its other spellings.
        for name in (*configured, *sorted(set(found), reverse=True)):
            self._spelling.setdefault(name.casefold(), name)
        first = list(dict.fromkeys(self[name] for name in configured))
        self.ordered = first + sorted(set(self._spelling.values()) - set(first))

    def __getitem__(self, name: str) -> str:
        return self._spelling[name.casefold()]

    def knows(self, name: str) -> bool:
        """Tells whether there is such a backend."""
        return name.casefold() in self._spelling
