"""Applies the options that a role takes whatever the format, to the facts of one file."""

from typing import Any

from opcov.inputs.case_shaping import shape_tests
from opcov.inputs.description import Input
from opcov.inputs.effects import Effects
from opcov.inputs.roles import EXCLUDE_OPS, ONLY_BACKEND, RENAME, STRIP_PREFIX
from opcov.model.names import backends_in
from opcov.model.ops import OpKey, globs_matching, without_prefix
from opcov.model.options import Options
from opcov.model.renaming import parse_rule
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Facts, Omission
from opcov.syntax.labels import label_path


def shape(facts: Facts, source: Source, given: Input, options: Options, effects: Effects) -> None:
    """Changes the facts in place. What it takes out goes to the source's omissions."""
    if options[ONLY_BACKEND]:
        _keep_one_backend(facts, options, effects)
    if options[STRIP_PREFIX] or options[RENAME] or options[EXCLUDE_OPS]:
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
    if facts.tests or facts.results or facts.rests or given.role.kind == "tests":
        shape_tests(facts, source, given.role.name, options, effects)


def _keep_one_backend(facts: Facts, options: Options, effects: Effects) -> None:
    only = options[ONLY_BACKEND]
    facts.backends_read[:] = [name := options.backend or only]
    for listed in facts.registrations, facts.notes:
        # A mention has no backend as yet.
        kept: list[Any] = [
            e for e in listed if only.casefold() in backends_in((e.backend or only).casefold())
        ]
        for each in kept:
            each.backend = name
            effects.matched(ONLY_BACKEND, only)
        del listed[:]
        listed.extend(kept)


def _rename(listed: Any, unit: str, source: Source, options: Options, effects: Effects) -> None:
    """Rewrites the name of each fact's op, and takes out those that are excluded by any name."""
    prefix, kept = options[STRIP_PREFIX], []
    for fact in listed:
        written = OpKey.of(fact.op)
        if (op := without_prefix(written, prefix)) != written:
            fact.op.name = op.name
            effects.matched(STRIP_PREFIX, prefix)
        for rule in options[RENAME]:
            if renamed := parse_rule(rule).apply(op):
                effects.matched(RENAME, rule)
                fact.op.CopyFrom(OpKey(renamed.domain or op.domain, renamed.name).message())
                if unit == "registration" and renamed.domain:
                    fact.custom = True
                break
        matching = globs_matching(options[EXCLUDE_OPS], written, op, OpKey.of(fact.op))
        for glob in matching:
            effects.matched(EXCLUDE_OPS, glob)
        if matching and unit == "note" and fact.kind:
            continue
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
