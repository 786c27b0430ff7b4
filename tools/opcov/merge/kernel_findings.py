"""The findings in one backend's kernels for one op: overlaps, gaps and the like.

The kernels of one range of versions differ only in their types, and get one finding together.
"""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence

from opcov.merge.registrations import CellRegistrations, Registered
from opcov.merge.rivals import coexist, next_rivals
from opcov.model import versions
from opcov.model.errors import place
from opcov.model.versions import OPEN, Span
from opcov.proto.facts_pb2 import Registration, Schema
from opcov.proto.report_pb2 import Finding

_Range = Sequence[Registered]
_Pair = tuple[Registered, Registered]


def kernel_findings(kernels: CellRegistrations, schemas: Mapping[int, Schema]) -> Iterator[Finding]:
    """Yields findings, without their op and backend. The schemas are in order, by their start."""
    ordered = sorted((kernel for kernel in kernels.listed if kernel.reach is not None), key=_order)
    if kernels.unlisted:
        yield from _unlisted(kernels.unlisted, ordered)
    rivals: dict[Span, list[_Pair]] = {}
    for kernel, rival in next_rivals(ordered):
        if rival:
            rivals.setdefault(kernel.span, []).append((kernel, rival))
    ranges = _by_span(ordered)
    gaps = [(before[1] + 1, after[0] - 1) for before, after in itertools.pairwise(kernels.reach)]
    gaps = gaps if kernels.versioned else []
    explained = set()
    for index, own in enumerate(ranges):
        later = (each for others in ranges[index + 1 :] for each in others)
        following = next((each for each in later if coexist(own[0], each)), None)
        pairs = rivals.get(own[0].span, [])
        if finding := (
            _no_schema(own, schemas)
            or _overlap(own, pairs, following)
            or _open_range(own, pairs, following, schemas)
            or _closed_range(own, following, schemas, gaps)
        ):
            yield finding
            # Where such a kernel stops, or was meant to start, a gap is the same mistake.
            start, reach = own[0].span[0], own[0].reach
            if finding.kind in ("open-range", "no-schema"):
                explained.add(reach[-1][1] + 1 if reach else start)
    for gap in gaps:
        inside = [schema for since, schema in schemas.items() if gap[0] <= since <= gap[1]]
        is_retired = inside and all(schema.deprecated for schema in inside)
        if not is_retired and not any(gap[0] <= opset <= gap[1] for opset in explained):
            yield _gap(gap, ordered)


def _order(kernel: Registered) -> tuple[Span, str, int]:
    origin = kernel.fact.origin
    return kernel.span, origin.file, origin.line


def _by_span(ordered: Iterable[Registered]) -> list[_Range]:
    return [list(group) for _, group in itertools.groupby(ordered, lambda kernel: kernel.span)]


def _finding(kind: str, own: _Range, problem: str, remedy: str, *others: Registered) -> Finding:
    """`problem` has `{}` for the kernels."""
    subject = versions.spell([own[0].span])
    name = f"{own[0].fact.op.name} {subject} ({len(own)} kernels)" if own[1:] else str(own[0])
    return Finding(
        kind=kind,
        subject=subject,
        problem=problem.replace("{}", name, 1),
        remedy=remedy,
        origins=[kernel.fact.origin for kernel in (own[0], *others, *own[1:])],
    )


def _goes_by_schema(kernel: Registered) -> bool:
    """Such a runtime gives each range to all of an op's types at once."""
    return kernel.fact.matching == Registration.BY_SCHEMA


def _unlisted(classes: Sequence[Registered], kernels: Sequence[Registered]) -> Iterator[Finding]:
    in_a_table = {(kernel.span, kernel.types.combinations) for kernel in kernels}
    left = (each for each in classes if (each.span, each.types.combinations) not in in_a_table)
    for own in _by_span(sorted(left, key=_order)):
        problem = "the kernel class of {} is declared, but is in no table"
        yield _finding(
            "unlisted", own, problem, "Add its entry to the table, or remove the declaration."
        )


