"""Bazel's build events, as `--build_event_json_file` writes them: how each test ended."""

import collections
import dataclasses
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from opcov.plugin import MAX_BYTES, InputError, Source, excerpt, json_text
from opcov.plugin.results import from_bazel, normal_label

REMEDY = "Run `bazel test --keep_going --build_event_json_file=FILE` again, to its end."

# The exit codes that leave a whole run: all passed, some did not build, some failed, or a filter
# left none. With 38 and 45, only the upload to a build event service failed.
EXITS_OF_A_WHOLE_RUN = (0, 1, 3, 4, 38, 45)

_TARGET_EVENTS = ("targetConfigured", "targetCompleted", "testResult", "testSummary")
_FILTER = re.compile(r"--(test_(?:tag|size|timeout|lang)_filters)[= ](.*)")
_WILDCARD = re.compile(r"@*(//[^:]*?)(?:(/?\.\.\.)(?::.*)?|:(?:all|all-targets|\*))")


class Attempt(NamedTuple):
    """One try at one shard of one run of a test, and the URI of its XML, if it has one."""

    run: int
    shard: int
    number: int
    status: str
    xml: str


@dataclasses.dataclass
class ConfiguredTest:
    """What one invocation says of a test in one configuration, in Bazel's own words.

    Attributes:
        summaries: Its `overallStatus`, or "NO_STATUS".
        attempts: Its tries, in any order.
        unbuilt: Its build failed.
        aborted: Bazel's reasons for giving up on it.
    """

    summaries: set[str] = dataclasses.field(default_factory=set)
    attempts: list[Attempt] = dataclasses.field(default_factory=list)
    unbuilt: bool = False
    aborted: set[str] = dataclasses.field(default_factory=set)

    def shards(self) -> list[list[Attempt]]:
        """Returns the tries at each shard of each run, first to last."""
        tries = collections.defaultdict(list)
        for attempt in sorted(self.attempts):
            tries[attempt.run, attempt.shard].append(attempt)
        return list(tries.values())


@dataclasses.dataclass
class TargetEvents:
    """What the events say of one label.

    Attributes:
        is_test: False if it is known to be something else.
        tags: Its tags.
        configured: How it did, by invocation and configuration.
        lost_xml: How many of its XML files could not be saved along with these events.
    """

    is_test: bool = True
    tags: list[str] = dataclasses.field(default_factory=list)
    configured: dict[tuple[int, str], ConfiguredTest] = dataclasses.field(
        default_factory=lambda: collections.defaultdict(ConfiguredTest)
    )
    lost_xml: int = 0


class BuildEvents(NamedTuple):
    """The tests by label, and how the labels start of those that a filter may have left out."""

    tests: dict[str, TargetEvents]
    filtered: tuple[str, ...]


def run(source: Source) -> BuildEvents:
    """Reads a whole run, or several in a row.

    A run that did not reach its end is refused: tests that it does not mention would keep their
    expectation, and so read as passing.
    """
    targets: dict[str, TargetEvents] = collections.defaultdict(TargetEvents)
    line, invocation, ended, failed = 0, 0, False, False
    starts: dict[int, list[str]] = collections.defaultdict(list)
    filtered = set()
    for line, event in _events(source):
        invocation += "started" in event
        try:
            _check(source, line, event)
            failed |= event.get("finished", {}).get("exitCode", {}).get("code") == 1
            _note(targets, invocation, event)
            if "optionsParsed" in event and _has_filter(event["optionsParsed"].get("cmdLine", ())):
                filtered.add(invocation)
            for pattern in event["id"].get("pattern", {}).get("pattern", ()):
                starts[invocation] += _label_starts(pattern)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            keys = excerpt(", ".join(event))
            problem = f"this is JSON, but not a Bazel build event: its keys are {keys}"
            raise source.error(
                line, problem, f"Give JUnit XML or build events. {REMEDY}"
            ) from error
        ended = bool(event.get("lastMessage")) or (ended and "started" not in event)
    if not ended:
        raise source.error(line, "the event file is cut off: its last event is missing", REMEDY)
    if failed and not targets:
        raise source.error(0, "the build failed before it reached any test", REMEDY)
    tests = {label: target for label, target in targets.items() if target.is_test}
    for target in tests.values():
        for (number, _), test in target.configured.items():
            # Without --build_tests_only, what a filter leaves out is built, and no more.
            if number in filtered and test == ConfiguredTest():
                test.aborted.add("SKIPPED")
    return BuildEvents(tests, tuple(sorted({start for each in filtered for start in starts[each]})))


def _has_filter(flags: list[str]) -> bool:
    """The last value of a flag holds, and an empty one takes the filter away."""
    return any({found[1]: found[2] for found in map(_FILTER.match, flags) if found}.values())


