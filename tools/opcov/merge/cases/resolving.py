"""Joins each case to its record and its ops, and says which cases a Bazel target counts as."""

import dataclasses
from collections.abc import Sequence

from opcov.merge.cases import findings
from opcov.merge.cases.case import FAILED, NO_RESULT, PASSED, Case, Subject
from opcov.merge.cases.gathering import GatheredTests
from opcov.merge.ops.names import OpNames
from opcov.merge.ops.records import Records, ResolvedRecord
from opcov.model.ops import OpKey
from opcov.proto.report_pb2 import Finding


class Resolver:
    """Fills in `Case.record` and `Case.ops`.

    Attributes:
        findings: The targets that did not do as their suites say.
    """

    def __init__(self, names: OpNames, records: Records) -> None:
        self._catalog, self._names, self._records = names.catalog, names, records
        self.findings: list[Finding] = []

    def cases(self, tests: GatheredTests) -> list[Case]:
        """Returns all that count."""
        found = []
        for case in tests.cases:
            if case.target:
                found += self._of_target(case)
            else:
                self._resolve(case, ())
                found.append(case)
        for run in tests.runs:
            found += self._of_target(run.whole, run.cases, by_case=run.by_case)
            self.findings += findings.of_target(run.whole, run.everywhere or run.whole.outcome)
        return found

    def _join(self, case: Case) -> Sequence[OpKey]:
        if not (op := case.subject.op):
            return ()
        entry = case.entry
        return self._names.join(op, entry.origin, loosely=entry.account.loose, any_case=True)

    def _resolve(self, case: Case, preferred: Sequence[ResolvedRecord]) -> None:
        """A declared op that a case states outweighs a record that only shares its name."""
        case.ops, record = self._join(case), None
        if case.file:
            record = self._records.by_file[case.file]
        elif name := self._records.names.find(case.name, case.subject.record, case.backend):
            files = (each.file for each in preferred)
            file = self._records.names.only_file(name, case.entry.origin, files)
            record = self._records.by_file[file]
        if record and not (
            any(op in self._catalog.declared for op in case.ops)
            and not any(map(record.is_about, case.ops))
        ):
            case.record, case.ops = record, record.tested(case.ops)

    def _of_target(
        self, whole: Case, parts: Sequence[Case] = (), by_case: bool = False
    ) -> list[Case]:
        """Returns what a target counts as: the cases of its XML, its records or else itself."""
        whole.ops = ops = self._join(whole)
        target = whole.target
        assert target
        records = self._records.of(
            target.label, target.data, target.selected_data, whole.entry.origin
        )
        if not (whole.observed or records):
            return [whole]
        # A test of one op may have more data than it runs, such as a folder that all tests share.
        records = [each for each in records if not ops or any(map(each.is_about, ops))]
        cases = self._reported(whole, parts, by_case, records)

        # Results that name some records did not run the others.
        named = {case.record.file for case in cases if case.record}
        were_named = by_case and any(case.record or case.subject.op for case in parts)
        outcome = NO_RESULT if were_named else whole.outcome
        cases += [
            dataclasses.replace(whole, outcome=outcome, record=record, ops=record.tested(ops))
            for record in records
            if record.file not in named
        ]
        tested = {op for case in cases for op in case.ops}
        if (untested := [op for op in ops if op not in tested]) or not cases:
            cases.append(dataclasses.replace(whole, ops=untested))
        for case in cases:
            self._note_listed(case, whole.listed if whole.observed else whole)
            whole.entry.stand_for(case.entry)
        return cases

    def _reported(
        self, whole: Case, parts: Sequence[Case], by_case: bool, records: Sequence[ResolvedRecord]
    ) -> list[Case]:
        """Returns the cases of the XML that count."""
        for case in parts:
            self._resolve(case, records)
        # Where the records take the target's outcome, the XML adds only a failure that this hides.
        all_count = by_case and (not records or any(case.record or case.ops for case in parts))
        counted = []
        for case in parts:
            is_hidden = by_case and case.outcome == FAILED and whole.outcome != FAILED
            if not (case.record or case.ops or all_count or is_hidden):
                case.entry.stand_for(whole.entry)
                continue
            own = dataclasses.replace(case, whole=whole, subject=_within(case, whole))
            if not by_case and case.outcome != whole.outcome:
                own.outcome, own.reason, own.unavailable = whole.outcome, "", False
            own.unavailable |= whole.unavailable
            own.line, own.reason = 0, own.reason or whole.reason
            if case.record:
                own.ops = case.record.tested(whole.ops or case.ops)
            elif not case.ops:
                own.ops = whole.ops
            counted.append(own)
        return counted

    def _note_listed(self, case: Case, listed: Case | None) -> None:
        """Notes what a suite, or its manifest, says of a case of a target that is not to pass."""
        if not listed or listed.outcome == PASSED or (case.name and case.listed):
            return
        if case.record and (row := self._records.row_of(listed.label, case.record)):
            entry = dataclasses.replace(listed.entry, where=row.origin.SerializeToString())
            reason = row.reason or listed.reason
            listed = dataclasses.replace(listed, entry=entry, record=case.record, reason=reason)
        case.listed = listed
        if not case.observed:
            case.reason = listed.reason


def _within(case: Case, whole: Case) -> Subject:
    """A case has its target's opset, types and axes, unless it states its own."""
    own, outer = case.subject, whole.subject
    return own._replace(
        opset=own.opset or outer.opset,
        types=own.types or outer.types,
        axes=tuple(sorted(dict(outer.axes + own.axes).items())),
    )
