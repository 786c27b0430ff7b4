"""Decides what a cell says of its cases: their counts, their ids, and those that did not pass."""

import dataclasses
from collections.abc import Collection, Sequence

from opcov.merge.cases import findings
from opcov.merge.cases.case import FAILED, FLAKY, NO_RESULT, PASSED, Case
from opcov.merge.cases.combinations import Combinations, CountedProbe, Place
from opcov.merge.cases.ids import ids_of, ids_of_target
from opcov.merge.cases.labels import labeller
from opcov.merge.cases.variants import (
    UNKNOWN,
    CaseVariant,
    Variants,
    add_count,
    add_variants,
    slices_of,
)
from opcov.model.cases import FLAKY_BIT, pack_ids
from opcov.model.data_types import OpDataTypes
from opcov.model.ops import OpKey
from opcov.model.reasons import Reasons
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Result
from opcov.proto.report_pb2 import (
    EXPECTED,
    OBSERVED,
    Cell,
    CombinationGroup,
    Counts,
    Finding,
    TestRun,
)

# How many failing claims or probes of one table a cell keeps by name.
_EXAMPLES = 2


class CaseCells:
    """Fills in cells.

    Attributes:
        reasons: Those of the cells so far.
        findings: Likewise, what their probes found.
    """

    def __init__(self, spelling: Spelling, reporting: Collection[str]) -> None:
        """`reporting` are the backends that have results."""
        self._variants, self._reporting = Variants(spelling), reporting
        self.reasons = Reasons()
        self._combinations = Combinations(spelling, self._variants, self.reasons)
        self.findings: list[Finding] = []
        self._spelling = spelling
        self._data: dict[OpKey, OpDataTypes] = {}

    def decide(self, cell: Cell, place: Place, cases: list[Case], vouching: Sequence[Case]) -> None:
        """The cases that vouch for an op count only if none of its own passed or failed."""
        op, probes = place.op, self._combinations.add(cell, place, cases)
        if op not in self._data and any(each.type_constraints for each in place.row.schemas):
            self._data[op] = OpDataTypes(place.row.schemas, self._spelling)
        data = self._data.get(op)
        if probes:
            cases = [case for case in cases if case.probed is None]
        if vouching and not (any(c.outcome for c in cases) or any(p.outcome for p in probes)):
            cases, cell.indirect = [*cases, *vouching], True
        cases.sort(key=(label_of := labeller(cases)))
        passed_ids: list[int] = []
        unpassed_ids: list[int] = []
        unreported_ids: list[int] = []
        variants: dict[tuple[CaseVariant, Result.Outcome], int] = {}
        # The cases of each target that did not simply pass as a whole.
        targets: dict[str, list[Case]] = {}
        label, evidence = None, 0
        for case, number in zip(cases, ids_of(cases), strict=True):
            if (own_label := label_of(case)) != label:
                label, run = own_label, _add_run(cell, case, own_label)
            outcome, count = case.outcome, case.entry.count
            variant = self._variants.of(case, op, data)
            for counts in (run, cell):
                if outcome == NO_RESULT:
                    counts.skipped += count
                else:
                    add_count(counts, outcome, count)
            if variant is not UNKNOWN:
                variants[variant, outcome] = variants.get((variant, outcome), 0) + count
            evidence |= OBSERVED if case.observed else EXPECTED  # MIXED is both.
            numbers = case.claimed_ids or [number]
            if outcome == PASSED:
                passed_ids += numbers
            else:
                self._name_case(run, case, variant, number)
                if outcome == FLAKY:
                    passed_ids += [each | FLAKY_BIT for each in numbers]
                elif case.unavailable:
                    cell.unavailable += count
                else:
                    unpassed_ids += numbers
            if case.target and (outcome != PASSED or case.name or case.record):
                targets.setdefault(case.label, []).append(case)
            if not case.observed and outcome != NO_RESULT and case.backend in self._reporting:
                cell.unreported += count
                if outcome == PASSED:
                    unreported_ids.append(number)
        for own in targets.values():
            for number, is_of_pass in ids_of_target(own):
                (passed_ids if is_of_pass else unpassed_ids).append(number)
        cell.evidence = evidence  # type: ignore[assignment]
        if passed_ids or cell.unavailable:
            cell.passed_ids = pack_ids(passed_ids)
            if unpassed_ids:
                cell.unpassed_ids = pack_ids(unpassed_ids)
            if unreported_ids or cell.unreported:
                cell.unreported_ids = pack_ids(unreported_ids)
        if probes:
            self._count_probes(cell, op, probes, variants)
            self.findings += findings.of_probes(op, cell.backend, probes)
        if variants:
            add_variants(cell, variants)

    def _count_probes(
        self,
        cell: Cell,
        op: OpKey,
        probes: Sequence[CountedProbe],
        variants: dict[tuple[CaseVariant, "Result.Outcome"], int],
    ) -> None:
        """Each table of probes is one test."""
        cell.probes.others = cell.evidence
        cell.evidence |= OBSERVED  # type: ignore[assignment]
        runs: dict[bytes, TestRun] = {}
        for case, _, _, outcome in probes:
            if (run := runs.get(case.entry.where)) is None:
                run = runs[case.entry.where] = _add_run(cell, case, case.entry.origin().file)
                run.probes = True
            variant = self._variants.of(case, op, self._data.get(op))
            if outcome != NO_RESULT:
                for counts in (run, cell, cell.probes):
                    add_count(counts, outcome, 1)
                variants[variant, outcome] = variants.get((variant, outcome), 0) + 1
                if outcome == FAILED:
                    self._name_case(run, dataclasses.replace(case, outcome=FAILED), variant, 0)
            elif case.probed != CombinationGroup.NOT_RUN:
                parts: list[Cell | Counts] = [cell, *slices_of(cell, variant)]
                for part in parts:
                    if case.probed == CombinationGroup.REFUSED:
                        part.lacked += 1
                    else:
                        part.unjudged += 1

    def _name_case(self, run: TestRun, case: Case, variant: CaseVariant, number: int) -> None:
        """Lists a case that did not pass at its first try."""
        is_example = case.claimed_ids is not None or case.probed is not None
        if is_example and len(run.cases) >= _EXAMPLES:
            return
        name = case.record.name if case.record else case.name
        listed_reason = case.listed.reason if case.listed else ""
        reason, listed = self.reasons(case.reason or listed_reason), self.reasons(listed_reason)
        if name and case.outcome == FAILED and not is_example:
            run.failed_cases.append(name)
        if name or reason or variant is not UNKNOWN or case.line:
            named = run.cases.add(
                name=name,
                group=case.group,
                outcome=case.outcome,
                reason=reason,
                listed_reason=None if listed in (0, reason) else listed,
                opset=variant.opset or None,
                types=variant.types,
                axes=dict(variant.axes),
                line=case.line,
                id=None if is_example else number,
            )
            if case.listed and (case.listed.name or case.listed.record):
                named.listed_at.MergeFromString(case.listed.entry.where)


def _add_run(cell: Cell, first: Case, label: str) -> TestRun:
    """Adds a test to a cell, given the first of its cases there."""
    whole = first.whole or first
    run = cell.tests.add(label=label, evidence=OBSERVED if first.observed else EXPECTED)
    run.origin.MergeFromString(whole.entry.where)
    if whole.observed and whole.target:
        run.reason = whole.reason
    elif first.claimed_ids is not None:
        run.claims = True
    return run
