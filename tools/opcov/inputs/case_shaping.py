"""Applies a role and its options to the tests and results of one file."""

import re
from collections.abc import Iterator

from opcov.inputs.effects import Effects
from opcov.inputs.roles import NAME_PATTERN, REST_PASSES, UNAVAILABLE
from opcov.model import cases
from opcov.model.axes import AXIS_KEYS, chosen_axes, is_named
from opcov.model.options import Options
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts, Rest, Result, Test


def shape_tests(
    facts: Facts, source: Source, role: str, options: Options, effects: Effects
) -> None:
    """Changes the facts in place."""
    mark = {"failing": "expected_to_fail", "skipped": "skipped", "collected": "collected"}.get(role)
    backend, file = options.backend, source.name
    for test in facts.tests:
        if mark:
            setattr(test, mark, True)
        if backend and not test.default_backend:
            test.default_backend = backend
        if test.origin.file != file:
            test.listed_in = file
    if role in ("failing", "skipped") and not facts.rests:
        facts.rests.add(backend=backend, origin=source.origin())
    if options[REST_PASSES]:
        for rest in facts.rests:
            rest.suite = Rest.COLLECTED_OR_RECORDS
    for result in facts.results:
        result.backend = result.backend or backend
    groups = _apply_pattern(facts, options[NAME_PATTERN], effects) if options[NAME_PATTERN] else ()
    for result in facts.results:
        result.axes[:] = sorted({*result.axes, *groups, *chosen_axes(result, options[AXIS_KEYS])})
        for name in options[AXIS_KEYS]:
            if any(is_named(axis, name) for axis in result.axes):
                effects.matched(AXIS_KEYS, name)
    if options[UNAVAILABLE]:
        search = re.compile(options[UNAVAILABLE]).search
        for case in (case for result in facts.results for case in result.cases):
            case.unavailable |= case.outcome == Result.NO_RESULT and bool(search(case.reason))


def _apply_pattern(facts: Facts, pattern: str, effects: Effects) -> list[str]:
    """Gives each name the keys that a pattern finds in it, and returns those that are axes.

    What a test or a case states itself wins over what the pattern finds.
    """
    regex = re.compile(pattern)
    axes = sorted({group.lower() for group in regex.groupindex} - cases.KEYS)
    for name, group, named in _named(facts):
        if found := next(filter(None, _searched(regex, name, group)), None):
            effects.matched(NAME_PATTERN, pattern)
            named.keys.update({**found, **named.keys})
            if isinstance(named, Test):
                named.axes[:] = sorted({*named.axes, *axes})
    return axes


def _named(facts: Facts) -> Iterator[tuple[str, str, Test | Result | Result.Case]]:
    for test in facts.tests:
        yield test.name or test.label, test.keys.get("suite", "") if test.is_case else "", test
    for result in facts.results:
        if result.HasField("outcome"):
            yield result.name or result.label, "", result
        if not result.claims:
            yield from ((case.name, case.group, case) for case in result.cases)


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
