"""Gives a result to the listed Bazel tests that a run's filter left out."""

import collections
from collections.abc import Sequence

from opcov.proto.facts_pb2 import Result, Test


def with_filtered(tests: Sequence[Test], results: Sequence[Result]) -> Sequence[Result]:
    """Replaces each result that stands for a filter by one for each test that this left out."""
    filters = [each for each in results if _is_filter(each)]
    if not filters:
        return results
    found = [each for each in results if not _is_filter(each)]
    reported_on = collections.defaultdict(set)
    for result in found:
        reported_on[result.id or result.label or result.suite].add(result.backend)
    for test in tests:
        backends = reported_on[test.id or test.label]
        for run in () if test.is_case or test.skipped else filters:
            is_reported = {run.backend, ""} & backends if run.backend else backends
            is_of_run = not run.backend or test.default_backend in ("", run.backend)
            if is_of_run and not is_reported and test.label.startswith(run.folder):
                found.append(own := Result())
                own.CopyFrom(run)
                own.label, own.name, own.id, own.folder = (
                    test.label,
                    test.name,
                    test.id,
                    test.folder,
                )
                backends.add(run.backend)
    return found


def _is_filter(result: Result) -> bool:
    return result.unavailable and not (result.label or result.cases)
