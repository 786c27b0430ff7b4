"""Which backends a test and each of its cases are on: one run for each."""

import collections
import copy
import dataclasses
from collections.abc import Sequence

from opcov.merge.test_names import NamedTest, keyed_backends
from opcov.model.backends import backends_in
from opcov.model.cases import backend_of
from opcov.model.errors import InputError, place
from opcov.proto.facts_pb2 import Result, Test

# Cases of XML, each with the result that holds it.
_Cases = list[tuple[Result.Case, Result]]


@dataclasses.dataclass(slots=True)
class Run:
    """One test on one backend.

    Attributes:
        named: The test.
        backend: The backend, as the inputs spell it.
        listed: What its suite or its list says, or None if it is in none.
        results: What the results say of it, if anything.
        cases: Those of their cases that are on this backend.
    """

    named: NamedTest
    backend: str
    listed: Test | None = None
    results: list[Result] = dataclasses.field(default_factory=list)
    cases: _Cases = dataclasses.field(default_factory=list)


def runs_of(
    named: NamedTest, listed: Sequence[Test], results: Sequence[Result]
) -> tuple[list[Run], list[Result]]:
    """Returns one test's runs, and as results of their own, its cases that are on no backend."""
    runs: dict[str, Run] = {}

    def run_on(backend: str) -> Run:
        return runs.get(backend.casefold()) or runs.setdefault(
            backend.casefold(), Run(named, backend)
        )

    expected_on = [named.backends or backends_in(test.default_backend) for test in listed]
    by_default = _by_default_backend(named, expected_on, results) if results else {}
    placed = {default: _cases_by_backend(own, default) for default, own in by_default.items()}

    reported_on = [backend for by_backend in placed.values() for backend in by_backend if backend]
    for test, backends in zip(listed, expected_on, strict=True):
        for backend in backends or reported_on:
            run = run_on(backend)
            run.listed = stronger(run.listed, test)
    unplaced = []
    for default, by_backend in placed.items():
        if default.casefold() in runs:
            by_backend.setdefault(default, [])
        if by_backend.pop("", None) and by_backend:
            unplaced += [_with_cases(each, placed=False) for each in by_default[default]]
            # A failure that is left out must not pass for the cause of the target's.
            by_default[default] = [_with_cases(each, placed=True) for each in by_default[default]]
        for backend, cases in by_backend.items():
            run = run_on(backend)
            run.results += by_default[default]
            run.cases += cases
    return list(runs.values()), unplaced


def stronger(first: Test | None, second: Test) -> Test:
    """Returns which of two expectations of one test holds: a skip, and else one that is stated."""
    if first is None or first.collected or (second.skipped and not first.skipped):
        return second
    if first.expected_to_fail != second.expected_to_fail and not (
        first.skipped or second.collected
    ):
        raise _both_suites(second)
    return first


def is_idle(case: Result.Case) -> bool:
    """Tells whether a case is for a device that ran nothing, and so is on no backend."""
    return case.HasField("device") and case.device.name not in case.device.active


def _by_default_backend(
    named: NamedTest, expected_on: Sequence[Sequence[str]], results: Sequence[Result]
) -> dict[str, list[Result]]:
    """Groups results by the backend of their test or file, which is empty if neither has one."""
    by_files = list(dict.fromkeys(name for each in results for name in backends_in(each.backend)))
    # Results that were given no backend are of the same run as those that were.
    implied = [backend for own in expected_on for backend in own or by_files] or by_files
    groups: dict[str, list[Result]] = collections.defaultdict(list)
    for result in results:
        if result.fresh and not (named.backends or result.backend):
            _check_one_backend(named.test, expected_on, by_files)
        for backend in dict.fromkeys(
            named.backends or backends_in(result.backend) or implied or [""]
        ):
            groups[backend].append(result)
    return {backend: _latest(group) for backend, group in groups.items()}


def _check_one_backend(
    test: Test, expected_on: Sequence[Sequence[str]], by_files: list[str]
) -> None:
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


def _cases_by_backend(results: Sequence[Result], default: str) -> dict[str, _Cases]:
    """A case is on the backend that it names, or else on that of its device, test or file."""
    by_backend: dict[str, _Cases] = collections.defaultdict(list)
    for result in results:
        for case in result.cases:
            if not is_idle(case):
                for backend in keyed_backends(case.keys) or [backend_of(case.device, default)]:
                    by_backend[backend].append((case, result))
    return by_backend or {default: []}


def _with_cases(result: Result, *, placed: bool) -> Result:
    """Returns a result with just the cases that name a backend, or just those that do not."""
    kept = copy.deepcopy(result)
    kept.ClearField("cases")
    kept.cases.extend(case for case in result.cases if _names_backend(case) == placed)
    return kept


def _names_backend(case: Result.Case) -> bool:
    return bool(keyed_backends(case.keys) or case.device.name)


def _both_suites(test: Test) -> InputError:
    return InputError(
        place(test.origin),
        f"{test.label} is in both a passing and a failing suite",
        "Take it out of one. To Bazel, a test_suite with no `tests` holds every test in its "
        "package that its tags do not filter out.",
    )
