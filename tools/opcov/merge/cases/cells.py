"""Decides what a cell says of its cases: their counts, their ids, and those that did not pass."""

import collections
import itertools
import operator
from collections.abc import Collection, Sequence

from opcov.merge.cases.case import PASSES, Case
from opcov.merge.cases.variants import UNKNOWN, Variant, Variants, add_variants
from opcov.model.axes import spell
from opcov.model.cases import FLAKY_BIT, case_id, pack_ids, whole_name
from opcov.model.ops import OpKey
from opcov.model.reasons import Reasons
from opcov.model.types import Spelling
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Result
from opcov.proto.report_pb2 import Cell, TestRun

# How many failing claims of one table a cell keeps by name.
_EXAMPLES = 2

_LABEL = operator.attrgetter("label")


class CaseCells:
    """Fills in cells.

    Attributes:
        reasons: Those of the cells so far.
        unreported: For each backend that has results, the listed tests that those lack.
    """

    def __init__(self, spelling: Spelling, reporting: Collection[str]) -> None:
        """`reporting` are the backends that have results."""
        self._variants, self._reporting = Variants(spelling), reporting
        self.reasons = Reasons()
        self.unreported: dict[str, set[str]] = collections.defaultdict(set)

    def decide(self, cell: Cell, op: OpKey, own: list[Case], vouching: Sequence[Case]) -> None:
        """The cases that vouch for an op count only if none of its own passed or failed."""
        if vouching and not any(case.outcome for case in own):
            own, cell.indirect = [*own, *vouching], True
        own.sort(key=_LABEL)
        ids = _Ids(own)
        totals, evidence = [0, 0, 0, 0], set()
        variants: dict[tuple[Variant, Result.Outcome], int] = {}
        for label, group in itertools.groupby(own, _LABEL):
            cases = list(group)
            first, counts = cases[0], [0, 0, 0, 0]
            run = cell.tests.add(label=label)
            for case in cases:
                outcome, count, variant = (
                    case.outcome,
                    case.entry.count,
                    self._variants.of(case, op),
                )
                counts[outcome] += count
                totals[outcome] += count
                variants[variant, outcome] = variants.get((variant, outcome), 0) + count
                number = ids.add(case)
                if case.unavailable:
                    cell.unavailable += count
                if outcome != Result.PASSED:
                    self._name_case(run, case, variant, number)
            _set_counts(run, counts)
            run.evidence = report_pb2.OBSERVED if first.observed else report_pb2.EXPECTED
            evidence.add(run.evidence)
            if first.whole:
                run.origin.MergeFromString(first.whole.where)
                run.reason = first.whole.reason
                ids.add_target(cases)
            else:
                run.origin.MergeFromString(first.entry.where)
                run.claims = first.claimed_ids is not None
            if not first.observed and first.backend in self._reporting:
                cell.unreported += run.passed + run.failed
                ids.add_unreported(cases)
                if run.passed or run.failed:
                    self.unreported[first.backend].add(label)
        _set_counts(cell, totals)
        cell.evidence = evidence.pop() if len(evidence) == 1 else report_pb2.MIXED
        if cell.passed or cell.unavailable:
            ids.store(cell)
        if any(variant is not UNKNOWN for variant, _ in variants):
            add_variants(cell, variants)

    def _name_case(self, run: TestRun, case: Case, variant: Variant, number: int) -> None:
        """Lists a case that did not pass at its first try."""
        is_claim = case.claimed_ids is not None
        if is_claim and len(run.cases) >= _EXAMPLES:
            return
        name = case.record.name if case.record else case.name
        listed_reason = case.listed.reason if case.listed else ""
        reason, listed = self.reasons(case.reason or listed_reason), self.reasons(listed_reason)
        if name and case.outcome == Result.FAILED and not is_claim:
            run.failed_cases.append(name)
        if name or reason or variant is not UNKNOWN or case.line:
            run.cases.add(
                name=name,
                group=case.group,
                outcome=case.outcome,
                reason=reason,
                listed_reason=None if listed in (0, reason) else listed,
                opset=variant.opset or None,
                types=variant.types,
                axes=dict(variant.axes),
                line=case.line,
                id=None if is_claim else number,
            )


def _set_counts(message: Cell | TestRun, counts: Sequence[int]) -> None:
    skipped, passed, flaky, failed = counts
    message.passed, message.failed = passed + flaky, failed
    if flaky or skipped:
        message.flaky, message.skipped = flaky, skipped


class _Ids:
    """The hashes by which a comparison knows a cell's cases again. See `Cell.passed_ids`."""

    def __init__(self, cases: Sequence[Case]) -> None:
        self._passed: list[int] = []
        self._unpassed: list[int] = []
        self._unreported: list[int] = []
        names = list(map(_short_name, cases))
        self._numbers = dict(zip(cases, map(case_id, names), strict=True))
        if len(set(names)) < len(names):
            counts = collections.Counter(names)
            for case, name in zip(cases, names, strict=True):
                if counts[name] > 1:
                    self._numbers[case] = case_id(_long_name(case))

    def add(self, case: Case) -> int:
        """Counts a case, and returns its id."""
        number = self._numbers[case]
        numbers = case.claimed_ids or [number]
        if case.outcome == Result.FLAKY:
            self._passed += [each | FLAKY_BIT for each in numbers]
        elif case.outcome == Result.PASSED:
            self._passed += numbers
        elif not case.unavailable:
            self._unpassed += numbers
        return number

    def add_unreported(self, cases: Sequence[Case]) -> None:
        """Notes the passes that are only expected."""
        self._unreported += [self._numbers[case] for case in cases if case.outcome in PASSES]

    def add_target(self, cases: Sequence[Case]) -> None:
        """Adds what compares a Bazel target's verdict in one report with its cases in another.

        One more id stands for whichever of its cases pass.
        """
        label, first = cases[0].label, cases[0]
        if len(cases) == 1 and not (first.name or first.record):
            if first.outcome not in PASSES and not first.unavailable:
                self._unpassed.append(case_id(f"{label} in part"))
            return
        outcomes = {case.outcome for case in cases if not case.unavailable}
        passes = not outcomes.isdisjoint(PASSES)
        if passes:
            self._passed.append(case_id(f"{label} in part"))
        if Result.FAILED in outcomes or (outcomes and not passes):
            self._unpassed.append(case_id(label.removesuffix("_failing")))

    def store(self, cell: Cell) -> None:
        """Puts them in the cell."""
        cell.passed_ids = pack_ids(self._passed)
        if self._unpassed:
            cell.unpassed_ids = pack_ids(self._unpassed)
        if cell.unreported:
            cell.unreported_ids = pack_ids(self._unreported)


def _short_name(case: Case) -> str:
    """A case that runs a record is known by that, whichever runner or list names it."""
    _, _, opset, types, axes = case.subject
    if case.record:
        return " ".join([case.record.name, *spell(axes)])
    if case.whole and not case.name:
        return case.label.removesuffix("_failing")
    return whole_name(case.group, case.name, types, opset, axes)


def _long_name(case: Case) -> str:
    """Tells apart the cases of a cell that have one short name."""
    _, _, opset, types, axes = case.subject
    whole = whole_name(case.group, case.name, types, opset, axes)
    if not (case.record or case.whole or case.name):
        return whole
    return " ".join(
        [case.label if case.whole else "", whole, _short_name(case), *types, str(opset)]
    )
