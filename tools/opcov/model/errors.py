"""The one error that bad input raises."""

import re
from collections.abc import Collection, Sequence

from opcov.model import masking
from opcov.proto.facts_pb2 import Origin

# These act on a terminal, or change the direction of the text that follows.
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class InputError(Exception):
    """Something that the user can fix: it names the place, the problem and the remedy."""

    def __init__(self, place: str, problem: str, remedy: str) -> None:
        super().__init__(place, problem, remedy)
        self.place = place
        self.problem = problem
        self.remedy = remedy

    def __str__(self) -> str:
        # The place keeps its home folder, so that an editor can open it.
        lines = f"{self.place}: {masking.masked(self.problem)}", f"  {self.remedy}"
        return "\n".join(printable(masking.without_secrets(line)) for line in lines)


def place(origin: Origin) -> str:
    """Spells an origin as `file:line`, the way editors and terminals link it."""
    if origin.line:
        return f"{origin.file}:{origin.line}"
    return origin.file or origin.label


def excerpt(text: str, limit: int = 80) -> str:
    """Quotes a user's text for a message, on one line and cut to a readable length."""
    text = masking.masked(text[: 10 * limit])
    return repr(text if len(text) <= limit else text[:limit] + "...")


def printable(line: str) -> str:
    """Returns a line with whatever a terminal would act on written as an escape."""
    if line.isprintable():
        return line
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in line)


def without_controls(text: str) -> str:
    """Does the same for a page, which keeps its line breaks, tabs and every letter or sign."""
    return text if text.isprintable() else CONTROL.sub(lambda found: printable(found[0]), text)


def did_you_mean(near: str, given: str = "") -> str:
    """Returns the start of a remedy that offers a near name, unless there is none but `given`."""
    return f"Did you mean {near}? " if near not in ("", given) else ""


def some_of(shown: Sequence[str], total: int) -> str:
    """Returns `a, b and 3 more`, given those to name and how many there are in all."""
    named, more = ", ".join(shown), total - len(shown)
    return f"{named} and {more} more" if more > 0 else named


def choose_among(given: str, known: Collection[str], most: int = 40) -> str:
    """Returns a remedy for a word that is not known: the nearest one, and the others."""
    # Only a run that fails needs this.
    import difflib

    by_lower = {word.lower(): word for word in known}
    near = [by_lower[word] for word in difflib.get_close_matches(given.lower(), by_lower, 1)]
    listed = f"Choose among: {some_of(list(known)[:most], len(known))}."
    return did_you_mean(near[0] if near else "") + listed
