"""Applies a role and its options to the tests and results of one file, and reads their names."""

import re
from collections.abc import Iterator, MutableMapping

from opcov.inputs.effects import Effects
from opcov.inputs.roles import NAME_PATTERN, REST_PASSES, UNAVAILABLE
from opcov.model import cases
from opcov.model.options import Options
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts, Outcomes, Rest, Result

# The keys that a case can spell out in its name, as a test can.
_SPELLED = {"op", "domain", "case", "opset", *cases.TYPE_KEYS, *cases.BACKEND_KEYS}


def shape_tests(
    facts: Facts, source: Source, role: str, options: Options, effects: Effects
) -> None:
    """Changes the facts in place."""
    for test in facts.tests:
        test.expected_to_fail |= role == "failing"
        test.skipped |= role == "skipped"
        test.collected |= role == "collected"
        test.default_backend = test.default_backend or options.backend
    if role in ("failing", "skipped") and not facts.rests:
        facts.rests.add(backend=options.backend, origin=source.origin())
    for rest in facts.rests if options[REST_PASSES] else ():
        rest.suite = Rest.COLLECTED_OR_RECORDS
    for outcomes in facts.outcomes:
        outcomes.backend = outcomes.backend or options.backend
    for result in facts.results:
        result.backend = result.backend or options.backend
    if options[NAME_PATTERN]:
        _find_keys(facts, options[NAME_PATTERN], effects)
    for result in facts.results:
        _read_spelled_keys(result)
    if options[UNAVAILABLE]:
        search = re.compile(options[UNAVAILABLE]).search
        ended: list[Result.Case | Outcomes.Group] = [
            *(case for result in facts.results for case in result.cases),
            *(group for outcomes in facts.outcomes for group in outcomes.groups),
        ]
        for case in ended:
            case.unavailable |= case.outcome == Result.NO_RESULT and bool(search(case.reason))


def _read_spelled_keys(result: Result) -> None:
    target = result.id or result.suite * ("/" in result.suite)
    for case in result.cases:
        # Bazel makes up a case for a target that writes no XML. That has the target's own keys.
        if "__" in case.name and not (target and case.name.lstrip("/").startswith(target)):
            _, *parts = cases.split_parameters(case.name)[0].split("__")
            for key, value in cases.spelled_keys(parts).items():
                if value and key in _SPELLED:
                    case.keys.setdefault(key, value)


def _find_keys(facts: Facts, pattern: str, effects: Effects) -> None:
    """What a test or a case states itself wins over what the pattern finds in its name."""
    regex = re.compile(pattern)
    for name, group, keys in _named(facts):
        if found := next(filter(None, _searched(regex, name, group)), None):
            effects.matched(NAME_PATTERN, pattern)
            keys.update({**found, **keys})


def _named(facts: Facts) -> Iterator[tuple[str, str, MutableMapping[str, str]]]:
    for test in facts.tests:
        yield test.name or test.label, test.keys.get("suite", "") * test.is_case, test.keys
    for result in facts.results:
        if result.HasField("outcome"):
            yield result.name or result.label, "", result.keys
        for case in result.cases:
            yield case.name, case.group, case.keys


def _searched(regex: re.Pattern[str], name: str, group: str) -> Iterator[dict[str, str]]:
    """Tries a name, then that less its parameters, and then each after its class or suite."""
    bare = cases.split_parameters(name)[0]
    for prefix in dict.fromkeys(("", group and f"{group}.")):
        for text in dict.fromkeys((name, bare)):
            if match := regex.search(prefix + text):
                # A group such as `.+` must not run on into the parameters.
                edge, spans = len(prefix + bare), map(match.span, regex.groupindex)
                if not any(start < edge < end for start, end in spans):
                    yield cases.keys_of(match.groupdict().items())
