"""A short way for the commonest tests: those that only name an op and are in one suite.

It gives the same report as the way through runs and trials, in a fraction of the time and memory.
"""

import collections
from collections.abc import Iterator, Sequence

from opcov.merge.cell_tests import TestCounts, in_part
from opcov.merge.records import Variant
from opcov.merge.test_names import TestNamer
from opcov.model import cases
from opcov.model.backends import backends_in
from opcov.model.ops import OpKey
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Facts, Result, Test
from opcov.proto.report_pb2 import Cell

# By the op and the backend, as the tests spell those.
PlainTests = dict[tuple[OpKey, str], list[Test]]


def split(facts: Facts, namer: TestNamer) -> tuple[PlainTests, list[Test]]:
    """Returns the plain tests, and the others."""
    tests = facts.tests[:]
    if facts.results or facts.cases or any(test.collected for test in tests):
        return {}, tests
    listings = collections.Counter(test.id or test.label for test in tests)
    plain: PlainTests = collections.defaultdict(list)
    others = []
    for test in tests:
        named = namer.name(test)
        backends = named.backends or backends_in(test.default_backend)
        if (
            named.op
            and len(backends) == 1
            and listings[test.id or test.label] == 1
            and not (test.is_case or test.skipped or named.opset or named.types)
            and not (facts.records and (test.data or test.selected_data))
            and not (test.expected_to_fail and "reason" in test.keys)
        ):
            plain[named.op, backends[0]].append(test)
        else:
            others.append(test)
    return plain, others


def fill(cell: Cell, tests: Sequence[Test]) -> None:
    """Does as `cell_tests.fill`, for a cell that has no other tests."""
    passed_ids: list[int] = []
    unpassed_ids: list[int] = []
    add = cell.tests.add
    for test in sorted(tests, key=_label) if len(tests) > 1 else tests:
        label = test.label
        if test.expected_to_fail:
            add(label=label, origin=test.origin, evidence=report_pb2.EXPECTED, failed=1)
            unpassed_ids += cases.case_id(label), in_part(label)
        else:
            add(label=label, origin=test.origin, evidence=report_pb2.EXPECTED, passed=1)
            passed_ids.append(cases.case_id(label))
    cell.evidence = report_pb2.EXPECTED
    if passed_ids:
        cell.passed, cell.passed_ids = len(passed_ids), cases.pack_ids(passed_ids)
    if unpassed_ids:
        cell.failed = len(tests) - len(passed_ids)
        cell.unpassed_ids = cases.pack_ids(unpassed_ids) if passed_ids else b""


def counted(tests: Sequence[Test]) -> Iterator[TestCounts]:
    """Yields them as other tests are counted, for a cell that has some of those too."""
    for test in tests:
        counts = TestCounts(test.label, test.origin, observed=False, target=test.label)
        outcome = Result.FAILED if test.expected_to_fail else Result.PASSED
        counts.add(outcome, Variant(), [cases.case_id(test.label)])
        yield counts


def _label(test: Test) -> str:
    return test.label
