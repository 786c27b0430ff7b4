"""What the mark in a cell claims, and whether a report bears that out."""

import enum
import re
from collections.abc import Iterator, Mapping, Sequence

from opcov.model import versions
from opcov.model.reports import state_name
from opcov.model.versions import OPEN, Span
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Cell
from opcov.syntax import markdown


class Claim(enum.Enum):
    """What a table says of an op on a backend."""

    YES = "yes"
    PARTIAL = "partial"
    # The backend has it, wholly or in part.
    SOME = "some"
    NO = "no"
    NOTHING = "nothing"


SUPPORTING = (Claim.YES, Claim.PARTIAL, Claim.SOME)


_USUAL = {
    Claim.YES: "✅ ✔ ✓ ☑ 🗸 🟢 🟩 💚 👍 🔹 🔸 🔁 [x] yes y true ok done full fully supported "
    "implemented available pass passed passing flaky registered :white_check_mark: "
    ":heavy_check_mark: :ballot_box_with_check: :green_circle: :green_heart: :+1:",
    Claim.PARTIAL: "🟡 🟨 🟠 🔶 💛 ⚠ partial partially partly limited :warning: :yellow_circle: "
    ":yellow_heart: :large_orange_diamond:",
    Claim.NO: "❌ ✗ ✘ ✖ ✕ ❎ ⛔ 🚫 🔴 🟥 💔 👎 ☐ ⬜ [] 0 no n false none not unsupported "
    "unimplemented unavailable missing fail failed failing planned todo :x: :no_entry: "
    ":no_entry_sign: :heavy_multiplication_x: :negative_squared_cross_mark: :red_circle: "
    ":broken_heart: :-1:",
    Claim.NOTHING: "❔ ❓ ? 💤 🚧 n/a na unknown untested waived wip tbd :question: "
    ":grey_question: :construction:",
}
_CLAIMS = {mark: claim for claim, marks in _USUAL.items() for mark in marks.split()}
_FIRST_MARK = re.compile(
    r"\[x?\]|:[\w+-]+:|n/a|not (?:applicable|tested|fully)|[^\W\d_]+|[\d.]+|\S"
)
_PHRASES = {
    "not applicable": Claim.NOTHING,
    "not tested": Claim.NOTHING,
    "not fully": Claim.PARTIAL,
}
_VERSION_WORD = re.compile(r"(?:opsets?|versions?|v) ?", re.IGNORECASE)
_RANGE = re.compile(r"([1-9][0-9]{0,5})(?: ?[\u2013-] ?([1-9][0-9]{0,5})|( ?\+| ?[\u2013-] ?\*?))?")
_BLANK = re.compile(r"[\s\u2013\u2014-]*")

_CLAIM_OF_STATE = {
    **dict.fromkeys(
        ("passing", "flaky", "claimed", "registered", "recorded", "composite"), Claim.YES
    ),
    **dict.fromkeys(("failing", "missing"), Claim.NO),
    "partial": Claim.PARTIAL,
}


class Marks:
    """The user's marks, then those that the report has for its states, and then the usual ones."""

    def __init__(self, given: Mapping[str, str], of_states: Mapping[str, str]) -> None:
        claims: dict[str, set[Claim]] = {}
        for state, mark in of_states.items():
            claims.setdefault(_plain(mark), set()).add(_CLAIM_OF_STATE.get(state, Claim.NOTHING))
        self._own = {mark: _shared(own) for mark, own in claims.items()}
        self._own |= {_plain(mark): Claim(claim or "nothing") for mark, claim in given.items()}

    def claim(self, cell: markdown.DocCell) -> Claim | None:
        """Returns what a cell claims by the mark that it starts with, if that is known."""
        text = _plain(cell.text)
        if own := self._own.get(text) or self._own.get(_plain(cell.written)):
            return own
        if _versions_in(cell.text):
            return Claim.SOME
        if not (first := _FIRST_MARK.match(text.replace("[ ]", "[]"))):
            return None
        return self._own.get(first[0]) or _PHRASES.get(first[0]) or _CLAIMS.get(first[0])

    def of_column(
        self, cells: Sequence[markdown.DocCell]
    ) -> Iterator[tuple[Claim | None, list[Span]]]:
        """Yields each cell's claim, if its mark is known, and any versions that it names.

        Where a column has no mark for `no`, a blank is one. Beside `0`, `1` is no version.
        """
        found = [self.claim(cell) for cell in cells]
        blank = Claim.NOTHING if Claim.NO in found else Claim.NO
        is_binary = {cell.text for cell in cells} - {""} == {"0", "1"}
        for cell, claim in zip(cells, found, strict=True):
            named = [] if is_binary or _plain(cell.text) in self._own else _versions_in(cell.text)
            yield claim or (blank if is_blank(cell) else None), named


def is_blank(cell: markdown.DocCell) -> bool:
    """Tells whether a cell is empty, or has only a dash."""
    return bool(_BLANK.fullmatch(cell.text))


def holds(claim: Claim, cell: Cell) -> bool | None:
    """Tells whether a claim is true, or returns None if the report does not say."""
    if cell.state == report_pb2.UNKNOWN:
        return None
    if claim == Claim.NO:
        may_not_run = cell.state == report_pb2.REGISTERED and (cell.composite or cell.run_time)
        return None if may_not_run else not is_supported(cell)
    # A table can know of limits that no test shows, so `partial` holds where all tests pass.
    return is_supported(cell) and not (claim == Claim.YES and cell.state == report_pb2.PARTIAL)


def is_supported(cell: Cell) -> bool:
    """Tells whether a backend is known to have an op, wholly or in part."""
    return _CLAIM_OF_STATE.get(state_name(cell.state)) in (Claim.YES, Claim.PARTIAL)


def _versions_in(text: str) -> list[Span]:
    """Reads `7+`, `6 - *` or `1-10, 13`. A text that has anything more names no versions."""
    spans = []
    for part in filter(None, map(str.strip, re.split(r"[,;\n]", text))):
        if not (found := _RANGE.fullmatch(_VERSION_WORD.sub("", part, count=1))):
            return []
        spans.append((int(found[1]), OPEN if found[3] else int(found[2] or found[1])))
    return versions.join(spans) if all(start <= end for start, end in spans) else []


def _plain(mark: str) -> str:
    """An emoji can be followed by a sign that only chooses how it is drawn."""
    return " ".join(mark.casefold().replace("\ufe0f", "").replace("\ufe0e", "").split())


def _shared(claims: set[Claim]) -> Claim:
    if len(claims) == 1:
        return next(iter(claims))
    return Claim.SOME if claims == {Claim.YES, Claim.PARTIAL} else Claim.NOTHING
