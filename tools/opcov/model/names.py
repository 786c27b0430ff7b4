"""Names as people write them: lists of backends, loose forms, and the nearest among many."""

import collections
import functools
import re
from collections.abc import Iterable

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_PREFIXED = re.compile(r"k[A-Z]|.*(?:_|::)")
# These bound the work for one name.
_LONGEST = 80
_MOST_WORDS = 16
# Shorter names are all a slip apart from one another.
_SHORTEST_SLIP = 4
# A separator within parentheses is part of a name, as in `GPU (A100, fp16)`.
_BACKEND = re.compile(r"(?:\([^()]*\)|[^,;|])+")


def loose(name: str) -> str:
    """Returns what `Conv2d`, `CONV_2D` and `conv-2d` have in common."""
    return name.casefold().replace("_", "").replace("-", "")


class NearNames:
    """Finds the name that another was probably meant to be, by look-ups and not by a scan."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_form: dict[str, str] = {}
        for name in sorted(names):
            self._by_form.setdefault(loose(name), name)

    def alike(self, name: str) -> str:
        """Returns a name of the same loose form, or nothing."""
        return self._by_form.get(loose(name), "")

    def nearest(self, name: str) -> str:
        """Returns a name that is alike, or a slip of the hand away, or most of this one."""
        if found := self.alike(name) or self._one_slip_from(loose(name)):
            return found
        part = self.within(name)
        # `Conv` is most of `Conv1d`, and all of `OP_CONV` but a prefix. `Add` is no `BiasAdd`.
        is_most = 3 * len(loose(part)) >= 2 * len(loose(name))
        is_the_rest = loose(name).endswith(loose(part)) and _PREFIXED.match(name)
        return part if is_most or is_the_rest else ""

    def within(self, name: str) -> str:
        """Returns the longest run of words that is a name: `Abs` for `test_abs_cpu`."""
        words = _WORD.findall(name)[:_MOST_WORDS]
        runs = (
            "".join(words[start:end]).casefold()
            for start in range(len(words))
            for end in range(start + 1, len(words) + 1)
        )
        return self._by_form.get(max(filter(self._by_form.get, runs), key=len, default=""), "")

    def _one_slip_from(self, form: str) -> str:
        """A letter was added, dropped, changed or moved."""
        if not _SHORTEST_SLIP <= len(form) <= _LONGEST:
            return ""
        found = (name for each in _less_a_letter(form) for name in self._by_remainder.get(each, ()))
        return min(found, key=lambda name: (abs(len(loose(name)) - len(form)), name), default="")

    @functools.cached_property
    def _by_remainder(self) -> dict[str, list[str]]:
        names = collections.defaultdict(list)
        for form, name in self._by_form.items():
            for remainder in _less_a_letter(form) if len(form) <= _LONGEST else ():
                names[remainder].append(name)
        return names


def _less_a_letter(form: str) -> set[str]:
    return {form[:at] + form[at + 1 :] for at in range(len(form) + 1)}


@functools.lru_cache(maxsize=2**10)
def backends_in(text: str) -> tuple[str, ...]:
    """Returns the backends that a text names. `cpu, gpu` and `{CPU | CUDA}` each name two."""
    names = _BACKEND.findall(text)
    if len(names) > 1:
        names = [name.strip().strip("{}[]\"' ") for name in names]
    return tuple(dict.fromkeys(filter(None, map(str.strip, names))))
