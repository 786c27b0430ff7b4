"""Says which cases each listed name means: those of a suite, of the records, or of the results."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence

from opcov.merge.accounts import fates
from opcov.merge.accounts.ledger import Tally
from opcov.merge.cases.case import PASSED, AccountEntry, Case, Subject, stronger
from opcov.merge.cases.devices import Devices
from opcov.merge.cases.name_index import NameIndex
from opcov.merge.cases.reading import CaseReader
from opcov.merge.ops.record_names import RecordNames
from opcov.model.errors import did_you_mean
from opcov.model.names import NearNames, backends_in
from opcov.proto.facts_pb2 import Origin, Rest
from opcov.proto.report_pb2 import Finding


@dataclasses.dataclass
class _BackendLists:
    """What the lists of one backend hold.

    Attributes:
        listed: The names and regexes that are expected to pass, to fail or not to run.
        suite: The tests that exist.
        rests: The lists that say that the rest of the suite passes.
    """

    name: str
    listed: list[Case] = dataclasses.field(default_factory=list)
    suite: list[Case] = dataclasses.field(default_factory=list)
    rests: list[Rest] = dataclasses.field(default_factory=list)


class NameLists:
    """The lists of tests by name.

    Attributes:
        of_results: The backends that the results were given. A list that names none is for those.
        findings: One for each name that matches no test.
    """

    def __init__(self, cases: Iterable[Case], rests: Iterable[Rest], records: RecordNames) -> None:
        """The cases are the listed names, and all that are collected."""
        self._records = records
        self._backends: dict[str, _BackendLists] = {}
        self.of_results: list[str] = []
        self.findings: list[Finding] = []
        for rest in rests:
            for name in backends_in(rest.backend) or [""]:
                self._of(name).rests.append(rest)
        with_rests = [each.name for each in self._backends.values()]
        for case in cases:
            if not case.collected:
                self._of(case.backend).listed.append(case)
            elif case.backend or not case.name:
                self._of(case.backend).suite.append(case)
            else:
                for name in with_rests or [""]:
                    self._of(name).suite.append(dataclasses.replace(case, backend=name))
        for each in self._backends.values():
            if not each.suite and any(r.suite == Rest.COLLECTED_OR_RECORDS for r in each.rests):
                each.suite = list(self._record_cases(each.name))

    def cases(self) -> Iterator[Case]:
        """Yields the names and the suites' tests, but for those that take the results' backends."""
        for each in self._backends.values():
            if each.name or not self.of_results:
                yield from (case for case in (*each.listed, *each.suite) if not case.is_regex)

    def lend_backend(self, reported: Sequence[Case]) -> None:
        """Results that name no backend are of the one whose lists name their cases."""
        lenders = [each for each in self._backends.values() if each.name]
        if lenders and (lacking := [case for case in reported if not case.backend]):
            index = NameIndex(lacking, self._records)
            naming = [each for each in lenders if any(map(index.find, each.listed + each.suite))]
            if len(naming) == 1:
                for case in lacking:
                    case.backend = naming[0].name

    def resolve(self, reported: Sequence[Case], devices: Devices, reader: CaseReader) -> list[Case]:
        """Tells each reported case what is expected of it, and returns the other expected cases."""
        has_names = any(
            case.name for each in self._backends.values() for case in each.listed + each.suite
        )
        results = NameIndex(reported if has_names else (), self._records)
        reporting = {case.backend.casefold(): case.backend for case in reported if not case.idle}
        expected = []
        for folded, own in sorted(self._backends.items()):
            has_results = folded in reporting if folded else bool(reporting)
            for rest in own.rests:
                if rest.suite and not (own.suite or has_results):
                    reader.rest(rest).settle(fates.Fate(fates.NO_SUITE))
            in_suite, others = self._apply_to_suite(own, devices)
            unreported = [case for case in in_suite if not _tell(case, results)]
            unknown = [case for case in others if not _tell(case, results)]
            unreported += self._without_stale(unknown, own, has_results)
            for case in unreported:
                if case.backend:
                    expected.append(case)
                    continue
                for name in self.of_results or sorted(reporting.values()) or [""]:
                    expected.append(dataclasses.replace(case, backend=name))
                    devices.place(expected[-1])
        return expected

    def _of(self, backend: str) -> _BackendLists:
        return self._backends.setdefault(backend.casefold(), _BackendLists(backend))

    def _apply_to_suite(
        self, own: _BackendLists, devices: Devices
    ) -> tuple[list[Case], list[Case]]:
        """Returns the suite's cases, as the lists expect them, and the names that it lacks."""
        known = own.suite
        if not known and any(case.is_regex for case in own.listed):
            known = list(self._record_cases(own.name))
        index = NameIndex(known, self._records, self._records.devices.within(own.name))
        expectations: dict[Case, Case] = {}
        others = []
        for listed in own.listed:
            if not listed.is_regex:
                devices.place(listed)
            found = index.find(listed) if own.suite or listed.is_regex else []
            if own.suite and not found and listed.backend.casefold() == own.name.casefold():
                found = index.of_record(self._record_of(listed))
            for case in found:
                expectations[case] = stronger(expectations.get(case), listed)
                case.entry.stand_for(listed.entry)
            if not found:
                others.append(listed)
        for case, listed in expectations.items():
            case.entry, case.outcome, case.reason = listed.entry, listed.outcome, listed.reason
            case.collected = False
        named = [case for case in known if case.name and (own.suite or case in expectations)]
        for case in named:
            devices.place(case)
        return named, others

    def _without_stale(
        self, listed: list[Case], own: _BackendLists, has_results: bool
    ) -> list[Case]:
        """A name that is in no suite and no results still counts, if it has a record or an op."""
        if not listed:
            return []
        near, kept = NearNames([case.name for case in own.suite] or self._records.files), []
        for case in listed:
            record = self._record_of(case)
            lacks_subject = self._records.files and not (record or case.subject.op)
            is_of_suite = own.suite and case.backend.casefold() == own.name.casefold()
            is_stale = is_of_suite or case.is_regex or lacks_subject
            if is_stale or (has_results and not record):
                offer = "" if case.is_regex else did_you_mean(near.nearest(case.name), case.name)
                self.findings.append(
                    Finding(
                        kind="stale-test",
                        backend=own.name,
                        problem=f"{case.label} is listed, but matches no test",
                        remedy=f"{offer}Correct it, or remove it.",
                        origins=[case.entry.origin()],
                    )
                )
            if is_stale:
                case.entry.settle(fates.Fate(fates.STALE))
            else:
                kept.append(case)
        return kept

    def _record_of(self, case: Case) -> str:
        return "" if case.is_regex else self._records.find(case.name, case.subject.record)

    def _record_cases(self, backend: str) -> Iterator[Case]:
        """Yields a case for each record. Those are in the accounts already, as records."""
        for name, files in self._records.files.items():
            for file in files:
                entry = AccountEntry(Tally(), name, Origin(file=file).SerializeToString())
                label, own = (name, "") if len(files) == 1 else (file, file)
                yield Case(
                    entry, label, Subject(), backend, PASSED, name=name, file=own, collected=True
                )


def _tell(expected: Case, results: NameIndex) -> bool:
    """Notes an expectation in each reported case that its name means, and tells if there is one."""
    backend = expected.backend.casefold()
    found = [
        case
        for case in results.find(expected)
        if not (backend and case.backend) or case.backend.casefold() == backend
    ]
    for case in found:
        if case.backend:
            case.listed = stronger(case.listed, expected)
        expected.entry.stand_for(case.entry)
    return bool(found)
