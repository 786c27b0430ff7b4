"""Brings all tests, lists and results into the normal form, each case on its backend."""

import collections
from collections.abc import Iterable, Iterator, Sequence

from opcov.merge.accounts import fates
from opcov.merge.cases.case import Case, stronger
from opcov.merge.cases.devices import Devices
from opcov.merge.cases.endings import worst_run
from opcov.merge.cases.lists import Lists
from opcov.merge.cases.name_index import path_of
from opcov.merge.cases.reading import CaseReader
from opcov.merge.cases.repositories import rename_repositories
from opcov.merge.cases.targets import Run, Target, no_backend, runs_of, target_of
from opcov.merge.ops.record_names import RecordNames
from opcov.model.backends import backends_in
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Rest, Result, Test


class Tests:
    """All that the inputs say of tests, before any name is joined to an op.

    Attributes:
        cases: Those that are of no Bazel target, each once.
        runs: Each target on each backend.
        entries: What these were read from.
        findings: The listed names that match no test.
        unavailable_backends: Those of the devices that ran nothing because the host lacks them.
    """

    def __init__(
        self,
        tests: Sequence[Test],
        results: Sequence[Result],
        rests: Sequence[Rest],
        reader: CaseReader,
        records: RecordNames,
    ) -> None:
        self.subjects, self.entries = reader.subjects, reader.entries
        names = [case for test in tests if test.is_case for case in reader.listed(test)]
        targets, alone = _read(tests, results, rests, reader)
        collected = (case for each in targets for case in each.expected if case.collected)
        lists = Lists([*names, *collected], rests, records)
        lists.lend_backend(alone)

        # The results alone say which device each of their backends stands for.
        reported = [*alone, *(case for each in targets if each.results for case in each.reported())]
        devices = Devices(records.devices, records)
        devices.learn(reported)
        for case in reported:
            devices.place(case)
        devices.learn(lists.cases())
        nameable = [case for case in reported if case.claimed_ids is None]
        expected = lists.resolve(nameable, devices, reader)
        self.findings = lists.findings

        self.unavailable_backends = {c.backend for c in reported if c.idle and c.unavailable}
        for case in (*reported, *expected):
            if case.idle:
                case.entry.name = f"*_{case.device}"  # To name each would say nothing.
                case.entry.settle(fates.Fate(fates.IDLE_DEVICE))
        self.runs: list[tuple[Target, Run]] = [(t, run) for t in targets for run in runs_of(t)]
        self.cases = [*_worst_runs(alone), *_strongest(expected, records)]
        has_results = any(case.observed for case in self.cases)
        if not (has_results or any(run.results for _, run in self.runs)):
            self._refuse_results_with_no_backend(alone)

    def backends(self) -> set[str]:
        """Returns the backends, as the inputs spell them."""
        return {case.backend for case in self.cases}.union(run.backend for _, run in self.runs)

    def ops(self) -> set[OpKey]:
        """Returns the ops that tests name, as they spell them."""
        subjects = {case.subject for case in self.cases}
        subjects.update(target.subject for target, _ in self.runs)
        subjects.update(case.subject for _, run in self.runs for case in run.cases)
        return {subject.op for subject in subjects if subject.op}

    def _refuse_results_with_no_backend(self, cases: Iterable[Case]) -> None:
        for case in cases:
            if not case.backend:
                origin = case.entry.origin()
                origin.line = case.line
                raise no_backend(f"the test {case.label}" if case.name else "the row", origin)
        for entry in self.entries:
            if entry.fate == fates.Fate(fates.NO_BACKEND):
                raise no_backend(f"the test {entry.name}", entry.origin())


def _read(
    tests: Sequence[Test], results: Sequence[Result], rests: Sequence[Rest], reader: CaseReader
) -> tuple[list[Target], list[Case]]:
    """Returns the targets, and the reported cases that are of none."""
    listed: dict[str, list[Test]] = collections.defaultdict(list)
    for test in tests:
        if not test.is_case:
            listed[test.id or test.label].append(test)
    results = rename_repositories(tests, results)
    reported: dict[str, list[Result]] = {r.id or r.label: [] for r in results if r.label}
    alone: list[Case] = []
    for result in results:
        key = (result.id or result.label) if result.label else result.suite
        if key in listed or key in reported:
            reported.setdefault(key, []).append(result)
        elif result.cases:
            alone += reader.reported(result, backends_in(result.backend))
        else:
            reader.verdict(result).settle(fates.Fate(fates.NO_CASE))
    with_rests = sorted({name for rest in rests for name in backends_in(rest.backend)})
    targets = [
        target_of(listed.get(key, ()), reported.get(key, ()), reader, with_rests)
        for key in {**listed, **reported}
    ]
    return targets, alone


def _worst_runs(reported: Iterable[Case]) -> Iterator[Case]:
    """Yields each case once, however many files have it."""
    kept: dict[object, Case] = {}
    for case in reported:
        if not case.backend:
            case.entry.settle(fates.Fate(fates.NO_BACKEND))
        elif not case.idle:
            key = case.backend.casefold(), case.identity()
            kept[key] = worst_run([kept[key], case]) if key in kept else case
    return iter(kept.values())


def _strongest(expected: Iterable[Case], records: RecordNames) -> Iterator[Case]:
    """Yields each case once, however many lists have it."""
    kept: dict[object, Case] = {}
    for case in expected:
        if not case.backend:
            raise no_backend(f"the test {case.label}", case.entry.origin())
        if not case.idle:
            *groups, last = path_of(case)
            name = records.devices.split(last)[0] if case.device else last
            key = case.backend.casefold(), *groups, name, case.file, case.subject
            if other := kept.get(key):
                case.entry.stand_for(other.entry)
                other.entry.stand_for(case.entry)
            kept[key] = stronger(other, case)
    return iter(kept.values())
