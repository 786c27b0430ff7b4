"""The findings in one backend's kernels for one op: overlaps, gaps and the like.

The kernels of one range of versions differ only in their types, and get one finding together.
"""

import itertools
import operator
from collections.abc import Iterable, Iterator, Sequence

from opcov.merge.kernels.kernel import Kernel
from opcov.merge.kernels.rivals import Rivalry, coexist
from opcov.model import types, versions
from opcov.model.errors import place
from opcov.model.versions import OPEN, Span
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Finding

# The kernels of one range of versions.
_Range = Sequence[Kernel]
_Pair = tuple[Kernel, Kernel]
# The opset at which each schema starts, in order, and whether it is deprecated.
_Schemas = Sequence[tuple[int, bool]]

_ORDER = operator.attrgetter("terms.span", "file", "line")
_SPAN = operator.attrgetter("terms.span")


def kernel_findings(
    kernels: Sequence[Kernel], schemas: _Schemas, gaps: Sequence[Span], rivalry: Rivalry
) -> Iterator[Finding]:
    """Yields findings, without their op and backend. `gaps` are the opsets that no kernel has."""
    listed, unlisted = [], []
    for kernel in sorted(kernels, key=_ORDER):
        if kernel.terms.kind == Registration.UNLISTED:
            unlisted.append(kernel)
        elif kernel.terms.versioned:
            listed.append(kernel)
    if unlisted:
        yield from _unlisted(unlisted, listed, rivalry)
    rivals: dict[Span, list[_Pair]] = {}
    for pair in rivalry.pairs(listed):
        rivals.setdefault(pair[0].terms.span, []).append(pair)

    # Where a kernel with a finding stops, or was meant to start, a gap is the same mistake.
    explained, passed = [], 0
    for own in _ranges(listed):
        passed += len(own)
        following = _first_beside(own[0], listed, passed)
        pairs = rivals.get(own[0].terms.span, ())
        finding = _no_schema(own, schemas) or _overlap(own, pairs, following)
        if not finding and own[0].terms.span[1] == OPEN:
            finding = _open_range(own, pairs, following, schemas)
        elif not finding:
            finding = _closed_range(own, following, schemas, gaps)
        if finding:
            yield finding
            if finding.kind in ("open-range", "no-schema"):
                reach = own[0].reach
                explained.append(reach[-1][1] + 1 if reach else own[0].terms.span[0])
    for gap in gaps:
        inside = [deprecated for since, deprecated in schemas if gap[0] <= since <= gap[1]]
        is_retired = inside and all(inside)
        if not is_retired and not any(gap[0] <= opset <= gap[1] for opset in explained):
            yield _gap(gap, listed)


def _ranges(ordered: Iterable[Kernel]) -> list[_Range]:
    return [list(group) for _, group in itertools.groupby(ordered, _SPAN)]


def _first_beside(kernel: Kernel, kernels: Sequence[Kernel], start: int) -> Kernel | None:
    """Returns the first of some kernels, from an index on, that is compiled together with one."""
    for index in range(start, len(kernels)):
        if coexist(kernel, kernels[index]):
            return kernels[index]
    return None


def _next_schema(schemas: _Schemas, opset: int) -> tuple[int, bool]:
    for schema in schemas:
        if schema[0] > opset:
            return schema
    return OPEN, False


def _name(kernel: Kernel) -> str:
    name, written = f"{kernel.op.name} {versions.spell([kernel.terms.span])}", kernel.fact.types
    spelled = types.spell(written)
    return f"{name} on {spelled}" if written and len(spelled) < 56 else name


def _finding(kind: str, own: _Range, problem: str, remedy: str, *others: Kernel) -> Finding:
    """`problem` has `{}` for the kernels."""
    subject = versions.spell([own[0].terms.span])
    name = f"{own[0].op.name} {subject} ({len(own)} kernels)" if own[1:] else _name(own[0])
    return Finding(
        kind=kind,
        subject=subject,
        problem=problem.replace("{}", name, 1),
        remedy=remedy,
        origins=[kernel.origin() for kernel in (own[0], *others, *own[1:])],
    )


def _goes_by_schema(kernel: Kernel) -> bool:
    """Such a runtime gives each range to all of an op's types at once."""
    return kernel.terms.matching == Registration.BY_SCHEMA


