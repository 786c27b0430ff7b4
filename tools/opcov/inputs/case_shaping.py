"""Applies a role and its options to the tests and results of one file."""

import re
from collections.abc import Iterator

from opcov.inputs.effects import Effects
from opcov.inputs.roles import NAME_PATTERN, REST_PASSES, UNAVAILABLE
from opcov.model import cases
from opcov.model.axes import AXIS_KEYS, is_named, settle_axes, sort_keys
from opcov.model.options import Options
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts, Rest, Result, Test
from opcov.syntax.claims import ClaimedRows, claims_result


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
        result.axes.extend(groups)
        sort_keys(result, options[AXIS_KEYS])
        for name in options[AXIS_KEYS]:
            if any(is_named(axis, name) for axis in result.axes):
                effects.matched(AXIS_KEYS, name)
    if options[UNAVAILABLE]:
        search = re.compile(options[UNAVAILABLE]).search
        for case in (case for result in facts.results for case in result.cases):
            case.unavailable |= case.outcome == Result.NO_RESULT and bool(search(case.reason))


def gather_claims(facts: Facts) -> None:
    """Makes one case of the claims that name an op, and differ only in names and measurements.

    The facts must be masked by now: of most names only a hash is kept, which must tell no secret.
    """
    for result in facts.results:
        if not result.claims or any(case.count for case in result.cases):
            continue
        settle_axes([result])
        axes, claims = result.axes[:], dict[object, ClaimedRows]()
        for case in result.cases:
            keys = {key: case.keys[key] for key in case.keys if key in cases.KEYS or key in axes}
            name = "" if "op" in keys else case.name
            kind = name, case.outcome, case.reason, *sorted(keys.items())
            if not (claim := claims.get(kind)):
                claim = claims[kind] = ClaimedRows(
                    keys, case.outcome, case.reason, case.name, case.line
                )
            types = cases.types_in(keys.get("types", ""))
            opset = cases.opset_in(keys.get("opset", ""))
            own = [(axis, keys[axis]) for axis in axes if axis in keys]
            whole = cases.whole_name(case.group, case.name, types, opset, own)
            claim.ids.append(cases.case_id(whole))
        del result.cases[:], result.open_keys[:], result.run_keys[:]
        result.MergeFrom(claims_result(claims.values(), result.origin))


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
        made_up = cases.made_up_names(result) if result.label else ()
        for case in () if result.claims else result.cases:
            is_target = any(map(case.name.__contains__, made_up))
            yield (result.name, "", case) if is_target else (case.name, case.group, case)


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
