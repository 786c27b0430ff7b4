"""The versions that a cell names, as in `7+`, `6 - *` and `1-10, 13`, against those of kernels."""

import re
from collections.abc import Sequence

from opcov.model import coverage, versions
from opcov.model.versions import OPEN, Span
from opcov.proto.report_pb2 import Cell, Row

_WORD = re.compile(r"(?:opsets?|versions?|v) ?", re.IGNORECASE)
_RANGE = re.compile(r"([1-9][0-9]{0,5})(?: ?[\u2013-] ?([1-9][0-9]{0,5})|( ?\+| ?[\u2013-] ?\*?))?")


def named_in(text: str) -> list[Span]:
    """Returns the versions that a text names, or none unless that is all that it has."""
    spans = []
    for part in filter(None, map(str.strip, re.split(r"[,;\n]", text))):
        if not (found := _RANGE.fullmatch(_WORD.sub("", part, count=1))):
            return []
        spans.append((int(found[1]), OPEN if found[3] else int(found[2] or found[1])))
    return versions.join(spans) if all(start <= end for start, end in spans) else []


def covered(row: Row, cell: Cell) -> list[Span]:
    """Returns the versions that a cell's kernels cover."""
    starts = coverage.schema_starts_of(row)
    return versions.join(
        span for each in cell.registrations for span in coverage.reach(each, starts)
    )


def agree(named: Sequence[Span], row: Row, cell: Cell, newest: int) -> bool | None:
    """Tells whether a table names the versions of the kernels, up to the newest declared, if any.

    With fewer it is not known, since `13` can be the oldest, the newest or the only one tested.
    """
    spans = covered(row, cell)
    if not spans or spans[0][0] == 0:
        return None
    life = min(coverage.schema_starts_of(row), default=1), newest or OPEN
    claimed, served = _within(named, life), _within(spans, life)
    if claimed == served:
        return True
    # With no newest opset, nothing says how far `7+` goes.
    certain = [(start, start if end == OPEN else end) for start, end in claimed]
    is_function = cell.function or any(schema.function for schema in row.schemas)
    return None if is_function or versions.join([*served, *certain]) == served else False


def _within(spans: Sequence[Span], life: Span) -> list[Span]:
    clipped = ((max(start, life[0]), min(end, life[1])) for start, end in spans)
    return [(start, end) for start, end in clipped if start <= end]
