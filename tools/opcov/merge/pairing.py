"""Pairs the tests in the suites with their results."""

import collections
from collections.abc import Iterator, Mapping, Sequence

from absl import logging

from opcov.merge.runs import Run, runs_of
from opcov.merge.test_names import TestNamer
from opcov.model.cases import case_key
from opcov.model.errors import InputError, place
from opcov.proto.facts_pb2 import Result, Test
from opcov.syntax.labels import label_path


def pair(tests: Sequence[Test], results: Sequence[Result], namer: TestNamer) -> list[Run]:
    """Returns every run. A result of a test that is in no suite makes a run of its own."""
    by_label: dict[str, list[Test]] = collections.defaultdict(list)
    for test in tests:
        by_label[label_path(test.label)].append(test)
    results_of: dict[str, list[Result]] = collections.defaultdict(list)
    reported: dict[str, Test] = collections.defaultdict(Test)
    targets = {label_path(each.label): each.label for each in results if each.label}
    targets |= {key: listed[0].label for key, listed in by_label.items()}
    for result in results:
        for key, test, part in _by_test(result, targets):
            reported[key].MergeFrom(test)
            results_of[key].append(part)

    runs, strays = [], []
    for key in sorted({*by_label, *results_of}):
        listed, own = by_label.get(key, []), results_of.get(key, [])
        test = _joined([reported[key], *listed] if own else listed)
        found = runs_of(namer.name(test), listed, own)
        if not found and listed:
            raise _no_backend(listed[0])
        if not found:
            strays.append(Test(label=reported[key].label, origin=own[0].origin))
        runs.extend(found)
    if strays and not any(run.results for run in runs):
        raise _no_backend(strays[0])
    if strays:
        logging.warning(
            "%s: left out the results of %d tests that are in no suite and name no backend, such "
            "as %s\n  To count them, give the file a backend.",
            place(strays[0].origin),
            len(strays),
            strays[0].label,
        )
    return runs


def _by_test(result: Result, targets: Mapping[str, str]) -> Iterator[tuple[str, Test, Result]]:
    """Yields each test that a result is of, with a key that all its spellings share.

    Bazel names the suite in a target's XML after the target. In XML of no known target, each case
    is a test.
    """
    if result.label:
        yield label_path(result.label), Test(label=result.label, keys=result.keys), result
        return
    if (key := result.suite.lstrip("/").replace(":", "/")) in targets:
        yield key, Test(label=targets[key]), result
        return
    if not result.cases:
        logging.warning("%s: this XML has no case, and is of no known test", place(result.origin))
    for case in result.cases:
        label = f"{case.group.lstrip('/@')}::{case.name}"
        test = Test(label=label, keys={"suite": case.group, "name": case.name, **case.keys})
        key = "\0".join((label, *case_key(case)[2:]))
        yield key, test, Result(backend=result.backend, cases=[case], origin=result.origin)


def _joined(accounts: Sequence[Test]) -> Test:
    """Returns all that is said of one test. Where accounts differ, the last holds."""
    if len(accounts) == 1:
        return accounts[0]
    whole = Test()
    for account in accounts:
        whole.MergeFrom(account)
    return whole


def _no_backend(test: Test) -> InputError:
    return InputError(
        place(test.origin),
        f"the test {test.label} names no backend",
        "Name it ...__target_backends__NAME, tag it backend=NAME, or give its suite or its results "
        "a backend (`backend = ...`, or BACKEND=FILE). If the backend comes first in the name, "
        "with no key, list it in the report's backends.",
    )
