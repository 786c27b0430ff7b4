"""Turns lists of names into tests: those of a suite, those of records, or cases of the results."""

import collections
import copy
from collections.abc import Iterator, Sequence

from opcov.merge.name_index import NameIndex, path_of, path_of_test
from opcov.merge.record_names import RecordNames
from opcov.merge.runs import stronger
from opcov.merge.test_names import TestNamer, keyed_backends
from opcov.model import cases
from opcov.model.backends import backends_in
from opcov.model.errors import did_you_mean
from opcov.model.names import NearNames
from opcov.proto.facts_pb2 import Device, Origin, Rest, Result, Test
from opcov.proto.report_pb2 import Finding

# A case of the results, and the backends of its test or its file, case folded.
_Reported = tuple[Result.Case, Sequence[str]]


class Lists:
    """The tests, with every name resolved.

    A name that the results have is no test of its own. It says what is expected of that case.

    Attributes:
        tests: What is left to pair with results.
        results: The results, whose cases say what the lists expect of them.
        findings: One for each name that matches no test.
        stale: The names among those that count in no cell.
        no_suite: The lists that say that the rest of a suite passes, of a suite that no input has.
    """

    def __init__(
        self,
        tests: Sequence[Test],
        results: Sequence[Result],
        rests: Sequence[Rest],
        records: RecordNames,
        namer: TestNamer,
    ) -> None:
        self.tests = [test for test in tests if not (test.is_case or test.collected)]
        self.results = results
        self.findings: list[Finding] = []
        self.stale: list[Test] = []
        self.no_suite: list[Rest] = []
        if len(self.tests) == len(tests) and not any(rest.suite for rest in rests):
            return
        self._records, self._namer = records, namer
        self._spelled: dict[str, str] = {}
        self._listed: dict[str, list[Test]] = collections.defaultdict(list)
        self._collected: dict[str, list[Test]] = collections.defaultdict(list)
        self._rests: dict[str, list[Rest]] = collections.defaultdict(list)
        for test in tests:
            own = namer.name(test).backends if test.is_case and not test.collected else ()
            for backend in self._folded(own or backends_in(test.default_backend)):
                (self._collected if test.collected else self._listed)[backend].append(test)
        for rest in rests:
            for backend in self._folded(backends_in(rest.backend)):
                self._rests[backend].append(rest)
        shared = self._collected.pop("", [])
        for backend in self._rests or [""] * bool(shared):
            self._collected[backend] += shared

        self._reported_on: dict[str, str] = {}
        self._cases = self._index_results()
        for backend in sorted({*self._listed, *self._collected, *self._rests}):
            self._resolve(backend)

    def _folded(self, backends: Sequence[str]) -> list[str]:
        return [
            self._spelled.setdefault(name.casefold(), name).casefold() for name in backends or [""]
        ]

    def _index_results(self) -> NameIndex[_Reported]:
        index = NameIndex[_Reported]()
        listed_on = [name for name in self._spelled.values() if name]
        self.results = copy.deepcopy(list(self.results))
        for result in self.results:
            # Results that were given no backend are of the one that the lists are for.
            if len(listed_on) == 1 and not (result.backend or result.label or result.suite):
                result.backend = listed_on[0]
            given = self._namer.backends_of(result)
            for case in result.cases:
                own = keyed_backends(case.keys) or given
                self._reported_on.update((name.casefold(), name) for name in own or [""])
                record = self._records.find(case.name, case.keys)
                folded = [name.casefold() for name in own]
                index.add((case, folded), path_of(case.group, case.name), record)
        return index

    def _resolve(self, backend: str) -> None:
        suite = self._collected.get(backend, [])
        for rest in self._rests.get(backend, ()):
            if not suite and rest.suite == Rest.COLLECTED_OR_RECORDS:
                suite = list(self._record_tests())
            if not suite and rest.suite and not self._has_results(backend):
                self.no_suite.append(rest)
        listed = self._listed.get(backend, [])
        # With no suite, a regex stands for records.
        has_regex = any(each.is_regex for each in listed)
        known = list(self._record_tests()) if has_regex and not suite else suite
        index = NameIndex[int](cases.device_in(backend))
        for number, test in enumerate(known):
            index.add(number, path_of_test(test), self._record_of(test) * test.is_case)
        devices = {cases.split_device(each.name)[1] or cases.DEVICES[0] for each in listed}
        active = [device for device in cases.DEVICES if device in devices]

        expected: dict[int, Test] = {}
        others = []
        for each in listed:
            found = index.find(each) if suite or each.is_regex else []
            if suite and not found and self._backend_of(each, backend, active) == backend:
                found = index.of_record(self._record_of(each))
            for number in found:
                expected[number] = stronger(expected.get(number), each)
            if not found and each.is_case:
                others.append(each)
        for number, test in enumerate(known):
            if (by := expected.get(number)) and by.is_case:
                self._add(_as_listed(test, by), backend)
            elif suite and not by:
                self._add(test, backend)
        unmatched = [each for each in others if not self._annotate(each, backend)]
        self._add_unmatched(unmatched, backend, suite, active)

    def _add_unmatched(
        self, listed: list[Test], backend: str, suite: Sequence[Test], active: list[str]
    ) -> None:
        """A name that is in no suite and no results still counts, if it has a record or an op."""
        near = NearNames([test.name for test in suite] or self._records.files) if listed else None
        for each in listed:
            record = self._record_of(each)
            lacks_subject = self._records.files and not (record or self._namer.name(each).op)
            is_elsewhere = self._backend_of(each, backend, active) != backend
            is_stale = (suite and not is_elsewhere) or each.is_regex or lacks_subject
            if near and (is_stale or (self._has_results(backend) and not record)):
                self.findings.append(self._finding(each, backend, near.nearest(each.name)))
            if is_stale:
                self.stale.append(each)
                continue
            for name in self._backends(backend):
                self._keep(each, self._backend_of(each, name, active))

    def _backend_of(self, listed: Test, given: str, active: list[str]) -> str:
        """An ending is a device if the name is a record's only without it."""
        device = cases.split_device(listed.name)[1]
        if not device or self._record_of(listed) in ("", listed.name):
            return given
        return cases.backend_of(Device(name=device, active=active), given)

    def _add(self, test: Test, backend: str) -> None:
        if not (test.is_case and self._annotate(test, backend)):
            for name in self._backends(backend):
                self._keep(test, name)

    def _keep(self, test: Test, backend: str) -> None:
        own = copy.deepcopy(test)
        own.default_backend = backend
        if test.is_case:
            *groups, last = path_of_test(test)
            own.id = "\0".join((backend.casefold(), *groups, cases.split_device(last)[0]))
            if not own.data and (record := self._record_of(test)):
                own.data.append(self._records.only_file(record, test.origin))
        self.tests.append(own)

    def _annotate(self, test: Test, backend: str) -> bool:
        """Notes the expectation in each case of the results that a name means, if there is one."""
        found = False
        has_device = bool(cases.split_device(test.name)[1])
        for case, given in self._cases.find(test):
            own = given if has_device else [cases.backend_of(case.device, each) for each in given]
            if not (backend and given) or backend in own:
                found = True
                case.listed.CopyFrom(
                    stronger(case.listed if case.HasField("listed") else None, test)
                )
        return found

    def _backends(self, backend: str) -> list[str]:
        """A list that names no backend is for those of the results."""
        return [self._spelled[backend]] if backend else sorted(self._reported_on.values()) or [""]

    def _has_results(self, backend: str) -> bool:
        return backend in self._reported_on if backend else bool(self._reported_on)

    def _record_of(self, test: Test) -> str:
        return "" if test.is_regex else self._records.find(test.name or test.label, test.keys)

    def _record_tests(self) -> Iterator[Test]:
        for name, files in self._records.files.items():
            for file in files:
                label = name if len(files) == 1 else file
                keys, origin = {"name": name, "suite": ""}, Origin(file=file)
                yield Test(
                    label=label,
                    name=name,
                    keys=keys,
                    data=[file],
                    is_case=True,
                    collected=True,
                    origin=origin,
                )

    def _finding(self, test: Test, backend: str, near: str) -> Finding:
        return Finding(
            kind="stale-test",
            backend=self._spelled[backend],
            problem=f"{test.label} is listed, but matches no test",
            remedy=f"{did_you_mean(near, test.name)}Correct it, or remove it.",
            origins=[test.origin],
        )


def _as_listed(test: Test, by: Test) -> Test:
    """Returns a test of a suite with a list's expectation, reason and place."""
    own = copy.deepcopy(test)
    own.expected_to_fail, own.skipped, own.collected = by.expected_to_fail, by.skipped, False
    own.origin.CopyFrom(by.origin)
    if "reason" in by.keys:
        own.keys["reason"] = by.keys["reason"]
    return own
