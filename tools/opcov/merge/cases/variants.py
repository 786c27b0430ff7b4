"""The opset, the element types and the axes of a case, and a cell's counts by those."""

import functools
from collections.abc import Collection, Mapping
from typing import NamedTuple

from opcov.merge.cases.case import FAILED, FLAKY, NO_RESULT, PASSED, PASSES, Case
from opcov.model import cases
from opcov.model.axes import ATTRIBUTES, Axes, spell
from opcov.model.data_types import DataTypes, OpDataTypes, elements
from opcov.model.ops import OpKey
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Result
from opcov.proto.report_pb2 import Cell, Counts, ProbeCounts, TestRun

# With more causes than this, naming them explains nothing.
_MOST_CAUSES = 4


class CaseVariant(NamedTuple):
    """How a case uses an op. Any part may be unknown. `data` is among `types`."""

    opset: int = 0
    types: tuple[str, ...] = ()
    axes: Axes = ()
    data: tuple[str, ...] = ()


UNKNOWN = CaseVariant()


class Variants:
    """Gives each type one name, which for a tensor or a sequence is that of its elements."""

    def __init__(self, spelling: Spelling) -> None:
        self._spelling = spelling
        self._element = functools.lru_cache(maxsize=2**12)(spelling.element)
        self._named = functools.lru_cache(maxsize=2**14)(self._name_types)

    def of(self, case: Case, op: OpKey, data: OpDataTypes | None) -> CaseVariant:
        """Returns what a case's record says, or else its keys, or else its parameters."""
        opset, types, own_axes = self.as_written(case, op)
        if own_axes and case.probed is not None:
            # Each op has attributes of its own, so a count by their values would say nothing.
            own_axes = tuple(each for each in own_axes if each[0] != ATTRIBUTES)
        if not (opset or types or own_axes):
            return UNKNOWN
        return self._named(opset, types, own_axes, data and data.at(opset))

    def as_written(self, case: Case, op: OpKey) -> tuple[int, tuple[str, ...], Axes]:
        """Returns the same, with the types as the input spells them."""
        _, _, opset, types, own_axes = case.subject
        if case.record and (use := case.record.ops.get(op)):
            opset, types = use.opset or opset, use.types or types
        if not types and case.name.endswith("]"):
            words = cases.parameter_words(cases.split_parameters(case.name)[1])
            types = tuple(filter(self._element, words))
        return opset, types, own_axes

    def _name_types(
        self, opset: int, written: tuple[str, ...], own_axes: Axes, data: DataTypes | None
    ) -> CaseVariant:
        names = elements((each for _, each in cases.constrained(written)), self._spelling)
        own = data.of_case(written) if data else names
        return CaseVariant(opset, tuple(sorted(names)), own_axes, tuple(sorted(own)))


def add_variants(cell: Cell, counted: Mapping[tuple[CaseVariant, "Result.Outcome"], int]) -> None:
    """Fills in a cell's counts by type, opset and axes, and what its failures have in common.

    The cell has its totals already. The cases that are not `counted` are of no known variant.
    """
    counted = dict(counted)
    totals = {PASSED: cell.passed - cell.flaky, FLAKY: cell.flaky, FAILED: cell.failed}
    for (_, outcome), count in counted.items():
        totals[outcome] = totals.get(outcome, count) - count
    counted |= {(UNKNOWN, outcome): left for outcome, left in totals.items() if left > 0}
    has_axes = any(variant.axes for variant, _ in counted)
    by_axes: dict[tuple[Axes, tuple[str, ...]], Counts] = {}
    passing, failing = set[CaseVariant](), set[CaseVariant]()
    for (variant, outcome), count in sorted(counted.items()):
        if outcome == NO_RESULT:
            continue
        slices = slices_of(cell, variant)
        if has_axes:
            if (key := (variant.axes, variant.data)) not in by_axes:
                by_axes[key] = cell.by_axes.add(axes=dict(variant.axes), types=variant.data).counts
            slices.append(by_axes[key])
        for counts in slices:
            add_count(counts, outcome, count)
        (passing if outcome in PASSES else failing).add(variant)
    # One failure has everything about it in common with itself.
    if passing and failing and cell.failed > 1:
        _add_causes(cell, passing, failing)
    if len(cell.by_opset) == 1:
        for counts in cell.by_type.values():
            counts.ClearField("by_opset")


def slices_of(cell: Cell, variant: CaseVariant) -> list[Counts]:
    """Returns those of a cell's counts by type and by opset that a case is in."""
    slices = [cell.by_type[name] for name in variant.data]
    if not variant.opset:
        return slices
    wholes: list[Cell | Counts] = [cell, *slices]
    return slices + [each.by_opset[variant.opset] for each in wholes]


def add_count(
    counts: Cell | TestRun | Counts | ProbeCounts, outcome: "Result.Outcome", count: int
) -> None:
    """Counts some cases that ran."""
    if outcome == FAILED:
        counts.failed += count
    else:
        counts.passed += count
    if outcome == FLAKY and not isinstance(counts, ProbeCounts):
        counts.flaky += count


def _add_causes(cell: Cell, passing: set[CaseVariant], failing: set[CaseVariant]) -> None:
    cell.fails_for.extend(_blamed(*([each.types for each in side] for side in (passing, failing))))
    spelled = ([spell(each.axes) for each in side] for side in (passing, failing))
    cell.fails_with.extend(_blamed(*spelled))
    good, bad = ({variant.opset for variant in side} for side in (passing, failing))
    if 0 not in good | bad:
        if min(bad) > max(good):
            cell.fails_at.start = min(bad)
        elif max(bad) < min(good):
            cell.fails_at.end = max(bad)


def _blamed(
    passing: Collection[Collection[str]], failing: Collection[Collection[str]]
) -> list[str]:
    """Returns types or values that no passing case has, and one of which each failing one has."""
    if not all(passing):
        return []
    fine = {name for names in passing for name in names}
    suspects = {frozenset(names) - fine for names in failing}
    # What fails only beside something else that always fails is not to blame.
    least = {name for own in suspects if len(own) == 1 for name in own}
    blamed = least.union(*(own for own in suspects if least.isdisjoint(own)))
    return sorted(blamed) if all(suspects) and len(blamed) <= _MOST_CAUSES else []
