"""Bazel's test targets: what their suites expect, and what their results say, on each backend."""

import collections
import dataclasses
from collections.abc import Iterator, Sequence

from opcov.merge.accounts import fates
from opcov.merge.accounts.ledger import Tally
from opcov.merge.cases.case import (
    FAILED,
    FLAKY,
    NO_RESULT,
    PASSED,
    AccountEntry,
    BazelTarget,
    Case,
    stronger,
)
from opcov.merge.cases.endings import TargetResult, TargetRun, conclude
from opcov.merge.cases.reading import CaseReader
from opcov.model.errors import InputError, place
from opcov.model.names import backends_in
from opcov.proto.facts_pb2 import Origin, Result, Test


class ReportedTarget:
    """A target that has results."""

    def __init__(
        self,
        target: BazelTarget,
        expected: Sequence[Case],
        results: Sequence[Result],
        reader: CaseReader,
    ) -> None:
        self._target, self._expected, named = target, expected, target.backends
        of_files = list(dict.fromkeys(b for each in results for b in backends_in(each.backend)))
        # Results that were given no backend are of the same run as those that were.
        implied = [b for case in expected for b in ([case.backend] if case.backend else of_files)]
        groups: dict[str, list[TargetResult]] = collections.defaultdict(list)
        for result in results:
            if result.fresh and not (named or result.backend):
                _check_one_backend(result, expected, of_files)
            cases = list(reader.reported(result, [], target))
            entry = reader.verdict(result) if result.HasField("outcome") or not cases else None
            backends = named or backends_in(result.backend) or implied or of_files or [""]
            for backend in dict.fromkeys(backends):
                own = [dataclasses.replace(case, backend=case.backend or backend) for case in cases]
                groups[backend].append(TargetResult(result, entry, own))
        # By the backend of the target or of the file, which is empty if neither has one.
        self._results = {backend: _last_tries(_latest(own)) for backend, own in groups.items()}

    def cases(self) -> Iterator[Case]:
        """Yields the cases of its results."""
        for results in self._results.values():
            yield from (case for result in results for case in result.cases)

    def runs(self) -> tuple[list[TargetRun], list[Case]]:
        """Returns its runs, and what is expected of it on the backends where it has none."""
        target, runs = self._target, dict[str, TargetRun]()

        def run_on(backend: str) -> TargetRun:
            entry = AccountEntry(Tally(), target.label, b"")
            whole = Case(entry, target.label, target.subject, backend, NO_RESULT, True, target)
            return runs.setdefault(backend.casefold(), TargetRun(whole))

        placed = {key: _cases_by_backend(own, key) for key, own in self._results.items()}
        reported_on = [backend for own in placed.values() for backend in own if backend]
        for case in self._expected:
            for backend in [case.backend] if case.backend else reported_on or [""]:
                whole = run_on(backend).whole
                whole.listed = stronger(whole.listed, dataclasses.replace(case, backend=backend))
        for default, by_backend in placed.items():
            results = self._results[default]
            if default.casefold() in runs:
                by_backend.setdefault(default, [])
            if by_backend.pop("", None) is not None:
                _leave_out(results, wholly=not by_backend)
            for backend, cases in by_backend.items():
                run = run_on(backend)
                run.results, run.cases = [*run.results, *results], [*run.cases, *cases]
        unreported = [r.whole.listed for r in runs.values() if r.whole.listed and not r.results]
        reported = [run for run in runs.values() if run.results]
        for run in reported:
            conclude(run)
        return reported, unreported


def joined(tests: Sequence[Test], results: Sequence[Result]) -> Test:
    """Returns all that is said of one target. Where the facts differ, the last holds."""
    whole = Test()
    for each in results:
        whole.MergeFrom(Test(label=each.label, name=each.name, folder=each.folder, keys=each.keys))
        whole.axes.extend(axis for axis in each.axes if axis in each.keys)
    for test in tests:
        whole.MergeFrom(test)
    whole.axes[:] = set(whole.axes)
    return whole


def no_backend(test: str, origin: Origin) -> InputError:
    """Returns the error for a test that is on no backend."""
    return InputError(
        place(origin),
        f"{test} names no backend",
        "Give its file a backend (`backend = ...`, or BACKEND=FILE) or a column `backend`, name it "
        "...__target_backends__NAME, or tag it backend=NAME. If the backend comes first in the "
        "name, with no key, list it in the report's backends.",
    )


def _check_one_backend(result: Result, expected: Sequence[Case], of_files: list[str]) -> None:
    """One run of a test cannot speak for several backends, nor for those of saved results."""
    backends = {case.backend.casefold() for case in expected} - {""}
    if len(backends) > 1 or (of_files and not backends):
        raise InputError(
            place(expected[-1].entry.origin() if expected else result.origin),
            f"nothing says which backend {result.label} has just run on",
            "Name it with --run-backend, or as in --join=BACKEND=FOLDER.",
        )


def _latest(results: list[TargetResult]) -> list[TargetResult]:
    """A test that has just run replaces its saved results, unless it ended with none."""
    if not any(each.fact.fresh and each.fact.outcome for each in results):
        return results
    _settle([each for each in results if not each.fact.fresh], fates.REPLACED)
    return [each for each in results if each.fact.fresh]


def _last_tries(results: list[TargetResult]) -> list[TargetResult]:
    """Returns the results less the earlier tries. A case that failed only in those is flaky.

    Only build events can say that there was a retry: the XML may be left from another run.
    """
    _settle(earlier := [each for each in results if each.fact.earlier_try], fates.REPLACED)
    retried = {each.fact.fresh for each in results if each.fact.outcome in (FLAKY, FAILED)}
    reasons = {
        (each.fact.fresh, case.backend, case.identity()): case.reason
        for each in earlier
        for case in each.cases
        if case.outcome == FAILED and each.fact.fresh in retried
    }
    for each in results:
        for case in each.cases:
            if not reasons or case.outcome != PASSED:
                continue
            if (key := (each.fact.fresh, case.backend, case.identity())) in reasons:
                case.outcome, case.reason = FLAKY, reasons[key]
    return [each for each in results if not each.fact.earlier_try]


def _cases_by_backend(results: Sequence[TargetResult], default: str) -> dict[str, list[Case]]:
    by_backend: dict[str, list[Case]] = collections.defaultdict(list)
    for result in results:
        for case in result.cases:
            if not case.idle:
                by_backend[case.backend].append(case)
    return by_backend or {default: []}


def _leave_out(results: Sequence[TargetResult], *, wholly: bool) -> None:
    """Takes out the cases that are on no backend, lest one pass for the cause of a failure."""
    for result in results:
        for case in result.cases:
            if not case.backend:
                case.entry.settle(fates.Fate(fates.NO_BACKEND))
        result.cases = [case for case in result.cases if case.backend]
    if wholly:
        _settle(results, fates.NO_BACKEND)


def _settle(results: Sequence[TargetResult], cause: fates.Cause) -> None:
    for result in results:
        for entry in filter(None, (result.entry, *(case.entry for case in result.cases))):
            entry.settle(fates.Fate(cause))