def _unlisted(classes: _Range, kernels: Sequence[Kernel], rivalry: Rivalry) -> Iterator[Finding]:
    def key(kernel: Kernel) -> object:
        return kernel.terms.span, rivalry.types_of(kernel.types)

    in_a_table = set(map(key, kernels))
    for own in _ranges(each for each in classes if key(each) not in in_a_table):
        problem = "the kernel class of {} is declared, but is in no table"
        yield _finding(
            "unlisted", own, problem, "Add its entry to the table, or remove the declaration."
        )


def _no_schema(own: _Range, schemas: _Schemas) -> Finding | None:
    if own[0].reach or not _goes_by_schema(own[0]) or any(kernel.reach for kernel in own):
        return None
    starts = ", ".join(str(since) for since, _ in schemas)
    problem = f"{{}} matches no node, as the op's schemas start at {starts}"
    return _finding(
        "no-schema", own, problem, "Start it at one of those, or give newer declarations."
    )


def _overlap(own: _Range, pairs: Sequence[_Pair], following: Kernel | None) -> Finding | None:
    start, end = own[0].terms.span
    if pairs and (clashes := [pair for pair in pairs if _clash(*pair)]):
        own, rival, remedy = [kernel for kernel, _ in clashes], clashes[0][1], "Remove one."
    elif not following or end == OPEN or following.terms.span[0] > end:
        return None
    elif _goes_by_schema(own[0]) and _goes_by_schema(following):
        own, rival, remedy = own[:1], following, "Give them the same end."
    else:
        return None
    if start < rival.terms.span[0]:
        remedy = f"End it at {rival.terms.span[0] - 1}."
    problem = f"{{}} overlaps {_name(rival)} at {place(rival.origin())}"
    return _finding("overlap", own, problem, remedy, rival)


def _clash(kernel: Kernel, rival: Kernel) -> bool:
    """A later kernel takes over from an open one, unless that covers all later versions."""
    start, end = kernel.terms.span
    gives_way = kernel.terms.matching != Registration.BY_OPSET or rival.terms.span[1] == OPEN
    return rival.terms.span[0] <= (start if end == OPEN and gives_way else end)


def _open_range(
    own: _Range, pairs: Sequence[_Pair], following: Kernel | None, schemas: _Schemas
) -> Finding | None:
    newer, is_deprecated = _next_schema(schemas, own[0].terms.span[0])
    if not (own := [kernel for kernel in own if kernel.terms.matching != Registration.BY_OPSET]):
        return None
    if not _goes_by_schema(own[0]):
        following = pairs[0][1] if pairs else None
    if following and following.terms.span[0] <= newer:
        if own[0].terms.cannot_end:
            return None
        problem = f"{_name(following)} follows it"
        remedy = f"End it at {following.terms.span[0] - 1}."
    elif newer == OPEN or is_deprecated:
        return None
    elif own[0].terms.cannot_end:
        problem = f"{{}} does not cover the newer schema {newer}"
        return _finding("open-range", own, problem, f"Add a kernel for {newer} if that is to run.")
    else:
        problem = f"it does not cover the newer schema {newer}"
        remedy = f"End it at {newer - 1}, and add a kernel for {newer} if that is to run."
    return _finding("open-range", own, f"{{}} has no end, but {problem}", remedy)


def _closed_range(
    own: _Range, following: Kernel | None, schemas: _Schemas, gaps: Sequence[Span]
) -> Finding | None:
    if not _goes_by_schema(own[0]):
        return None
    end = own[0].terms.span[1]
    if following:
        start = following.terms.span[0]
        if start <= end + 1 or not following.reach or any(end < at < start for at, _ in gaps):
            return None
        problem, remedy = f"the next kernel starts at {start}", f"End it at {start - 1}."
    elif not schemas:
        problem = "no kernel follows it"
        remedy = "Leave its end open, or add a kernel that follows it."
    elif (newer := _next_schema(schemas, end))[0] == OPEN:
        problem, remedy = "no newer schema or kernel follows it", "Leave its end open."
    elif newer[1] or newer == schemas[0]:
        return None
    else:
        problem = f"no kernel takes over for the schema {newer[0]}"
        remedy = f"Add one for {newer[0]} if that is to run."
    return _finding("closed-range", own, f"{{}} ends at {end}, but {problem}", remedy)


def _gap(gap: Span, kernels: Sequence[Kernel]) -> Finding:
    after = [each for each in kernels if any(start == gap[1] + 1 for start, _ in each.reach)][-1]
    spelled = versions.spell([gap])
    return Finding(
        kind="gap",
        subject=spelled,
        problem=f"no kernel of {after.op.name} covers {spelled}",
        remedy=f"Register one for {spelled}, or widen a neighbour.",
        origins=[after.origin()],
    )
