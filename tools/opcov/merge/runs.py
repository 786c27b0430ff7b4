"""Which backends a test and each of its cases are on: one run for each."""

import collections
import copy
import dataclasses
from collections.abc import Sequence

from absl import logging

from opcov.merge.test_names import NamedTest, keyed_backends
from opcov.model.errors import InputError, place
from opcov.proto.facts_pb2 import Origin, Result, Test

# Cases of XML, each with its file.
_Cases = list[tuple[Result.Case, Origin]]


@dataclasses.dataclass(slots=True)
class Run:
    """One test on one backend.

    Attributes:
        named: The test.
        backend: The backend, as the inputs spell it.
        expected_to_fail: What its suite says, or None if it is in none.
        results: What the results say of it, if anything.
        cases: Those of their cases that are on this backend.
    """

    named: NamedTest
    backend: str
    expected_to_fail: bool | None
    results: list[Result] = dataclasses.field(default_factory=list)
    cases: _Cases = dataclasses.field(default_factory=list)


def runs_of(named: NamedTest, listed: Sequence[Test], results: Sequence[Result]) -> list[Run]:
    """Returns one test's runs, given what the suites and the results say of it."""
    runs: dict[str, Run] = {}

    def run_on(backend: str, to_fail: bool | None) -> Run:
        return runs.setdefault(backend.casefold(), Run(named, backend, to_fail))

    expected_on = [named.backends or _some(test.default_backend) for test in listed]
    sittings = _sittings(named, expected_on, results) if results else {}
    placed = {home: _cases_by_backend(sitting, home) for home, sitting in sittings.items()}

    reported_on = [backend for by_backend in placed.values() for backend in by_backend if backend]
    for test, backends in zip(listed, expected_on, strict=True):
        for backend in backends or reported_on:
            if run_on(backend, test.expected_to_fail).expected_to_fail != test.expected_to_fail:
                raise _both_suites(test)
    for home, by_backend in placed.items():
        if home.casefold() in runs:
            by_backend.setdefault(home, [])
        if (left := by_backend.pop("", None)) and by_backend:
            _warn_of_cases(left)
            # A failure that is left out must not pass for the cause of the target's.
            sittings[home] = list(map(_with_placed_cases, sittings[home]))
        for backend, cases in by_backend.items():
            run = run_on(backend, None)
            run.results += sittings[home]
            run.cases += cases
    return list(runs.values())


def _sittings(
    named: NamedTest, expected_on: list[list[str]], results: Sequence[Result]
) -> dict[str, list[Result]]:
    """Groups results by the backend of their test or file, which is empty if neither has one."""
    by_files = [result.backend for result in results if result.backend]
    # Results that were given no backend are of the same run as those that were.
    unplaced = [backend for own in expected_on for backend in own or by_files] or by_files
    sittings: dict[str, list[Result]] = collections.defaultdict(list)
    for result in results:
        if result.fresh and not (named.backends or result.backend):
            _check_one_backend(named.test, expected_on, by_files)
        for home in dict.fromkeys(named.backends or _some(result.backend) or unplaced or [""]):
            sittings[home].append(result)
    return {home: _latest(sitting) for home, sitting in sittings.items()}


def _check_one_backend(test: Test, expected_on: list[list[str]], by_files: list[str]) -> None:
    """One run of a test cannot speak for several backends, nor for those of saved results."""
    backends = {backend.casefold() for own in expected_on for backend in own}
    if len(backends) > 1 or (by_files and not backends):
        raise InputError(
            place(test.origin),
            f"nothing says which backend {test.label} has just run on",
            "Name it with --run-backend.",
        )


def _latest(results: list[Result]) -> list[Result]:
    """A test that has just run replaces its saved results, unless it ended with none."""
    fresh = [result for result in results if result.fresh]
    return fresh if any(result.outcome for result in fresh) else results


def _cases_by_backend(results: Sequence[Result], home: str) -> dict[str, _Cases]:
    """A case is on the backend that it names or, with none, on that of its test or its file."""
    by_backend: dict[str, _Cases] = collections.defaultdict(list)
    for result in results:
        for case in result.cases:
            for backend in keyed_backends(case.keys) or [home]:
                by_backend[backend].append((case, result.origin))
    return by_backend or {home: []}


def _with_placed_cases(result: Result) -> Result:
    kept = copy.deepcopy(result)
    kept.ClearField("cases")
    kept.cases.extend(case for case in result.cases if keyed_backends(case.keys))
    return kept


def _warn_of_cases(cases: _Cases) -> None:
    case, origin = max(cases, key=lambda each: each[0].outcome)
    logging.warning(
        "%s: left out %d cases that name no backend, such as %s\n"
        "  To count them, give the file a backend.",
        place(origin),
        len(cases),
        case.name + ", which failed" * (case.outcome == Result.FAILED),
    )


def _some(backend: str) -> list[str]:
    return [backend] if backend else []


def _both_suites(test: Test) -> InputError:
    return InputError(
        place(test.origin),
        f"{test.label} is in both a passing and a failing suite",
        "Take it out of one. To Bazel, a test_suite with no `tests` holds every test in its "
        "package that its tags do not filter out.",
    )
