"""Pairs the tests in the suites with their results."""

import collections
import itertools
from collections.abc import Iterator, Mapping, Sequence

from opcov.merge.runs import Run, is_idle, runs_of
from opcov.merge.test_names import TestNamer
from opcov.model.cases import case_key, split_device
from opcov.model.errors import InputError, place
from opcov.proto.facts_pb2 import Result, Test


def pair(
    tests: Sequence[Test], results: Sequence[Result], namer: TestNamer
) -> tuple[list[Run], list[Result]]:
    """Returns every run, and the results or parts of them that are on no backend.

    A result of a test that is in no suite makes a run of its own.
    """
    by_id: dict[str, list[Test]] = collections.defaultdict(list)
    for test in tests:
        by_id[test.id or test.label].append(test)
    results_of: dict[str, list[Result]] = collections.defaultdict(list)
    reported: dict[str, Test] = collections.defaultdict(Test)
    known = {each.id or each.label: _test_of(each) for each in results if each.label}
    known |= {key: Test(label=listed[0].label) for key, listed in by_id.items() if results}
    unplaced = [each for each in results if not (each.label or each.cases or each.suite in known)]
    for result in results:
        for key, test, part in _by_test(result, known):
            reported[key].MergeFrom(test)
            results_of[key].append(part)

    runs, strays = [], []
    for key in sorted({*by_id, *results_of}):
        listed, own = by_id.get(key, []), results_of.get(key, [])
        test = _joined([reported[key], *listed] if own else listed)
        found, left = runs_of(namer.name(test), listed, own)
        if not found and listed:
            raise _no_backend(listed[0])
        if not found:
            strays.append(Test(label=reported[key].label, origin=own[0].origin))
        runs += found
        unplaced += left if found else own
    if strays and not any(run.results for run in runs):
        raise _no_backend(strays[0])
    return runs, unplaced


def _by_test(result: Result, known: Mapping[str, Test]) -> Iterator[tuple[str, Test, Result]]:
    """Yields each test that a result is of, with its id. With no known test, each case is one."""
    if result.label:
        yield result.id or result.label, _test_of(result, result.keys), result
    elif result.suite in known:
        yield result.suite, known[result.suite], result
    else:
        for case in itertools.filterfalse(is_idle, result.cases):
            label = f"{case.group.lstrip('/@')}::{case.name}"
            name = split_device(case.name)[0] if case.device.name else case.name
            keys = {"suite": case.group, "name": name, **case.keys}
            test = Test(label=label, name=keys["name"], keys=keys, is_case=True)
            key = "\0".join((label, *case_key(case)[2:]))
            yield key, test, Result(backend=result.backend, cases=[case], origin=result.origin)


def _test_of(result: Result, keys: Mapping[str, str] | None = None) -> Test:
    return Test(label=result.label, name=result.name, folder=result.folder, keys=keys)


def _joined(parts: Sequence[Test]) -> Test:
    """Returns all that is said of one test. Where the parts differ, the last holds."""
    if len(parts) == 1:
        return parts[0]
    whole = Test()
    for part in parts:
        whole.MergeFrom(part)
    return whole


def _no_backend(test: Test) -> InputError:
    return InputError(
        place(test.origin),
        f"the test {test.label} names no backend",
        "Name it ...__target_backends__NAME, tag it backend=NAME, or give its suite or its results "
        "a backend (`backend = ...`, or BACKEND=FILE). If the backend comes first in the name, "
        "with no key, list it in the report's backends.",
    )
