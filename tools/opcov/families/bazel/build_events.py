"""Bazel's build events, as `--build_event_json_file` writes them: how each test ended."""

import dataclasses
import urllib.parse
from collections.abc import Iterator
from typing import Any

from opcov.model.errors import excerpt
from opcov.plugin import Source
from opcov.syntax import json_text
from opcov.syntax.labels import from_bazel, normal_label

REMEDY = "Run `bazel test --keep_going --build_event_json_file=FILE` again, to its end."

_TARGET_EVENTS = ("targetConfigured", "targetCompleted", "testResult", "testSummary")
_PAYLOADS = ("aborted", "configured", "completed", "testResult", "testSummary")
_FIELDS = (
    "label run shard attempt reason testSize targetKind tag success status overallStatus failed"
).split()


@dataclasses.dataclass(frozen=True, order=True)
class Attempt:
    """One try at one shard of one run of a test."""

    run: int
    shard: int
    number: int
    status: str
    # Where its XML was written, if that was a local file.
    xml: str


@dataclasses.dataclass
class Target:
    """What the events say of one test, in Bazel's own words.

    Attributes:
        is_test: False if it is known to be something else.
        tags: Its tags.
        summaries: The `overallStatus` of each configuration, or "NO_STATUS".
        attempts: Its tries, in any order.
        unbuilt: Its build failed.
        aborted: Bazel's reasons for giving up on it.
    """

    is_test: bool = True
    tags: list[str] = dataclasses.field(default_factory=list)
    summaries: set[str] = dataclasses.field(default_factory=set)
    attempts: list[Attempt] = dataclasses.field(default_factory=list)
    unbuilt: bool = False
    aborted: set[str] = dataclasses.field(default_factory=set)

    def last_attempts(self) -> list[Attempt]:
        """Returns the last try at each shard of each run."""
        return list({(each.run, each.shard): each for each in sorted(self.attempts)}.values())


def tests(source: Source) -> dict[str, Target]:
    """Returns the tests of a whole run, by label.

    A run that did not reach its end is refused: tests that it does not mention would keep their
    expectation, and so read as passing.
    """
    targets: dict[str, Target] = {}
    line, ended = 0, False
    for line, event in json_text.objects(source, f"The event file may be cut off. {REMEDY}"):
        try:
            _check(source, line, event)
            _note(targets, event)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            keys = excerpt(", ".join(event))
            problem = f"this is JSON, but not a Bazel build event: its keys are {keys}"
            raise source.error(
                line, problem, f"Give JUnit XML or build events. {REMEDY}"
            ) from error
        ended = bool(event.get("lastMessage")) or (ended and "started" not in event)
    if not ended:
        raise source.error(line, "the event file is cut off: its last event is missing", REMEDY)
    return {label: target for label, target in targets.items() if target.is_test}


def _check(source: Source, line: int, event: dict[str, Any]) -> None:
    reason = event.get("aborted", {}).get("reason")
    exit_name = event.get("finished", {}).get("exitCode", {}).get("name")
    if exit_name == "INTERRUPTED" or reason == "USER_INTERRUPTED":
        raise source.error(line, "the run was interrupted", REMEDY)
    if reason and {"pattern", "patternSkipped"} & set(event["id"]):
        raise source.error(
            line, "the tests did not build: their BUILD files did not load", f"Fix them. {REMEDY}"
        )


def _kind(event: dict[str, Any]) -> str | None:
    """Returns the kind of an event that is about a target itself, and not an aspect of it."""
    kind = next((kind for kind in _TARGET_EVENTS if kind in event["id"]), None)
    return kind if kind and "aspect" not in event["id"][kind] else None


def _note(targets: dict[str, Target], event: dict[str, Any]) -> None:
    kind = _kind(event)
    if not kind:
        return
    identity = event["id"][kind]
    target = targets.setdefault(normal_label(from_bazel(str(identity["label"]))), Target())
    if "aborted" in event:
        target.aborted.add(event["aborted"].get("reason", "UNKNOWN"))
    elif kind == "targetConfigured":
        configured = event["configured"]
        target.is_test = "testSize" in configured or "_test " in configured.get("targetKind", "")
        target.tags = [from_bazel(str(tag)) for tag in configured.get("tag", [])]
    elif kind == "targetCompleted":
        target.unbuilt |= not event["completed"].get("success")
    elif kind == "testSummary":
        summary = event[kind]
        status = summary.get("overallStatus", "NO_STATUS")
        target.summaries.add("FAILED" if status == "NO_STATUS" and "failed" in summary else status)
    else:
        run, shard, number = (int(identity.get(key, 1)) for key in ("run", "shard", "attempt"))
        result = event[kind]
        status = str(result.get("status", "NO_STATUS"))
        target.attempts.append(Attempt(run, shard, number, status, _xml(result)))


def _xml(result: dict[str, Any]) -> str:
    for output in result.get("testActionOutput", []):
        uri = urllib.parse.urlsplit(output.get("uri", ""))
        if output.get("name") == "test.xml" and uri.scheme == "file":
            return from_bazel(urllib.parse.unquote(uri.path))
    return ""


def essentials(source: Source) -> Iterator[dict[str, Any]]:
    """Yields the events that `tests` reads, cut down to what it reads of them.

    The rest holds clock times, this machine's paths, and the user's whole environment.
    """
    for _, event in json_text.objects(source, REMEDY):
        if kind := _kind(event):
            payloads = {name: _only(event[name]) for name in _PAYLOADS if name in event}
            yield {"id": {kind: _only(event["id"][kind])}, **payloads}


def _only(body: dict[str, Any]) -> dict[str, Any]:
    """A summary's `failed` lists logs, but only whether it is there matters."""
    return {key: [] if key == "failed" else body[key] for key in _FIELDS if key in body}
