"""What a table of outcomes means by its words."""

import functools
import re
from collections.abc import Mapping

from opcov.plugin import Result, check_regex

# With more after it, as in `fail(0.89)`, each of these still means the same.
_FAILURES = "failed fail failure error fatal crash crashed timeout unsupported xfail".split()
_SKIPS = "skipped", "skip"
# Only a probe ends so. What these count as is settled when the backend's claims are known.
REFUSED, UNJUDGED = "refused", "unjudged"

WORDS = {
    **dict.fromkeys("passed pass ok success yes true supported xpass".split(), Result.PASSED),
    **dict.fromkeys([*_FAILURES, "no", "false"], Result.FAILED),
    **dict.fromkeys(_SKIPS, Result.NO_RESULT),
    "flaky": Result.FLAKY,
}


class OutcomeWords:
    """Reads outcomes.

    Attributes:
        read: Returns the outcome that a text means and the reason that it gives, or None.
        of_probes: The words that only a probe ends with, less any that the user gave a meaning.
    """

    def __init__(self, mapped: Mapping[str, str]) -> None:
        """Takes what the user's words, globs and regexes mean.

        Raises:
            ValueError: One of them is not a valid regex.
        """
        own = {word.strip(): WORDS[meaning] for word, meaning in mapped.items() if meaning}
        plain = {w.lower(): to for w, to in own.items() if not (w.startswith("^") or "*" in w)}
        self._words = WORDS | plain
        # Each matches the start of a text. What a pass is followed by could take it back.
        starts = [(_start_of(word), to) for word, to in own.items() if word.lower() not in plain]
        starts += [(rf"{re.escape(w)}\b", to) for w, to in plain.items() if to != Result.PASSED]
        starts += [
            (rf"{word}(?=\s*[(\[:]|\s+-\s)", self._words[word]) for word in (*_FAILURES, *_SKIPS)
        ]
        self._starts = [(re.compile(start, re.IGNORECASE | re.DOTALL), to) for start, to in starts]
        self.of_probes = {
            word
            for word in (REFUSED, UNJUDGED)
            if not any(start.match(word) for start, _ in self._starts)
        }
        self.read = functools.lru_cache(maxsize=2**12)(self._read)

    def _read(self, text: str) -> "tuple[Result.Outcome, str] | None":
        if text.lower() in self.of_probes:
            return Result.NO_RESULT, ""
        if (outcome := self._words.get(text.lower())) is not None:
            return outcome, ""
        for start, outcome in self._starts:
            if found := start.match(text):
                rest = text[found.end() :]
                # A pattern that stops within a word leaves no reason that could be read.
                is_within_word = re.fullmatch(r"\w\w", found[0][-1:] + rest[:1])
                return outcome, text if is_within_word else _unwrapped(rest)
        return None


def _start_of(pattern: str) -> str:
    """Returns a regex that stops where a glob's first `*` starts, and looks ahead for the rest."""
    if pattern.startswith("^"):
        check_regex(pattern)
        return pattern
    first, *middle, last = map(re.escape, pattern.split("*"))
    return first + "".join(f"(?=.*?{part})" for part in middle) + rf"(?=.*{last}\Z)"


def _unwrapped(rest: str) -> str:
    """Returns `0.89` for `(0.89)`, and `no tile` for `: no tile`."""
    rest = re.sub(r"^\s*(?::|-\s)?\s*", "", rest)
    found = re.fullmatch(r"\(?([^()]*)\)|\[?([^\[\]]*)\]", rest)
    return found[found.lastindex or 0] if found else rest
