"""Version numbers, and sets of them as sorted ranges."""

import bisect
import collections
import itertools
import operator
import re
from collections.abc import Iterable, Iterator, Sequence

from opcov.model.errors import excerpt
from opcov.proto.facts_pb2 import VersionRange

# The largest C int, which is how runtimes spell an open end.
OPEN = 2**31 - 1

# The first and the last version, both included.
Span = tuple[int, int]

# Spreadsheets and data frames write 13 as 13.0 in a column that has gaps.
_VERSION = re.compile(r"\s*0*([0-9]{1,10})(?:\.0+)?\s*")


def parse_version(text: str) -> int:
    """Reads a version number.

    Raises:
        ValueError: It is not a whole number from 0 to `OPEN`.
    """
    match = _VERSION.fullmatch(text)
    if not match or int(match[1]) > OPEN:
        raise ValueError(f"{excerpt(text)} is not a version number")
    return int(match[1])


def parse_range(start: str, end: str = "") -> VersionRange:
    """Reads the two ends of a range. An empty `end` is open, and so is the largest int.

    Raises:
        ValueError: An end is not a version, or the range runs backwards.
    """
    first, last = parse_version(start), parse_version(end) if end.strip() else OPEN
    if last < first:
        raise ValueError(f"the version range {first}-{last} ends before it starts")
    return to_range((first, last))


def to_span(versions: VersionRange) -> Span:
    """Returns a range as a pair."""
    return versions.start, versions.end if versions.HasField("end") else OPEN


def to_range(span: Span) -> VersionRange:
    """Returns a pair as a range."""
    return VersionRange(start=span[0], end=None if span[1] == OPEN else span[1])


def join(spans: Iterable[Span]) -> list[Span]:
    """Sorts spans, and joins those that overlap or touch."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1] + 1:
            joined[-1] = joined[-1][0], max(end, joined[-1][1])
        else:
            joined.append((start, end))
    return joined


def common(some: Sequence[Span], others: Sequence[Span]) -> list[Span]:
    """Returns the versions that are in both of two joined lists."""
    few, many = sorted((some, others), key=len)
    return [
        (max(start, other[0]), min(end, other[1]))
        for start, end in few
        for other in _meeting(many, start, end)
    ]


def without(spans: Sequence[Span], others: Sequence[Span]) -> list[Span]:
    """Returns the versions that are in only the first of two joined lists."""
    left = []
    for start, end in spans:
        for other in _meeting(others, start, end):
            left.append((start, other[0] - 1))
            start = other[1] + 1
        left.append((start, end))
    return [(start, end) for start, end in left if start <= end]


def _meeting(joined: Sequence[Span], start: int, end: int) -> Sequence[Span]:
    first = bisect.bisect_left(joined, start, key=operator.itemgetter(1))
    return joined[first : bisect.bisect_right(joined, end, key=operator.itemgetter(0))]


def overlay(layers: Sequence[Sequence[Span]]) -> Iterator[tuple[Span, list[int]]]:
    """Cuts joined lists wherever one starts or ends, and yields each part with those it is in."""
    edges = collections.defaultdict(set)
    for number, spans in enumerate(layers):
        for start, end in spans:
            edges[start].add(number)
            edges[end + 1].add(number)
    inside: set[int] = set()
    for edge, following in itertools.pairwise(sorted(edges)):
        inside ^= edges[edge]
        if inside:
            yield (edge, following - 1), sorted(inside)


def lifetimes(schema_starts: Sequence[int]) -> list[Span]:
    """Returns the opsets of each schema, given where each starts: it lasts until the next."""
    return list(
        zip(schema_starts, [*(since - 1 for since in schema_starts[1:]), OPEN], strict=False)
    )


def lifetimes_starting_in(span: Span, schema_starts: Sequence[int]) -> tuple[Span, ...]:
    """Returns the opsets of the schemas that start within a span, joined."""
    first = bisect.bisect_left(schema_starts, span[0])
    following = bisect.bisect_right(schema_starts, span[1])
    if first >= following:
        return ()
    end = schema_starts[following] - 1 if following < len(schema_starts) else OPEN
    return ((schema_starts[first], end),)


def newest(schemas: Iterable[tuple[str, Iterable[int]]]) -> dict[str, int]:
    """Returns the opset at which each domain stops, given each op's domain and schema starts."""
    found: dict[str, int] = {}
    for domain, schema_starts in schemas:
        for since in schema_starts:
            found[domain] = max(since, found.get(domain, 0))
    return found


def contains(spans: Iterable[Span], version: int) -> bool:
    """Tells whether any of the spans holds the version."""
    return any(start <= version <= end for start, end in spans)


def spell(spans: Iterable[Span]) -> str:
    """Spells spans as in `1, 4-6, 8+`."""
    return ", ".join(
        f"{start}+" if end == OPEN else str(start) if start == end else f"{start}-{end}"
        for start, end in spans
    )
