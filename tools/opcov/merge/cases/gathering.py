"""Brings all tests, lists and results into the normal form, each case on its backend."""

import collections
from collections.abc import Iterable, Iterator, Sequence

from opcov.merge.accounts import fates
from opcov.merge.canonical import canonical
from opcov.merge.cases.case import Case, stronger
from opcov.merge.cases.devices import Devices
from opcov.merge.cases.endings import TargetRun, by_identity, worst_run
from opcov.merge.cases.filters import with_filtered
from opcov.merge.cases.lists import NameLists
from opcov.merge.cases.name_index import path_of
from opcov.merge.cases.reading import CaseReader
from opcov.merge.cases.repositories import rename_repositories
from opcov.merge.cases.targets import ReportedTarget, joined, no_backend
from opcov.merge.ops.record_names import RecordNames
from opcov.model.axes import settle_axes
from opcov.model.names import backends_in
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Facts, Rest, Result, Test


class GatheredTests:
    """All that the inputs say of tests, before any name is joined to an op.

    Attributes:
        cases: Each once, but for those of the runs.
        runs: Each Bazel target on each backend where it has results.
        labels: Those of all the targets.
        entries: What these were read from.
        findings: The listed names that match no test.
        unavailable_backends: Those of the devices that ran nothing because the host lacks them.
    """

    def __init__(self, facts: Facts, reader: CaseReader, records: RecordNames) -> None:
        self.entries, self._reader = reader.entries, reader
        self._expected: list[Case] = []
        self._collected: list[Case] = []
        self._alone: list[Case] = []
        self._targets: list[ReportedTarget] = []
        self.labels: set[str] = set()
        rests = canonical(facts.rests)
        names = self._read(facts.tests, facts.results, rests)
        lists = NameLists([*names, *self._collected], rests, records)
        lists.lend_backend(alone := self._alone)

        # The results alone say which device each of their backends stands for.
        reported = [*alone, *(case for target in self._targets for case in target.cases())]
        lists.of_results = sorted({case.backend for case in reported} - {""})
        devices = Devices(records)
        devices.learn(reported)
        for case in reported:
            devices.place(case)
        devices.learn(lists.cases())
        nameable = [case for case in reported if case.claimed_ids is None and case.probed is None]
        expected = lists.resolve(nameable, devices, reader)
        self.findings = lists.findings

        self.unavailable_backends = {c.backend for c in reported if c.idle and c.unavailable}
        for case in (*reported, *expected):
            if case.idle:
                case.entry.name = f"*_{case.device}"  # To name each would say nothing.
                case.entry.settle(fates.Fate(fates.IDLE_DEVICE))
        self.runs: list[TargetRun] = []
        for target in self._targets:
            runs, unreported = target.runs()
            self.runs += runs
            expected += unreported
        self.cases = [*_worst_runs(alone), *_strongest([*self._expected, *expected], records)]
        if not (self.runs or any(case.observed for case in self.cases)):
            self._refuse_results_with_no_backend(alone)
        self._expected, self._collected, self._alone, self._targets = [], [], [], []

    def backends(self) -> set[str]:
        """Returns the backends, as the inputs spell them."""
        return {case.backend for case in self.cases}.union(run.whole.backend for run in self.runs)

    def ops(self) -> set[OpKey]:
        """Returns the ops that tests name, as they spell them."""
        ops = {case.subject.op for case in self.cases}
        ops.update(run.whole.subject.op for run in self.runs)
        ops.update(case.subject.op for run in self.runs for case in run.cases)
        return {op for op in ops if op}

    def _read(
        self, tests: Sequence[Test], results: Sequence[Result], rests: Sequence[Rest]
    ) -> list[Case]:
        """Reads the targets and the results, and returns the names that lists have."""
        names, reader = [], self._reader
        listed: dict[str, list[Test]] = collections.defaultdict(list)
        for test in tests:
            if test.is_case:
                names.append(test)
            else:
                listed[test.id or test.label].append(test)
        rename_repositories(tests, results := canonical(results))
        results = with_filtered(tests, results)
        reported: dict[str, list[Result]] = {r.id or r.label: [] for r in results if r.label}
        alone = []
        for result in results:
            key = (result.id or result.label) if result.label else result.suite
            if key in listed or key in reported:
                # A target can run several times, with other measurements each time.
                settle_axes([result])
                reported.setdefault(key, []).append(result)
            elif result.cases:
                alone.append(result)
            else:
                reader.verdict(result).settle(fates.Fate(fates.NO_CASE))
        settle_axes(alone)
        for result in alone:
            self._alone += reader.reported(result, backends_in(result.backend))
        with_rests = sorted({name for rest in rests for name in backends_in(rest.backend)})
        for key, own in listed.items():
            self._read_target(own, reported.pop(key, ()), with_rests)
        for of_target in reported.values():
            self._read_target([], of_target, with_rests)
        return [case for test in canonical(names) for case in reader.listed(test)]

    def _read_target(
        self, tests: list[Test], results: Sequence[Result], with_rests: Sequence[str]
    ) -> None:
        """One that is only collected, and names no backend, is on each of `with_rests`."""
        reader, is_lone = self._reader, len(tests) == 1 and not results
        tests = tests if is_lone else canonical(tests)
        target = reader.target(tests[0] if is_lone else joined(tests, results))
        self.labels.add(target.label)
        expected = []
        for test in tests:
            implied = with_rests if test.collected and not test.default_backend else ()
            expected += reader.expected(test, target.subject, target.backends or implied, target)
        for case in expected:
            if case.collected:
                self._collected.append(case)
        if results:
            self._targets.append(ReportedTarget(target, expected, results, reader))
        else:
            self._expected += expected

    def _refuse_results_with_no_backend(self, cases: Iterable[Case]) -> None:
        for case in cases:
            if not case.backend:
                origin = case.entry.origin()
                origin.line = case.line
                raise no_backend(f"the test {case.label}" if case.name else "the row", origin)
        for entry in self.entries:
            if entry.fate == fates.Fate(fates.NO_BACKEND):
                raise no_backend(f"the test {entry.name}", entry.origin())


def _worst_runs(reported: Iterable[Case]) -> list[Case]:
    """Returns each case once, however many files have it."""
    by_subject = collections.defaultdict(list)
    for case in reported:
        if not case.backend:
            case.entry.settle(fates.Fate(fates.NO_BACKEND))
        elif not case.idle:
            by_subject[case.subject].append(case)
    return [worst_run(runs) for own in by_subject.values() for runs in by_identity(own).values()]


def _strongest(expected: Iterable[Case], records: RecordNames) -> Iterator[Case]:
    """Yields each case once, however many lists have it."""
    kept: dict[object, Case] = {}
    for case in expected:
        if not case.backend:
            raise no_backend(f"the test {case.label}", case.entry.origin())
        if case.target:
            key: object = case.backend.casefold(), case.target
        elif case.idle:
            continue
        else:
            *groups, last = path_of(case)
            name = records.devices.split(last)[0] if case.device else last
            key = case.backend.casefold(), *groups, name, case.file, case.subject
        kept[key] = stronger(kept[key], case) if key in kept else case
    return iter(kept.values())
