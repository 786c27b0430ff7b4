"""Joins each case to its record and its ops, and says which cases a Bazel target counts as."""

import dataclasses
from collections.abc import Sequence

from opcov.merge.accounts.ledger import Counts
from opcov.merge.cases import findings
from opcov.merge.cases.case import Case, Entry, Subject, Target
from opcov.merge.cases.endings import Ending, observe
from opcov.merge.cases.gathering import Tests
from opcov.merge.cases.targets import Run
from opcov.merge.ops.catalog import Catalog
from opcov.merge.ops.names import Names
from opcov.merge.ops.records import Record, Records
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Result
from opcov.proto.report_pb2 import Finding


class Resolver:
    """Fills in `Case.record` and `Case.ops`.

    Attributes:
        findings: The targets that did not do as their suites say.
    """

    def __init__(self, catalog: Catalog, names: Names, records: Records) -> None:
        self._catalog, self._names, self._records = catalog, names, records
        self.findings: list[Finding] = []

    def cases(self, tests: Tests) -> list[Case]:
        """Returns all that count."""
        found = []
        for case in tests.cases:
            if case.target:
                found += self._of_target(case, case.target, None)
            else:
                self._resolve(case, ())
                found.append(case)
        for run in tests.runs:
            ending = observe(run)
            found += self._of_target(whole := _as_a_whole(run, ending), run.target, ending)
            self.findings += findings.of_target(whole, ending.everywhere or ending.outcome)
        return found

    def _join(self, subject: Subject, entry: Entry) -> Sequence[OpKey]:
        if not subject.op:
            return ()
        loosely = entry.account.loose
        return self._names.join(subject.op, entry.origin, loosely=loosely, any_case=True)

    def _resolve(self, case: Case, preferred: Sequence[Record]) -> None:
        """A declared op that a case states outweighs a record that only shares its name."""
        case.ops, record = self._join(case.subject, case.entry), None
        if case.file:
            record = self._records.by_file[case.file]
        elif self._records.by_file:
            key, origin = case.subject.record, case.entry.origin
            record = self._records.named(case.name, key, case.backend, origin, preferred)
        if record and not (
            any(op in self._catalog.declared for op in case.ops)
            and not any(map(record.is_about, case.ops))
        ):
            case.record, case.ops = record, record.tested(case.ops)

    def _of_target(self, whole: Case, target: Target, ending: Ending | None) -> list[Case]:
        """Returns what a target counts as: the cases of its XML, its records or else itself."""
        whole.ops = ops = self._join(target.subject, whole.entry)
        records = self._records.of(
            target.label, target.data, target.selected_data, whole.entry.origin
        )
        if not (ending or records):
            return [whole]
        # A test of one op may have more data than it runs, such as a folder that all tests share.
        records = [each for each in records if not ops or any(map(each.is_about, ops))]
        cases = self._reported(whole, ending, records) if ending else []

        # Results that name some records did not run the others.
        named = {case.record.file for case in cases if case.record}
        were_named = (
            any(case.record or case.subject.op for case in ending.cases) if ending else False
        )
        outcome = Result.NO_RESULT if were_named and ending and ending.by_case else whole.outcome
        cases += [
            dataclasses.replace(whole, outcome=outcome, record=record, ops=record.tested(ops))
            for record in records
            if record.file not in named
        ]
        tested = {op for case in cases for op in case.ops}
        if (untested := [op for op in ops if op not in tested]) or not cases:
            cases.append(dataclasses.replace(whole, ops=untested))
        for case in cases:
            self._note_listed_reason(case, whole.listed if ending else whole)
            whole.entry.stand_for(case.entry)
        return cases

    def _reported(self, whole: Case, ending: Ending, records: Sequence[Record]) -> list[Case]:
        """Returns the cases of the XML that count."""
        own_subjects = []
        for case in ending.cases:
            self._resolve(case, records)
            own_subjects.append(bool(case.record or case.ops))
        # Where the records take the target's outcome, the XML adds only a failure that this hides.
        all_count = ending.by_case and (any(own_subjects) or not records)
        counted = []
        for case, has_subject in zip(ending.cases, own_subjects, strict=True):
            is_hidden = ending.by_case and case.outcome == Result.FAILED != ending.outcome
            if not (has_subject or all_count or is_hidden):
                case.entry.stand_for(whole.entry)
                continue
            own = dataclasses.replace(case, whole=whole, subject=_within(case, whole))
            if not ending.by_case and case.outcome != ending.outcome:
                own.outcome, own.reason, own.unavailable = ending.outcome, "", False
            own.unavailable |= ending.unavailable
            own.line, own.reason = 0, own.reason or ending.reason
            if case.record:
                own.ops = case.record.tested(whole.ops or case.ops)
            elif not has_subject:
                own.ops = whole.ops
            counted.append(own)
        return counted

    def _note_listed_reason(self, case: Case, listed: Case | None) -> None:
        """Gives a case of a target that is not expected to pass the reason of its suite."""
        if not listed or listed.outcome == Result.PASSED or (case.name and case.listed):
            return
        by_manifest = case.record and self._records.listed_reason(listed.label, case.record)
        if case.observed:
            case.listed = dataclasses.replace(listed, reason=by_manifest or listed.reason)
        else:
            case.reason = by_manifest or listed.reason


def _as_a_whole(run: Run, ending: Ending) -> Case:
    """Returns a target as one case."""
    target = run.target
    told = [each.entry for each in run.results if each.entry] or [c.entry for c in run.cases]
    entry = Entry(Counts(), target.label, run.listed.entry.where if run.listed else b"")
    entry.account.loose = any(each.account.loose for each in told)
    if run.listed:
        entry.account.loose |= run.listed.entry.account.loose
        run.listed.entry.stand_for(entry)
    for result in run.results:
        if result.entry:
            result.entry.stand_for(entry)
    return Case(
        entry,
        target.label,
        target.subject,
        run.backend,
        ending.outcome,
        observed=True,
        target=target,
        reason=ending.reason,
        unavailable=ending.unavailable,
        listed=run.listed,
    )


def _within(case: Case, whole: Case) -> Subject:
    """A case has its target's opset, types and axes, unless it states its own."""
    own, outer = case.subject, whole.subject
    return own._replace(
        opset=own.opset or outer.opset,
        types=own.types or outer.types,
        axes=tuple(sorted(dict(outer.axes + own.axes).items())),
    )