def _no_schema(own: _Range, schemas: Mapping[int, Schema]) -> Finding | None:
    if any(kernel.reach for kernel in own) or not _goes_by_schema(own[0]):
        return None
    starts = ", ".join(map(str, schemas))
    problem = f"{{}} matches no node, as the op's schemas start at {starts}"
    return _finding(
        "no-schema", own, problem, "Start it at one of those, or give newer declarations."
    )


def _overlap(own: _Range, pairs: Sequence[_Pair], following: Registered | None) -> Finding | None:
    start, end = own[0].span
    clashes = [(kernel, rival) for kernel, rival in pairs if rival.span[0] <= _last(kernel, rival)]
    remedy = "Remove one."
    if not clashes and following and end != OPEN and following.span[0] <= end:
        clashes = [(own[0], following)] * (_goes_by_schema(own[0]) and _goes_by_schema(following))
        remedy = "Give them the same end."
    if not clashes:
        return None
    rival = clashes[0][1]
    return _finding(
        "overlap",
        [kernel for kernel, _ in clashes],
        f"{{}} overlaps {rival} at {place(rival.fact.origin)}",
        f"End it at {rival.span[0] - 1}." if start < rival.span[0] else remedy,
        rival,
    )


def _last(kernel: Registered, rival: Registered) -> int:
    """A later kernel takes over from an open one, unless that covers all later versions."""
    start, end = kernel.span
    gives_way = kernel.fact.matching != Registration.BY_OPSET or rival.span[1] == OPEN
    return start if end == OPEN and gives_way else end


def _open_range(
    own: _Range, pairs: Sequence[_Pair], following: Registered | None, schemas: Mapping[int, Schema]
) -> Finding | None:
    start, end = own[0].span
    own = [kernel for kernel in own if kernel.fact.matching != Registration.BY_OPSET]
    if end != OPEN or not own:
        return None
    if not _goes_by_schema(own[0]):
        following = pairs[0][1] if pairs else None
    newer = next((since for since in schemas if since > start), OPEN)
    if following and following.span[0] <= newer:
        if own[0].fact.cannot_end:
            return None
        problem, remedy = f"{following} follows it", f"End it at {following.span[0] - 1}."
    elif newer == OPEN or schemas[newer].deprecated:
        return None
    elif own[0].fact.cannot_end:
        problem = f"{{}} does not cover the newer schema {newer}"
        return _finding("open-range", own, problem, f"Add a kernel for {newer} if that is to run.")
    else:
        problem = f"it does not cover the newer schema {newer}"
        remedy = f"End it at {newer - 1}, and add a kernel for {newer} if that is to run."
    return _finding("open-range", own, f"{{}} has no end, but {problem}", remedy)


def _closed_range(
    own: _Range, following: Registered | None, schemas: Mapping[int, Schema], gaps: Sequence[Span]
) -> Finding | None:
    end = own[0].span[1]
    if end == OPEN or not _goes_by_schema(own[0]):
        return None
    newer = next((since for since in schemas if since > end), OPEN)
    if following:
        start = following.span[0]
        is_gap = any(end < first < start for first, _ in gaps)
        if start <= end + 1 or is_gap or not following.reach:
            return None
        problem, remedy = f"the next kernel starts at {start}", f"End it at {start - 1}."
    elif newer == OPEN:
        problem = "no newer schema or kernel follows it" if schemas else "no kernel follows it"
        remedy = "Leave its end open" + ("." if schemas else ", or add a kernel that follows it.")
    elif schemas[newer].deprecated or newer == next(iter(schemas)):
        return None
    else:
        problem = f"no kernel takes over for the schema {newer}"
        remedy = f"Add one for {newer} if that is to run."
    return _finding("closed-range", own, f"{{}} ends at {end}, but {problem}", remedy)


def _gap(gap: Span, kernels: Sequence[Registered]) -> Finding:
    after = [k for k in kernels if any(start == gap[1] + 1 for start, _ in k.reach or ())][-1]
    spelled = versions.spell([gap])
    return Finding(
        kind="gap",
        subject=spelled,
        problem=f"no kernel of {after.fact.op.name} covers {spelled}",
        remedy=f"Register one for {spelled}, or widen a neighbour.",
        origins=[after.fact.origin],
    )
