"""What is probably a mistake in one backend's kernels for one op: overlaps, gaps and the like.

The kernels of one range of versions differ only in their types, and get one finding together.
"""

import itertools
import operator
from collections.abc import Iterator, Sequence

from opcov.merge.kernels.cover import Cover
from opcov.merge.kernels.kernel import Kernel
from opcov.merge.kernels.rivals import Rivalry, Rivals
from opcov.model import types, versions
from opcov.model.errors import place
from opcov.model.versions import OPEN
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Finding

_ORDER = operator.attrgetter("op.name", "terms.span", "file", "line")
_NAME, _SPAN = operator.attrgetter("op.name"), operator.attrgetter("terms.span")


class KernelFindings:
    """Finds them. Most cells are alike, so it remembers the ranges that had none."""

    def __init__(self, spelling: types.Spelling) -> None:
        self._rivalry, self._sound = Rivalry(spelling), set[object]()

    def of(self, kernels: Sequence[Kernel], cover: Cover) -> Iterator[Finding]:
        """Yields those of a cell, without their op and backend."""
        listed, unlisted = [], []
        for kernel in sorted(kernels, key=_ORDER):
            if kernel.terms not in cover.reach:
                unlisted.append(kernel)
            elif kernel.terms.versioned:
                listed.append(kernel)
        if unlisted:
            yield from self._unlisted(unlisted, listed)
        # Aliases of one op, such as Conv1d and Conv2d, do not compete.
        for _, group in itertools.groupby(listed, _NAME):
            own = list(group)
            rivals, key = self._rivalry.pairs(own), (cover, *[kernel.terms for kernel in own])
            if rivals or key not in self._sound:
                yield from (found := list(_in_ranges(own, rivals, cover)))
                if not (rivals or found):
                    self._sound.add(key)

    def _unlisted(self, classes: Sequence[Kernel], kernels: Sequence[Kernel]) -> Iterator[Finding]:
        def key(kernel: Kernel) -> object:
            return kernel.terms.span, self._rivalry.types_of(kernel.types)

        in_a_table = set(map(key, kernels))
        for _, group in itertools.groupby((c for c in classes if key(c) not in in_a_table), _SPAN):
            own = list(group)
            if own[0].fact.call:
                problem = f"the program adds {own[0].op.name} to a table that has no room left"
                remedy = "Make the table larger, or remove the call."
            else:
                problem = f"the kernel class of {_name(*own)} is declared, but is in no table"
                remedy = "Add its entry to the table, or remove the declaration."
            yield _finding("unlisted", own, problem, remedy)


def _in_ranges(kernels: Sequence[Kernel], rivals: Rivals, cover: Cover) -> Iterator[Finding]:
    """Yields at most one finding for each range, and then the gaps."""
    # Where a faulty range stops, or was meant to start, a gap is the same mistake.
    explained, passed = [], 0
    for span, group in itertools.groupby(kernels, _SPAN):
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
            problem = f"no kernel of {after[-1].op.name} covers {gap}"
            remedy = f"Register one for {gap}, or widen a neighbour."
            yield _finding("gap", after[-1:], problem, remedy, gap)


def _no_schema(own: Sequence[Kernel], cover: Cover) -> Finding | None:
    if any(cover.reach[kernel.terms] for kernel in own) or not _goes_by_schema(own[0]):
        return None
    starts = ", ".join(str(since) for since, _ in cover.scope.schemas)
    problem = f"{_name(*own)} matches no node, as the op's schemas start at {starts}"
    remedy = "Start it at one of those, or give newer declarations."
    return _finding("no-schema", own, problem, remedy)


def _overlap(own: Sequence[Kernel], rivals: Rivals, following: Kernel | None) -> Finding | None:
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
    problem = f"{_name(*own)} overlaps {_name(other)} at {place(other.origin())}"
    return _finding("overlap", [own[0], other, *own[1:]], problem, remedy)


def _clash(kernel: Kernel, rival: Kernel) -> bool:
    """A later kernel takes over from an open one, unless that covers all later versions."""
    (start, end), (rival_start, rival_end) = kernel.terms.span, rival.terms.span
    gives_way = kernel.terms.matching != Registration.BY_OPSET or rival_end == OPEN
    return rival_start <= (start if end == OPEN and gives_way else end)


def _open_range(
    own: Sequence[Kernel], rivals: Rivals, following: Kernel | None, cover: Cover
) -> Finding | None:
    if not (own := [kernel for kernel in own if kernel.terms.matching != Registration.BY_OPSET]):
        return None
    newer, is_deprecated = _next_schema(cover, own[0].terms.span[0])
    if not _goes_by_schema(own[0]):
        following = rivals[0][1] if rivals else None
    if following and following.terms.span[0] <= newer:
        if own[0].terms.cannot_end:
            return None
        problem = f"has no end, but {_name(following)} follows it"
        remedy = f"End it at {following.terms.span[0] - 1}."
    elif newer == OPEN or is_deprecated:
        return None
    elif own[0].terms.cannot_end:
        problem = f"does not cover the newer schema {newer}"
        remedy = f"Add a kernel for {newer} if that is to run."
    else:
        problem = f"has no end, but it does not cover the newer schema {newer}"
        remedy = f"End it at {newer - 1}, and add a kernel for {newer} if that is to run."
    return _finding("open-range", own, f"{_name(*own)} {problem}", remedy)


def _closed_range(own: Sequence[Kernel], following: Kernel | None, cover: Cover) -> Finding | None:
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
    return _finding("closed-range", own, f"{_name(*own)} ends at {end}, but {problem}", remedy)


def _next_schema(cover: Cover, opset: int) -> tuple[int, bool]:
    return next((schema for schema in cover.scope.schemas if schema[0] > opset), (OPEN, False))


def _goes_by_schema(kernel: Kernel) -> bool:
    """Such a runtime gives each range to all of an op's types at once."""
    return kernel.terms.matching == Registration.BY_SCHEMA


def _finding(
    kind: str, shown: Sequence[Kernel], problem: str, remedy: str, gap: str = ""
) -> Finding:
    subject, origins = gap or versions.spell([shown[0].terms.span]), map(Kernel.origin, shown)
    return Finding(kind=kind, subject=subject, problem=problem, remedy=remedy, origins=origins)


def _name(first: Kernel, *others: Kernel) -> str:
    name = f"{first.op.name} {versions.spell([first.terms.span])}"
    if others:
        return f"{name} ({len(others) + 1} kernels)"
    spelled = types.spell(written := first.fact.types)
    return f"{name} on {spelled}" if written and len(spelled) < 56 else name
