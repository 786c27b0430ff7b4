"""What the tests of one cell say, case by case, and the sums that the cell keeps of that."""

import collections
import dataclasses
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from opcov.merge.records import Variant
from opcov.model import cases
from opcov.model.reasons import Reasons
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Origin, Result
from opcov.proto.report_pb2 import Cell, Counts

PASSES = Result.PASSED, Result.FLAKY

# With more types than this, naming them explains nothing.
_MOST_TYPES = 4
# How many claims of one table a cell keeps by name.
_EXAMPLES = 2
_UNKNOWN = Variant()

_Kinds = collections.Counter[tuple[Result.Outcome, Variant]]


class Case(NamedTuple):
    """A case that did not pass at its first try. See `CaseRun`."""

    name: str
    group: str
    outcome: "Result.Outcome"
    variant: Variant
    reason: str = ""
    listed_reason: str = ""
    line: int = 0


@dataclasses.dataclass(slots=True)
class TestCounts:
    """What one test says of one cell. See `TestRun` and `Cell`.

    Attributes:
        target: The label of a Bazel target, which can pass or fail as a whole or case by case.
        kinds: How many cases there are of each outcome and variant.
    """

    label: str
    origin: Origin
    observed: bool
    reason: str = ""
    target: str = ""
    claims: bool = False
    unreported: bool = False
    unavailable: int = 0
    kinds: dict[tuple[Result.Outcome, Variant], int] = dataclasses.field(default_factory=dict)
    cases: list[Case] = dataclasses.field(default_factory=list)
    passed_ids: list[int] = dataclasses.field(default_factory=list)
    unpassed_ids: list[int] = dataclasses.field(default_factory=list)

    def add(
        self, outcome: Result.Outcome, variant: Variant, ids: Iterable[int], count: int = 1
    ) -> None:
        """Counts some cases."""
        self.kinds[outcome, variant] = self.kinds.get((outcome, variant), 0) + count
        if outcome == Result.FLAKY:
            ids = (each | cases.FLAKY_BIT for each in ids)
        (self.passed_ids if outcome in PASSES else self.unpassed_ids).extend(ids)

    def has_result(self) -> bool:
        """Tells whether any case passed or failed."""
        return any(outcome != Result.NO_RESULT for outcome, _ in self.kinds)


def fill(cell: Cell, tests: Sequence[TestCounts], reasons: Reasons) -> None:
    """Fills in what a cell says of tests."""
    kinds: _Kinds = collections.Counter()
    passed_ids, unpassed_ids = [], []
    for test in tests:
        run = _add_run(cell, test, reasons)
        cell.passed += run.passed
        cell.failed += run.failed
        cell.flaky += run.flaky
        cell.skipped += run.skipped
        if test.unavailable or test.unreported:
            cell.unavailable += test.unavailable
            cell.unreported += test.unreported * (run.passed + run.failed)
        agrees = cell.evidence in (report_pb2.NO_TESTS, run.evidence)
        cell.evidence = run.evidence if agrees else report_pb2.MIXED
        kinds.update(test.kinds)
        passed, unpassed = _target_ids(test, run)
        passed_ids += test.passed_ids + passed
        unpassed_ids += test.unpassed_ids + unpassed
    if cell.passed or cell.unavailable:
        cell.passed_ids, cell.unpassed_ids = map(cases.pack_ids, (passed_ids, unpassed_ids))
    if any(variant != _UNKNOWN for _, variant in kinds):
        _add_variants(cell, kinds)


def in_part(target: str) -> int:
    """Returns the id that stands for whichever of a target's cases pass."""
    return cases.case_id(f"{target} in part")


def _add_run(cell: Cell, test: TestCounts, reasons: Reasons) -> report_pb2.TestRun:
    counts = [0] * len(Result.Outcome.values())
    for (outcome, _), count in test.kinds.items():
        counts[outcome] += count
    run = cell.tests.add(
        label=test.label,
        origin=test.origin,
        evidence=report_pb2.OBSERVED if test.observed else report_pb2.EXPECTED,
        reason=test.reason,
        passed=counts[Result.PASSED] + counts[Result.FLAKY],
        failed=counts[Result.FAILED],
        flaky=counts[Result.FLAKY],
        skipped=counts[Result.NO_RESULT],
        claims=test.claims,
    )
    for case in test.cases[: _EXAMPLES if test.claims else None]:
        reason, listed = reasons(case.reason or case.listed_reason), reasons(case.listed_reason)
        if case.name and case.outcome == Result.FAILED and not test.claims:
            run.failed_cases.append(case.name)
        if case.name or reason or case.variant != _UNKNOWN:
            run.cases.add(
                name=case.name,
                group=case.group,
                outcome=case.outcome,
                reason=reason,
                listed_reason=listed if listed not in (0, reason) else None,
                opset=case.variant.opset or None,
                types=case.variant.types,
                line=case.line,
            )
    return run


def _target_ids(test: TestCounts, run: report_pb2.TestRun) -> tuple[list[int], list[int]]:
    """Returns more ids of passes and of others, to compare a target's verdict with its cases.

    One report can know a target's cases, and the other only how it ended. A target that has none
    is counted under its label.
    """
    if not test.target:
        return [], []
    whole, some = cases.case_id(test.target), in_part(test.target)
    if whole in test.passed_ids or whole | cases.FLAKY_BIT in test.passed_ids:
        return [], []
    if whole in test.unpassed_ids:
        return [], [some]
    fails = bool(run.failed or (test.unpassed_ids and not run.passed))
    return [some] * bool(run.passed), [whole] * fails


def _add_variants(cell: Cell, kinds: _Kinds) -> None:
    for (outcome, variant), count in kinds.items():
        if outcome != Result.NO_RESULT:
            slices = [cell.by_type[name] for name in variant.types]
            for counts in (*slices, *([cell.by_opset[variant.opset]] if variant.opset else ())):
                _count(counts, outcome, count)
    passing = {variant for outcome, variant in kinds if outcome in PASSES}
    failing = {variant for outcome, variant in kinds if outcome == Result.FAILED}
    if not (passing and failing):
        return
    if all(variant.types for variant in passing):
        cell.fails_for.extend(_failing_types(passing, failing))
    good, bad = ({variant.opset for variant in side} for side in (passing, failing))
    if 0 not in good | bad:
        if min(bad) > max(good):
            cell.fails_at.start = min(bad)
        elif max(bad) < min(good):
            cell.fails_at.end = max(bad)


def _count(counts: Counts, outcome: Result.Outcome, count: int) -> None:
    counts.passed += count * (outcome in PASSES)
    if outcome == Result.FLAKY:
        counts.flaky += count
    counts.failed += count * (outcome == Result.FAILED)


def _failing_types(passing: set[Variant], failing: set[Variant]) -> list[str]:
    """Returns types that no passing case has, and one of which every failing case has."""
    fine = {name for variant in passing for name in variant.types}
    suspects = {frozenset(variant.types) - fine for variant in failing}
    # A type that fails only beside another that always fails is not to blame.
    least = {name for own in suspects if len(own) == 1 for name in own}
    blamed = least.union(*(own for own in suspects if least.isdisjoint(own)))
    return sorted(blamed) if all(suspects) and len(blamed) <= _MOST_TYPES else []
