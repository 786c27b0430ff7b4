"""What kernels cover of an op, whatever their types."""

import dataclasses
from collections.abc import Mapping, Sequence

from opcov.merge.kernels.kernel import Kernel, Terms
from opcov.merge.ops.catalog import OpsetScope
from opcov.model import coverage, versions
from opcov.model.errors import InputError, place
from opcov.model.versions import Span
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Cell

MAX_RANGES = 200


@dataclasses.dataclass(frozen=True, slots=True, eq=False)
class Cover:
    """What kernels of some terms cover.

    Attributes:
        scope: The op's schemas, and the opsets that the report is about.
        fields: Those of a `Cell` that say so, serialized.
        reach: The opsets that each of the terms covers. A class that no table lists is not here.
        covering: The terms that hold at the opsets that the report is about.
        gaps: The opsets between those that are covered.
    """

    scope: OpsetScope
    fields: bytes
    reach: Mapping[Terms, Sequence[Span]]
    covering: frozenset[Terms]
    gaps: Sequence[Span]


def cover_of(kernels: Sequence[Kernel], scope: OpsetScope) -> Cover:
    """Works out what some kernels cover."""
    by_terms = {kernel.terms: kernel for kernel in reversed(kernels)}
    listed = {t: kernel.fact for t, kernel in by_terms.items() if t.kind != Registration.UNLISTED}
    if len({terms.span for terms in listed}) > MAX_RANGES:
        fact = kernels[0].fact
        raise InputError(
            place(fact.origin),
            f"{fact.op.name} has more than the limit of {MAX_RANGES} version ranges on "
            f"{fact.backend}",
            "Check that the right numbers are read as its versions.",
        )
    starts, chosen = [since for since, _ in scope.schemas], scope.chosen
    reach = {terms: coverage.reach(fact, starts) for terms, fact in listed.items()}
    spans = versions.join(span for terms in listed if terms.versioned for span in reach[terms])
    all_versioned = all(terms.versioned for terms in listed)
    gaps = versions.without([(spans[0][0], spans[-1][1])], spans) if spans and all_versioned else []

    if chosen:
        spans = [span for span in spans if versions.contains([span], chosen)]
        listed = {t: fact for t, fact in listed.items() if versions.contains(reach[t], chosen)}
    covering = {terms: fact for terms, fact in listed.items() if reach[terms]}
    cell = Cell()
    if covering:
        coverage.mark(cell, list(covering.values()))
        cell.versions.extend(map(versions.to_range, spans))
        if starts and all_versioned and not chosen:
            cell.behind = not versions.contains(spans, scope.newest)
        cell.registered = not cell.behind
        if starts and cell.registered and not chosen:
            # The percentages are of the newest opset, so what counts is whose kernel covers that.
            newest = [f for t, f in covering.items() if versions.contains(reach[t], scope.newest)]
            coverage.mark_borrowed(cell, newest or list(covering.values()))
    return Cover(scope, cell.SerializeToString(), reach, frozenset(covering), gaps)
