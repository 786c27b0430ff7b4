"""Applies the options that a role takes whatever the format, to the facts of one file."""

import fnmatch
import re
from typing import Any

from opcov.inputs.description import Input
from opcov.inputs.effects import Effects
from opcov.inputs.roles import EXCLUDE_OPS, NAME_PATTERN, STRIP_PREFIX
from opcov.model.cases import keys_of
from opcov.model.ops import OpKey
from opcov.model.options import Options
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts, Omission
from opcov.syntax.labels import label_path


def shape(facts: Facts, source: Source, given: Input, options: Options, effects: Effects) -> None:
    """Changes the facts in place. What it takes out goes to the source's omissions."""
    if options[STRIP_PREFIX] or options[EXCLUDE_OPS]:
        _rename(facts.declarations, "declaration", source, options, effects)
        if given.role.kind == "kernels":
            facts.backends_read.extend(sorted({each.backend for each in facts.registrations}))
        unit = "use" if given.role.kind == "used" else "registration"
        _rename(facts.registrations, unit, source, options, effects)
        _rename(facts.notes, "note", source, options, effects)
    for note in facts.notes:
        note.backend = note.backend or options.backend
    if given.label:
        for record in facts.records:
            record.supplier = label_path(given.label)
    for test in facts.tests:
        test.expected_to_fail |= given.role.name == "failing"
        test.default_backend = test.default_backend or options.backend
    for result in facts.results:
        result.backend = result.backend or options.backend
    if options[NAME_PATTERN]:
        _find_keys(facts, options[NAME_PATTERN], effects)


def _rename(listed: Any, unit: str, source: Source, options: Options, effects: Effects) -> None:
    """Strips the prefix of each fact's op, and takes out those that are excluded by either name."""
    prefix, kept = options[STRIP_PREFIX], []
    for fact in listed:
        written = OpKey.of(fact.op)
        if prefix and written.name.startswith(prefix) and written.name != prefix:
            fact.op.name = written.name.removeprefix(prefix)
            effects.matched(STRIP_PREFIX, prefix)
        names = {written.name, fact.op.name, str(written), str(OpKey.of(fact.op))}
        matching = [
            glob
            for glob in options[EXCLUDE_OPS]
            if any(fnmatch.fnmatchcase(n, glob) for n in names)
        ]
        for glob in matching:
            effects.matched(EXCLUDE_OPS, glob)
        if matching:
            source.omissions.append(
                Omission(
                    unit=unit,
                    name=str(written),
                    problem="excluded",
                    origin=fact.origin,
                    intended=True,
                )
            )
        else:
            kept.append(fact)
    if len(kept) < len(listed):
        del listed[:]
        listed.extend(kept)


def _find_keys(facts: Facts, pattern: str, effects: Effects) -> None:
    """What a test or a case states itself wins over what the pattern finds in its name."""
    search = re.compile(pattern).search
    verdicts = (result for result in facts.results if result.HasField("outcome"))
    named = [(test.name or test.label, test.keys) for test in facts.tests]
    named += [(result.name or result.label, result.keys) for result in verdicts]
    named += [(case.name, case.keys) for result in facts.results for case in result.cases]
    for name, keys in named:
        if (match := search(name)) and (found := keys_of(match.groupdict().items())):
            effects.matched(NAME_PATTERN, pattern)
            keys.update({**found, **keys})
