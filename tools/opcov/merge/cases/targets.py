"""Bazel's test targets: what their suites expect, and what their results say, on each backend."""

import collections
import dataclasses
from collections.abc import Iterator, Sequence

from opcov.merge.accounts import fates
from opcov.merge.cases.case import Case, Entry, Target, stronger
from opcov.merge.cases.reading import CaseReader
from opcov.model.errors import InputError, place
from opcov.model.names import backends_in
from opcov.proto.facts_pb2 import Origin, Result, Test


@dataclasses.dataclass(slots=True)
class TargetResult:
    """What one file says of a target: the build events' verdict, or the cases of its XML.

    Attributes:
        entry: Its own, if it has a verdict or no case.
        verdict: None for XML.
    """

    entry: Entry | None
    verdict: "Result.Outcome | None"
    reason: str
    overrides_cases: bool
    unavailable: bool
    cases: list[Case]


@dataclasses.dataclass(slots=True)
class Run:
    """One target on one backend, where it has results.

    Attributes:
        listed: What its suite expects, or None if it is in none.
        results: What the results say of it.
        cases: Those of their cases that are on this backend.
    """

    target: Target
    backend: str
    listed: Case | None = None
    results: Sequence[TargetResult] = ()
    cases: Sequence[Case] = ()


class ReportedTarget:
    """A target that has results."""

    def __init__(
        self,
        target: Target,
        named: Sequence[str],
        expected: Sequence[Case],
        results: Sequence[Result],
        reader: CaseReader,
    ) -> None:
        """`named` are the backends that its name or its tags give it."""
        self._target, self._expected = target, expected
        # By the backend of the target or of the file, which is empty if neither has one.
        self._results = _by_backend(target, named, expected, results, reader)

    def cases(self) -> Iterator[Case]:
        """Yields the cases of its results."""
        for results in self._results.values():
            yield from (case for result in results for case in result.cases)

    def runs(self) -> tuple[list[Run], list[Case]]:
        """Returns its runs, and what is expected of it on the backends where it has none."""
        runs: dict[str, Run] = {}

        def run_on(backend: str) -> Run:
            return runs.setdefault(backend.casefold(), Run(self._target, backend))

        placed = {key: _cases_by_backend(own, key) for key, own in self._results.items()}
        reported_on = [backend for own in placed.values() for backend in own if backend]
        for case in self._expected:
            for backend in [case.backend] if case.backend else reported_on or [""]:
                run = run_on(backend)
                run.listed = stronger(run.listed, dataclasses.replace(case, backend=backend))
        for default, by_backend in placed.items():
            results = self._results[default]
            if default.casefold() in runs:
                by_backend.setdefault(default, [])
            if by_backend.pop("", None) is not None:
                _leave_out(results, wholly=not by_backend)
            for backend, cases in by_backend.items():
                run = run_on(backend)
                run.results, run.cases = [*run.results, *results], [*run.cases, *cases]
        unreported = [run.listed for run in runs.values() if run.listed and not run.results]
        return [run for run in runs.values() if run.results], unreported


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


def _by_backend(
    target: Target,
    named: Sequence[str],
    expected: Sequence[Case],
    results: Sequence[Result],
    reader: CaseReader,
) -> dict[str, list[TargetResult]]:
    of_files = list(dict.fromkeys(name for each in results for name in backends_in(each.backend)))
    # Results that were given no backend are of the same run as those that were.
    implied = [b for case in expected for b in ([case.backend] if case.backend else of_files)]
    groups: dict[str, list[tuple[Result, TargetResult]]] = collections.defaultdict(list)
    for result in results:
        if result.fresh and not (named or result.backend):
            _check_one_backend(target.label, expected, of_files)
        cases = list(reader.reported(result, [], target))
        entry = reader.verdict(result) if result.HasField("outcome") or not cases else None
        verdict = result.outcome if result.HasField("outcome") else None
        for backend in dict.fromkeys(
            named or backends_in(result.backend) or implied or of_files or [""]
        ):
            own = [dataclasses.replace(case, backend=case.backend or backend) for case in cases]
            told = TargetResult(
                entry, verdict, result.reason, result.overrides_cases, result.unavailable, own
            )
            groups[backend].append((result, told))
    return {backend: _last_tries(_latest(group)) for backend, group in groups.items()}


def _check_one_backend(label: str, expected: Sequence[Case], of_files: list[str]) -> None:
    """One run of a test cannot speak for several backends, nor for those of saved results."""
    backends = {case.backend.casefold() for case in expected} - {""}
    if len(backends) > 1 or (of_files and not backends):
        raise InputError(
            place(expected[-1].entry.origin() if expected else Origin()),
            f"nothing says which backend {label} has just run on",
            "Name it with --run-backend.",
        )


def _latest(results: list[tuple[Result, TargetResult]]) -> list[tuple[Result, TargetResult]]:
    """A test that has just run replaces its saved results, unless it ended with none."""
    if not any(fact.fresh and fact.outcome for fact, _ in results):
        return results
    for fact, told in results:
        if not fact.fresh:
            _settle(told, fates.REPLACED)
    return [(fact, told) for fact, told in results if fact.fresh]


def _last_tries(results: list[tuple[Result, TargetResult]]) -> list[TargetResult]:
    """Returns the results less the earlier tries. A case that failed only in those is flaky.

    Only build events can say that there was a retry: the XML may be left from another run.
    """
    retried = {fact.fresh for fact, _ in results if fact.outcome in (Result.FLAKY, Result.FAILED)}
    reasons = {
        (fact.fresh, case.backend, case.identity()): case.reason
        for fact, told in results
        if fact.earlier_try and fact.fresh in retried
        for case in told.cases
        if case.outcome == Result.FAILED
    }
    for fact, told in results:
        if fact.earlier_try:
            _settle(told, fates.REPLACED)
        for case in told.cases if reasons else ():
            key = fact.fresh, case.backend, case.identity()
            if case.outcome == Result.PASSED and key in reasons:
                case.outcome, case.reason = Result.FLAKY, reasons[key]
    return [told for fact, told in results if not fact.earlier_try]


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
            _settle(result, fates.NO_BACKEND)


def _settle(result: TargetResult, cause: fates.Cause) -> None:
    for entry in filter(None, (result.entry, *(case.entry for case in result.cases))):
        entry.settle(fates.Fate(cause))