def _label_starts(pattern: str) -> list[str]:
    """Returns how the labels of a pattern's tests start. A suite can have tests anywhere."""
    if not (found := _WILDCARD.fullmatch(pattern)):
        return [] if pattern.startswith("-") else [""]
    return [f"{found[1]}:", *([found[1].removesuffix("/") + "/"] if found[2] else [])]


def _events(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    """A large build's events are past the limit for a file, so there it holds for each line."""
    remedy = f"The event file may be cut off. {REMEDY}"
    if not (os.path.isfile(source.path) and source.path.stat().st_size > MAX_BYTES):
        yield from json_text.objects(source, remedy)
        return
    with source.path.open("rb") as file:
        for line, data in enumerate(iter(lambda: file.readline(MAX_BYTES), b""), 1):
            if len(data) == MAX_BYTES:
                problem = f"this line is larger than the limit of {MAX_BYTES // 2**20} MiB"
                raise source.error(line, problem, "Check that it is the right file.")
            try:
                yield from ((line, e) for _, e in json_text.objects(source.holding(data), remedy))
            except InputError as error:
                raise source.error(line, error.problem, error.remedy) from error


def _check(source: Source, line: int, event: dict[str, Any]) -> None:
    reason = event.get("aborted", {}).get("reason")
    exit_code = event.get("finished", {}).get("exitCode", {})
    if exit_code.get("name") == "INTERRUPTED" or reason == "USER_INTERRUPTED":
        raise source.error(line, "the run was interrupted", REMEDY)
    if (code := int(exit_code.get("code", 0))) not in EXITS_OF_A_WHOLE_RUN:
        problem = f"Bazel gave up, with exit code {code} ({exit_code.get('name', 'unnamed')})"
        raise source.error(line, problem, REMEDY)
    if reason in ("NO_ANALYZE", "NO_BUILD"):
        raise source.error(line, "no test ran, because of --nobuild or --noanalyze", REMEDY)
    if reason and {"pattern", "patternSkipped"} & set(event["id"]):
        raise source.error(
            line, "the tests did not build: their BUILD files did not load", f"Fix them. {REMEDY}"
        )


def _note(targets: dict[str, TargetEvents], invocation: int, event: dict[str, Any]) -> None:
    kind = next((kind for kind in _TARGET_EVENTS if kind in event["id"]), None)
    if not kind or "aspect" in event["id"][kind]:
        return
    identity = event["id"][kind]
    target = targets[normal_label(from_bazel(str(identity["label"])))]
    if kind == "targetConfigured" and "aborted" not in event:
        body = event["configured"]
        target.is_test = "testSize" in body or "_test " in body.get("targetKind", "")
        target.tags = [from_bazel(str(tag)) for tag in body.get("tag", [])]
        target.lost_xml += min(max(int(body.get("lostXml", 0)), 0), 10**6)
        return
    configured = target.configured[invocation, str(identity.get("configuration", {}).get("id"))]
    if "aborted" in event:
        configured.aborted.add(str(event["aborted"].get("reason", "UNKNOWN")))
    elif kind == "targetCompleted":
        configured.unbuilt |= not event["completed"].get("success")
    elif kind == "testSummary":
        status = str(event[kind].get("overallStatus", "NO_STATUS"))
        has_failed = status == "NO_STATUS" and "failed" in event[kind]
        configured.summaries.add("FAILED" if has_failed else status)
    else:
        run, shard, number = (int(identity.get(key, 1)) for key in ("run", "shard", "attempt"))
        outputs = event[kind].get("testActionOutput", [])
        xml = next((each.get("uri", "") for each in outputs if each.get("name") == "test.xml"), "")
        status = str(event[kind].get("status", "NO_STATUS"))
        configured.attempts.append(Attempt(run, shard, number, status, str(xml)))


def essentials(label: str, target: TargetEvents) -> Iterator[dict[str, Any]]:
    """Yields events that say of a test what Bazel's did, less the places of its XML.

    Bazel's own hold clock times, this machine's paths, and the user's whole environment.
    """
    body = {"targetKind": "any_test rule", "tag": target.tags}
    lost = {"lostXml": target.lost_xml} if target.lost_xml else {}
    yield {"id": {"targetConfigured": {"label": label}}, "configured": body | lost}
    for number, key in enumerate(sorted(target.configured), 1):
        configured = target.configured[key]
        identity = {"label": label, "configuration": {"id": str(number)}}
        if configured.unbuilt:
            yield {"id": {"targetCompleted": identity}, "completed": {}}
        for reason in sorted(configured.aborted):
            yield {"id": {"targetCompleted": identity}, "aborted": {"reason": reason}}
        for each in sorted(configured.attempts):
            tried = identity | {"run": each.run, "shard": each.shard, "attempt": each.number}
            yield {"id": {"testResult": tried}, "testResult": {"status": each.status}}
        for status in sorted(configured.summaries):
            yield {"id": {"testSummary": identity}, "testSummary": {"overallStatus": status}}
