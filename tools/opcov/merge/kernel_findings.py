"""The findings in one backend's kernels for one op: overlaps, gaps and the like."""

import collections
import itertools
from collections.abc import Iterator, Sequence

from opcov.merge.registrations import CellRegistrations, Registered
from opcov.model import versions
from opcov.model.errors import place
from opcov.model.versions import OPEN
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Finding

# Up to this many kernels, comparing them all costs less than choosing a slot to index them by.
_FEW = 8


def kernel_findings(kernels: CellRegistrations) -> Iterator[Finding]:
    """Yields findings, without their op and backend."""
    ordered = sorted((kernel for kernel in kernels.listed if kernel.reach is not None), key=_order)
    if kernels.unlisted:
        yield from _unlisted(kernels.unlisted, ordered)
    for kernel, rival in _next_rivals(ordered):
        if finding := _overlap(kernel, rival) or _open_range(kernel, rival, kernels.schema_starts):
            yield finding
    if kernels.versioned and len(kernels.reach) > 1:
        yield from _gaps(ordered, kernels.reach)


def _order(kernel: Registered) -> tuple[versions.Span, str, int]:
    origin = kernel.fact.origin
    return kernel.span, origin.file, origin.line


def _unlisted(classes: Sequence[Registered], kernels: Sequence[Registered]) -> Iterator[Finding]:
    in_a_table = {(kernel.span, kernel.types.combinations) for kernel in kernels}
    for declared in classes:
        if (declared.span, declared.types.combinations) not in in_a_table:
            yield Finding(
                kind="unlisted",
                problem=f"the kernel class of {declared} is declared, but is in no table",
                remedy="Add its entry to the table, or remove the declaration.",
                origins=[declared.fact.origin],
            )


def _next_rivals(kernels: Sequence[Registered]) -> Iterator[tuple[Registered, Registered | None]]:
    """Yields each kernel with the first rival that follows it and starts before it ends."""
    # Rivals share a type in each slot, so only those that do in one need to be compared.
    position = _most_varied_slot(kernels) if len(kernels) > _FEW else 0
    later: dict[str, list[int]] = collections.defaultdict(list)
    for index in reversed(range(len(kernels))):
        kernel, nearest = kernels[index], len(kernels)
        for name in kernel.types.column(position):
            for at in reversed(later[name]):
                if at >= nearest or kernels[at].span[0] > kernel.span[1]:
                    break
                if _are_rivals(kernel, kernels[at]):
                    nearest = at
            later[name].append(index)
        yield kernel, kernels[nearest] if nearest < len(kernels) else None


def _most_varied_slot(kernels: Sequence[Registered]) -> int:
    width = max(len(kernel.types.columns) for kernel in kernels)
    variety = [len({kernel.types.column(at) for kernel in kernels}) for at in range(width)]
    return variety.index(max(variety)) if variety else 0


def _are_rivals(one: Registered, other: Registered) -> bool:
    """Tells whether the two can be compiled together, and both take some combination."""
    if one.fact.op.name != other.fact.op.name:
        return False  # Aliases of one op, such as Conv1d and Conv2d.
    branches = {each.conditional: each.branch for each in one.fact.conditions}
    exclusive = one.fact.origin.file == other.fact.origin.file and any(
        branches.get(each.conditional, each.branch) != each.branch for each in other.fact.conditions
    )
    return not exclusive and any(
        len(ours) == len(theirs) and all(a & b for a, b in zip(ours, theirs, strict=True))
        for ours, theirs in itertools.product(one.types.combinations, other.types.combinations)
    )


def _overlap(kernel: Registered, rival: Registered | None) -> Finding | None:
    if not rival:
        return None
    start, end = kernel.span
    # A later kernel takes over from an open one, unless that covers all later versions outright.
    if end == OPEN and (kernel.fact.matching != Registration.BY_OPSET or rival.span[1] == OPEN):
        end = start
    if rival.span[0] > end:
        return None
    return Finding(
        kind="overlap",
        problem=f"{kernel} overlaps {rival} at {place(rival.fact.origin)}",
        remedy=f"End it at {rival.span[0] - 1}." if start < rival.span[0] else "Remove one.",
        origins=[kernel.fact.origin, rival.fact.origin],
    )


def _open_range(
    kernel: Registered, rival: Registered | None, schema_starts: Sequence[int]
) -> Finding | None:
    start, end = kernel.span
    if end != OPEN or kernel.fact.matching == Registration.BY_OPSET:
        return None
    schema = next((since for since in schema_starts if since > start), OPEN)
    if rival and rival.span[0] <= schema:
        problem, remedy = f"{rival} follows it", f"End it at {rival.span[0] - 1}."
    elif schema != OPEN:
        problem = f"it does not cover the newer schema {schema}"
        remedy = f"End it at {schema - 1}, and add a kernel for {schema} if that is to run."
    else:
        return None
    return Finding(
        kind="open-range",
        problem=f"{kernel} has no end, but {problem}",
        remedy=remedy,
        origins=[kernel.fact.origin],
    )


def _gaps(kernels: Sequence[Registered], reach: Sequence[versions.Span]) -> Iterator[Finding]:
    after_gap = {start: kernel for kernel in kernels for start, _ in kernel.reach or ()}
    for before, after in itertools.pairwise(reach):
        gap, kernel = versions.spell([(before[1] + 1, after[0] - 1)]), after_gap[after[0]]
        yield Finding(
            kind="gap",
            problem=f"no kernel of {kernel.fact.op.name} covers {gap}",
            remedy=f"Register one for {gap}, or widen a neighbour.",
            origins=[kernel.fact.origin],
        )
