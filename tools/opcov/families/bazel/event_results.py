"""Test results from Bazel's JSON build events."""

import re
import shlex

from opcov.families.bazel import BACKEND_TAGS, build_events, lost_xml
from opcov.families.bazel.linked_xml import LOCAL_XML_FLAGS, LinkedXml
from opcov.families.bazel.targets import tag_keys, with_backends
from opcov.plugin import Facts, Options, Result, Source
from opcov.plugin.results import runner_xml, test_fields

_UNBUILT = Result.FAILED, "did not build"
# It is incompatible with the host, or a filter of this run leaves it out.
_SKIPPED = Result.NO_RESULT, "was skipped"
_HALTED = Result.NO_RESULT, "was not run: the build stopped first"
_NO_VERDICT = Result.NO_RESULT, "has no verdict"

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
    targets, filtered = build_events.run(source)
    if not targets:
        raise source.error(0, "these events hold no test", build_events.REMEDY)
    facts, linked, unseen = Facts(), LinkedXml(source), []
    for label, target in targets.items():
        outcome, reason = _worst(target)
        fields = test_fields(label) | {"origin": source.origin()}
        facts.results.add(
            **fields,
            outcome=outcome,
            reason=reason,
            overrides_cases=outcome == Result.FAILED and bool(reason),
            unavailable=(outcome, reason) == _SKIPPED,
            keys=tag_keys(with_backends(target.tags, options[BACKEND_TAGS])),
        )
        unread = len(linked.unread)
        # An action may read only its declared inputs.
        for *earlier, last in () if source.label else linked.shards(label, target):
            for xml in (last, *earlier):
                result = facts.results.add(**fields, cases=xml.cases, earlier_try=xml is not last)
                for case in result.cases:
                    case.ClearField("line")  # The result's origin is the file of events.
            for gap in last.gaps:
                runner_xml.note_gap(source, 0, gap)
        if outcome not in (Result.PASSED, Result.FLAKY):
            continue
        if label in linked.damaged:
            runner_xml.note_gap(source, 0, f"the XML of {label} does not show which cases passed")
        elif _has_xml(target) if source.label else len(linked.unread) > unread:
            unseen.append(label)
    for start in filtered:
        outcome, reason = _SKIPPED
        facts.results.add(
            folder=start, outcome=outcome, reason=reason, unavailable=True, origin=source.origin()
        )
    lost_xml.note(source, facts, unseen)
    linked.warn(
        "Unless you give the XML too, the run is incomplete. With a remote cache, test "
        f"with {shlex.join(LOCAL_XML_FLAGS)}."
    )
    if lost := {label: target.lost_xml for label, target in targets.items() if target.lost_xml}:
        source.omit(
            0,
            f"the XML of some tests, such as {min(lost)}, could not be read after the run",
            "Run them again, with --nocache_test_results.",
            sum(lost.values()),
        )
        outcomes = {_worst(targets[label])[0] for label in lost}
        source.omissions[-1].hides_cases = not outcomes.isdisjoint((Result.PASSED, Result.FLAKY))
    return facts


def _has_xml(target: build_events.TargetEvents) -> bool:
    return any(each.xml for test in target.configured.values() for each in test.attempts)


def _worst(target: build_events.TargetEvents) -> tuple[Result.Outcome, str]:
    """Any result outweighs none: Bazel aborts the configuration that a test's rule changes from."""
    verdicts = set(map(_verdict, target.configured.values()))
    found = (each for each in (_SKIPPED, *_STATUSES.values()) if each in verdicts)
    return max(found, key=lambda verdict: verdict[0], default=_NO_VERDICT)


def _verdict(test: build_events.ConfiguredTest) -> tuple[Result.Outcome, str]:
    if test.unbuilt or test.aborted & {"ANALYSIS_FAILURE", "LOADING_FAILURE"}:
        return _UNBUILT
    statuses = test.summaries & set(_STATUSES)
    if not statuses:
        # With no verdict, a failed run is still a failure, but passing runs may not be all.
        statuses = {tries[-1].status for tries in test.shards()} - {"PASSED", "FLAKY"}
    for status, verdict in _STATUSES.items():
        if status in statuses:
            return verdict
    if "SKIPPED" in test.aborted:
        return _SKIPPED
    return _HALTED if test.aborted else _NO_VERDICT
