"""What is wrong with some ranges of versions, whichever op and backend they are of."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from opcov.merge.kernels.cover import Cover
from opcov.merge.kernels.kernel import Terms
from opcov.merge.kernels.rivals import Rivals
from opcov.model import versions
from opcov.model.versions import OPEN
from opcov.proto.facts_pb2 import Registration


class Ranged(NamedTuple):
    """A kernel, by its index among those that are judged together."""

    at: int
    terms: Terms


class Fault(NamedTuple):
    """A finding with its names left open: {op}, {own}, {other}, and the other's {place}."""

    kind: str
    own: Sequence[Ranged]
    problem: str
    remedy: str
    other: Ranged | None = None
    gap: str = ""


_Rivals = Sequence[tuple[Ranged, Ranged]]


def faults_in(cover: Cover, terms: Sequence[Terms], rivals: Rivals) -> list[Fault]:
    """Returns those of some kernels, given their terms in the order of their versions."""
    kernels = list(itertools.starmap(Ranged, enumerate(terms)))
    return list(_in_ranges(kernels, [(kernels[a], kernels[b]) for a, b in rivals], cover))


def _in_ranges(kernels: Sequence[Ranged], rivals: _Rivals, cover: Cover) -> Iterator[Fault]:
    """Yields at most one fault for each range, and then the gaps."""
    # Where a faulty range stops, or was meant to start, a gap is the same mistake.
    explained, passed = [], 0
    for span, group in itertools.groupby(kernels, lambda kernel: kernel.terms.span):
        own = list(group)
        passed += len(own)
        following = next((k for k in kernels[passed:] if own[0].terms.coexists(k.terms)), None)
        own_rivals = [pair for pair in rivals if pair[0].terms.span == span]
        found = _no_schema(own, cover) or _overlap(own, own_rivals, following)
        if not found and span[1] == OPEN:
            found = _open_range(own, own_rivals, following, cover)
        elif not found and _goes_by_schema(own[0]):
            found = _closed_range(own, following, cover)
        if found:
            yield found
            if found.kind in ("open-range", "no-schema"):
                reach = cover.reach[own[0].terms]
                explained.append(reach[-1][1] + 1 if reach else span[0])
    for first, last in cover.gaps:
        inside = [retired for since, retired in cover.scope.schemas if first <= since <= last]
        if (inside and all(inside)) or any(first <= opset <= last for opset in explained):
            continue
        if after := [k for k in kernels if any(at == last + 1 for at, _ in cover.reach[k.terms])]:
            gap = versions.spell([(first, last)])
            remedy = f"Register one for {gap}, or widen a neighbour."
            yield Fault("gap", after[-1:], f"no kernel of {{op}} covers {gap}", remedy, gap=gap)


def _no_schema(own: Sequence[Ranged], cover: Cover) -> Fault | None:
    if any(cover.reach[kernel.terms] for kernel in own) or not _goes_by_schema(own[0]):
        return None
    starts = ", ".join(str(since) for since, _ in cover.scope.schemas)
    problem = f"{{own}} matches no node, as the op's schemas start at {starts}"
    remedy = "Start it at one of those, or give newer declarations."
    return Fault("no-schema", own, problem, remedy)


def _overlap(own: Sequence[Ranged], rivals: _Rivals, following: Ranged | None) -> Fault | None:
    start, end = own[0].terms.span
    if clashes := [pair for pair in rivals if _clash(*pair)]:
        own, other, remedy = [one for one, _ in clashes], clashes[0][1], "Remove one."
    elif not following or end == OPEN or following.terms.span[0] > end:
        return None
    elif _goes_by_schema(own[0]) and _goes_by_schema(following):
        own, other, remedy = own[:1], following, "Give them the same end."
    else:
        return None
    if start < other.terms.span[0]:
        remedy = f"End it at {other.terms.span[0] - 1}."
    return Fault("overlap", own, "{own} overlaps {other} at {place}", remedy, other)


def _clash(kernel: Ranged, rival: Ranged) -> bool:
    """A later kernel takes over from an open one, unless that covers all later versions."""
    (start, end), (rival_start, rival_end) = kernel.terms.span, rival.terms.span
    gives_way = kernel.terms.matching != Registration.BY_OPSET or rival_end == OPEN
    return rival_start <= (start if end == OPEN and gives_way else end)


def _open_range(
    own: Sequence[Ranged], rivals: _Rivals, following: Ranged | None, cover: Cover
) -> Fault | None:
    if not (own := [kernel for kernel in own if kernel.terms.matching != Registration.BY_OPSET]):
        return None
    newer, is_deprecated = _next_schema(cover, own[0].terms.span[0])
    if not _goes_by_schema(own[0]):
        following = rivals[0][1] if rivals else None
    if following and following.terms.span[0] <= newer:
        if own[0].terms.cannot_end:
            return None
        problem = "has no end, but {other} follows it"
        remedy = f"End it at {following.terms.span[0] - 1}."
    elif newer == OPEN or is_deprecated:
        return None
    elif own[0].terms.cannot_end:
        problem = f"does not cover the newer schema {newer}"
        remedy = f"Add a kernel for {newer} if that is to run."
    else:
        problem = f"has no end, but it does not cover the newer schema {newer}"
        remedy = f"End it at {newer - 1}, and add a kernel for {newer} if that is to run."
    return Fault("open-range", own, f"{{own}} {problem}", remedy, following)


def _closed_range(own: Sequence[Ranged], following: Ranged | None, cover: Cover) -> Fault | None:
    end = own[0].terms.span[1]
    newer, is_deprecated = _next_schema(cover, end)
    if following:
        start = following.terms.span[0]
        is_gap = any(end < first < start for first, _ in cover.gaps)
        if start <= end + 1 or is_gap or not cover.reach[following.terms]:
            return None
        problem, remedy = f"the next kernel starts at {start}", f"End it at {start - 1}."
    elif not cover.scope.schemas:
        problem = "no kernel follows it"
        remedy = "Leave its end open, or add a kernel that follows it."
    elif newer == OPEN:
        problem, remedy = "no newer schema or kernel follows it", "Leave its end open."
    elif is_deprecated or newer == cover.scope.schemas[0][0]:
        return None
    else:
        problem = f"no kernel takes over for the schema {newer}"
        remedy = f"Add one for {newer} if that is to run."
    return Fault("closed-range", own, f"{{own}} ends at {end}, but {problem}", remedy)


def _next_schema(cover: Cover, opset: int) -> tuple[int, bool]:
    return next((schema for schema in cover.scope.schemas if schema[0] > opset), (OPEN, False))


def _goes_by_schema(kernel: Ranged) -> bool:
    """Such a runtime gives each range to all of an op's types at once."""
    return kernel.terms.matching == Registration.BY_SCHEMA
