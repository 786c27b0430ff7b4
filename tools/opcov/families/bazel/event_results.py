"""Test results from Bazel's JSON build events."""

import dataclasses
import os
import pathlib
import re
from collections.abc import Iterator

from opcov.families.bazel import build_events
from opcov.families.bazel.targets import tag_keys
from opcov.model.cases import case_key
from opcov.plugin import Facts, Options, Result, Source
from opcov.syntax import runner_xml
from opcov.syntax.labels import test_fields

_UNBUILT = Result.FAILED, "did not build"
# It is incompatible with the host, or a filter of this run leaves it out.
_SKIPPED = Result.NO_RESULT, "was skipped"
_HALTED = Result.NO_RESULT, "was not run: the build stopped first"

# What each of Bazel's statuses means, worst first.
_STATUSES = {
    "FAILED_TO_BUILD": _UNBUILT,
    "TIMEOUT": (Result.FAILED, "timed out"),
    "FAILED": (Result.FAILED, ""),
    "INCOMPLETE": (Result.NO_RESULT, "was interrupted"),
    "TOOL_HALTED_BEFORE_TESTING": _HALTED,
    "REMOTE_FAILURE": (Result.NO_RESULT, "was not run: remote execution failed"),
    "FLAKY": (Result.FLAKY, ""),
    "PASSED": (Result.PASSED, ""),
}


def recognizes(source: Source, options: Options) -> bool:
    """Tells build events from other JSON."""
    return bool(re.match(rb'[^"]{0,80}"id"\s*:\s*\{', source.head()))


def read(source: Source, options: Options) -> Facts:
    """Reads each test's verdict and, outside a Bazel action, the XML that the events point to."""
    targets = build_events.tests(source)
    if not targets:
        raise source.error(0, "these events hold no test", build_events.REMEDY)
    facts = Facts()
    for label, target in targets.items():
        outcome, reason = _outcome(target)
        facts.results.add(
            **test_fields(label),
            outcome=outcome,
            reason=reason,
            overrides_cases=outcome == Result.FAILED and bool(reason),
            unavailable=(outcome, reason) == _SKIPPED,
            keys=tag_keys(target.tags),
            origin=source.origin(),
        )
        # An action may read only its declared inputs.
        if not source.label:
            facts.results.extend(_linked_xml(source, label, target))
    return facts


def _outcome(target: build_events.Target) -> tuple[Result.Outcome, str]:
    if target.unbuilt or target.aborted & {"ANALYSIS_FAILURE", "LOADING_FAILURE"}:
        return _UNBUILT
    statuses = target.summaries & set(_STATUSES)
    if not statuses:
        # With no verdict, a failed run is still a failure, but passing runs may not be all.
        statuses = {attempt.status for attempt in target.last_attempts()} - {"PASSED", "FLAKY"}
    for status, verdict in _STATUSES.items():
        if status in statuses:
            return verdict
    if "SKIPPED" in target.aborted:
        return _SKIPPED
    return _HALTED if target.aborted else (Result.NO_RESULT, "has no verdict")


def _linked_xml(source: Source, label: str, target: build_events.Target) -> Iterator[Result]:
    """Yields the cases of each last attempt. One that failed in an earlier attempt is flaky."""
    last, failed_before = target.last_attempts(), set()
    for attempt in sorted(target.attempts):
        # The XML is absent under some remote caches, and when the events are another machine's.
        if not os.path.isfile(attempt.xml):
            continue
        cases = runner_xml.read(dataclasses.replace(source, path=pathlib.Path(attempt.xml))).cases
        result = Result(**test_fields(label), cases=cases, origin=source.origin())
        if attempt not in last:
            failed_before |= {case_key(c) for c in result.cases if c.outcome == Result.FAILED}
            continue
        for case in result.cases:
            case.ClearField("line")  # The result's origin is the file of events.
            if case.outcome == Result.PASSED and case_key(case) in failed_before:
                case.outcome = Result.FLAKY
        yield result
