"""The findings in one backend's kernels for one op: overlaps, gaps and the like."""

import collections
import dataclasses
import itertools
from collections.abc import Iterator, Sequence

from opcov.model import types, versions
from opcov.model.errors import place
from opcov.model.reach import covered
from opcov.model.versions import OPEN, Span
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Finding

_Slots = tuple[frozenset[str], ...]


@dataclasses.dataclass(frozen=True)
class _Kernel:
    fact: Registration
    span: Span
    # Its type combinations, in one spelling. One that names no types has a single, empty one.
    combinations: list[_Slots]

    @classmethod
    def of(cls, fact: Registration) -> "_Kernel":
        combinations = [
            tuple(
                frozenset(map(types.canonical, slot.types))
                for slot in sorted(whole.slots, key=lambda slot: slot.constraint)
            )
            for whole in fact.types
        ]
        return cls(fact, versions.to_span(fact.versions), combinations or [()])

    def rivals(self, other: "_Kernel") -> bool:
        """Tells whether the two can be compiled together, and both take some combination."""
        branches = {each.conditional: each.branch for each in self.fact.conditions}
        exclusive = self.fact.origin.file == other.fact.origin.file and any(
            branches.get(each.conditional, each.branch) != each.branch
            for each in other.fact.conditions
        )
        return not exclusive and any(
            len(ours) == len(theirs) and all(a & b for a, b in zip(ours, theirs, strict=True))
            for ours, theirs in itertools.product(self.combinations, other.combinations)
        )

    def __str__(self) -> str:
        written = f" on {types.spell(self.fact.types)}" if self.fact.types else ""
        short = written if len(written) < 60 else ""
        return f"{self.fact.op.name} {versions.spell([self.span])}{short}"


def kernel_findings(facts: Sequence[Registration], sinces: Sequence[int]) -> Iterator[Finding]:
    """Yields findings, without their op and backend.

    Args:
        facts: The registrations of one op on one backend.
        sinces: The opset at which each of the op's schemas starts.
    """
    listed = [fact for fact in facts if fact.kind != Registration.UNLISTED]
    kernels = sorted(
        (_Kernel.of(fact) for fact in listed if fact.HasField("versions")),
        key=lambda kernel: (kernel.span, kernel.fact.origin.file, kernel.fact.origin.line),
    )
    yield from _unlisted(facts, kernels)
    for kernel, rival in _next_rivals(kernels):
        if finding := _overlap(kernel, rival) or _open_range(kernel, rival, sinces):
            yield finding
    if len(kernels) == len(listed):
        yield from _gaps(kernels, sinces)


def _unlisted(facts: Sequence[Registration], kernels: Sequence[_Kernel]) -> Iterator[Finding]:
    classes = [_Kernel.of(fact) for fact in facts if fact.kind == Registration.UNLISTED]
    in_a_table = {(kernel.span, *kernel.combinations) for kernel in kernels} if classes else ()
    for declared in classes:
        if (declared.span, *declared.combinations) not in in_a_table:
            yield Finding(
                kind="unlisted",
                problem=f"the kernel class of {declared} is declared, but is in no table",
                remedy="Add its BuildKernelCreateInfo entry, or remove the declaration.",
                origins=[declared.fact.origin],
            )


def _next_rivals(kernels: Sequence[_Kernel]) -> Iterator[tuple[_Kernel, _Kernel | None]]:
    """Yields each kernel with the first rival that follows it."""
    # Rivals share a type in their first slot, so only those need to be compared.
    later: dict[str, list[int]] = collections.defaultdict(list)
    for index in reversed(range(len(kernels))):
        kernel = kernels[index]
        firsts = {name for slots in kernel.combinations for name in (slots[0] if slots else [""])}
        nearest = (
            next((at for at in reversed(later[name]) if kernel.rivals(kernels[at])), len(kernels))
            for name in firsts
        )
        at = min(nearest, default=len(kernels))
        yield kernel, kernels[at] if at < len(kernels) else None
        for name in firsts:
            later[name].append(index)


def _overlap(kernel: _Kernel, rival: _Kernel | None) -> Finding | None:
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


def _open_range(kernel: _Kernel, rival: _Kernel | None, sinces: Sequence[int]) -> Finding | None:
    start, end = kernel.span
    if end != OPEN or kernel.fact.matching == Registration.BY_OPSET:
        return None
    schema = next((since for since in sinces if since > start), OPEN)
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


def _gaps(kernels: Sequence[_Kernel], sinces: Sequence[int]) -> Iterator[Finding]:
    starts = {span: kernel for kernel in kernels for span in covered(kernel.fact, sinces)}
    after_gap = {span[0]: kernel for span, kernel in starts.items()}
    for before, after in itertools.pairwise(versions.join(starts)):
        gap, kernel = versions.spell([(before[1] + 1, after[0] - 1)]), after_gap[after[0]]
        yield Finding(
            kind="gap",
            problem=f"no kernel of {kernel.fact.op.name} covers {gap}",
            remedy=f"Register one for {gap}, or widen a neighbour.",
            origins=[kernel.fact.origin],
        )
