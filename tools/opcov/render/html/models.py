"""What the page of `opcov check` shows besides a report."""

from collections.abc import Sequence
from typing import NamedTuple

BAD_INPUT = "bad-input"
# By the verdict's words, with hyphens. The best come first.
STATES = {
    "will-run": "Nothing in the report stands in its way.",
    "cannot-tell": "The report does not say.",
    "will-not-run": "The backend lacks something that it needs, or was seen to fail.",
    BAD_INPUT: "The model could not be read.",
}


class Headline(NamedTuple):
    """The verdict on one model for one column. `state` is among `STATES`."""

    model: str
    column: int
    state: str
    reasons: list[str]


class Usage(NamedTuple):
    """The nodes of one op, opset and type.

    Attributes:
        type: That of their data, if it is known.
        verdicts: For each column: a state, the sentence for it, and what qualifies it.
        nodes: For each column: those that the verdict is about, unless they simply run.
    """

    opset: int
    type: str | None
    verdicts: list[tuple[str, str, str]]
    nodes: list[list[str]]


class CheckedModels(NamedTuple):
    """`uses` has an entry for each row of the report."""

    headlines: Sequence[Headline]
    uses: Sequence[Usage]
