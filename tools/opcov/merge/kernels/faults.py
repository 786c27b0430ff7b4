"""What is probably a mistake in the version ranges of one op: overlaps, gaps and the like."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opcov.merge.kernels.cover import Cover
from opcov.merge.kernels.kernel import Terms
from opcov.model import versions
from opcov.model.versions import OPEN, Span
from opcov.proto.facts_pb2 import Registration

Rivals = Sequence[tuple[Terms, Terms]]


class Fault(NamedTuple):
    """A finding, before the kernels are named.

    Attributes:
        kind: That of the finding.
        span: The versions that it is about.
        own: The terms of the kernels at fault.
        problem: It has `{own}` for those, and `{other}` and `{place}` for a kernel of `other`.
        among_rivals: Only those kernels are meant that are rivals, as `other` is.
    """

    kind: str
    span: Span
    own: Sequence[Terms]
    problem: str
    remedy: str
    other: Terms | None = None
    among_rivals: bool = False


def faults_of(cover: Cover, listed: Sequence[Terms], rivals: Rivals) -> Iterator[Fault]:
    """Yields at most one fault for each range, and then the gaps.

    Args:
        cover: What all of the cell's kernels cover.
        listed: The distinct terms of those of one name, in the order of their versions.
        rivals: The terms of each of those that has a rival, and of that rival.
    """
    # Where a range with a fault stops, or was meant to start, a gap is the same mistake.
    explained, passed = [], 0
    for span, group in itertools.groupby(listed, lambda terms: terms.span):
        own = list(group)
        passed += len(own)
        following = next((each for each in listed[passed:] if own[0].coexists(each)), None)
        own_rivals = [pair for pair in rivals if pair[0].span == span]
        fault = _no_schema(own, cover) or _overlap(own, own_rivals, following)
        if not fault and span[1] == OPEN:
            fault = _open_range(own, own_rivals, following, cover)
        elif not fault:
            fault = _closed_range(own, following, cover)
        if fault:
            yield fault
            if fault.kind in ("open-range", "no-schema"):
                reach = cover.reach[own[0]]
                explained.append(reach[-1][1] + 1 if reach else span[0])
    for gap in cover.gaps:
        inside = [retired for since, retired in cover.scope.schemas if gap[0] <= since <= gap[1]]
        if (inside and all(inside)) or any(gap[0] <= opset <= gap[1] for opset in explained):
            continue
        if after := [t for t in listed if any(start == gap[1] + 1 for start, _ in cover.reach[t])]:
            spelled = versions.spell([gap])
            problem = f"no kernel of {{op}} covers {spelled}"
            remedy = f"Register one for {spelled}, or widen a neighbour."
            yield Fault("gap", gap, after[-1:], problem, remedy)


def clash(terms: Terms, rival: Terms) -> bool:
    """A later kernel takes over from an open one, unless that covers all later versions."""
    start, end = terms.span
    gives_way = terms.matching != Registration.BY_OPSET or rival.span[1] == OPEN
    return rival.span[0] <= (start if end == OPEN and gives_way else end)


def _next_schema(cover: Cover, opset: int) -> tuple[int, bool]:
    return next((schema for schema in cover.scope.schemas if schema[0] > opset), (OPEN, False))


def _goes_by_schema(terms: Terms) -> bool:
    """Such a runtime gives each range to all of an op's types at once."""
    return terms.matching == Registration.BY_SCHEMA


def _no_schema(own: Sequence[Terms], cover: Cover) -> Fault | None:
    if any(cover.reach[terms] for terms in own) or not _goes_by_schema(own[0]):
        return None
    starts = ", ".join(str(since) for since, _ in cover.scope.schemas)
    problem = f"{{own}} matches no node, as the op's schemas start at {starts}"
    remedy = "Start it at one of those, or give newer declarations."
    return Fault("no-schema", own[0].span, own, problem, remedy)


def _overlap(own: Sequence[Terms], rivals: Rivals, following: Terms | None) -> Fault | None:
    start, end = span = own[0].span
    if clashes := [pair for pair in rivals if clash(*pair)]:
        other, remedy = clashes[0][1], "Remove one."
    elif not following or end == OPEN or following.span[0] > end:
        return None
    elif _goes_by_schema(own[0]) and _goes_by_schema(following):
        other, remedy = following, "Give them the same end."
    else:
        return None
    if start < other.span[0]:
        remedy = f"End it at {other.span[0] - 1}."
    problem = "{own} overlaps {other} at {place}"
    return Fault("overlap", span, own, problem, remedy, other, among_rivals=bool(clashes))


def _open_range(
    own: Sequence[Terms], rivals: Rivals, following: Terms | None, cover: Cover
) -> Fault | None:
    span = own[0].span
    newer, is_deprecated = _next_schema(cover, span[0])
    if not (own := [terms for terms in own if terms.matching != Registration.BY_OPSET]):
        return None
    if not _goes_by_schema(own[0]):
        following = rivals[0][1] if rivals else None
    if following and following.span[0] <= newer:
        if own[0].cannot_end:
            return None
        problem = "{own} has no end, but {other} follows it"
        return Fault(
            "open-range", span, own, problem, f"End it at {following.span[0] - 1}.", following
        )
    if newer == OPEN or is_deprecated:
        return None
    if own[0].cannot_end:
        problem = f"{{own}} does not cover the newer schema {newer}"
        remedy = f"Add a kernel for {newer} if that is to run."
    else:
        problem = f"{{own}} has no end, but it does not cover the newer schema {newer}"
        remedy = f"End it at {newer - 1}, and add a kernel for {newer} if that is to run."
    return Fault("open-range", span, own, problem, remedy)


def _closed_range(own: Sequence[Terms], following: Terms | None, cover: Cover) -> Fault | None:
    if not _goes_by_schema(own[0]):
        return None
    span, schemas = own[0].span, cover.scope.schemas
    end, newer = span[1], _next_schema(cover, span[1])
    if following:
        start = following.span[0]
        is_gap = any(end < first < start for first, _ in cover.gaps)
        if start <= end + 1 or is_gap or not cover.reach[following]:
            return None
        problem, remedy = f"the next kernel starts at {start}", f"End it at {start - 1}."
    elif not schemas:
        problem = "no kernel follows it"
        remedy = "Leave its end open, or add a kernel that follows it."
    elif newer[0] == OPEN:
        problem, remedy = "no newer schema or kernel follows it", "Leave its end open."
    elif newer[1] or newer == schemas[0]:
        return None
    else:
        problem = f"no kernel takes over for the schema {newer[0]}"
        remedy = f"Add one for {newer[0]} if that is to run."
    return Fault("closed-range", span, own, f"{{own}} ends at {end}, but {problem}", remedy)
