"""Keeps the accounts of what the linker makes and leaves out, as a reader's are kept."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from absl import logging

from opcov.families.onnxruntime.units import Unit
from opcov.plugin import (
    Declaration,
    Facts,
    InputError,
    Omission,
    OpKey,
    OptionUse,
    Registration,
    globs_matching,
    place,
    without_prefix,
)

_Fact = TypeVar("_Fact", Declaration, Registration)

_PREFIX = ("--strip-prefix", "strip_prefix")
_EXCLUDE = ("--exclude-op", "exclude_ops")
# How many omissions of one file get a warning each.
_WARNINGS = 5
_LEFT_OUT = ", so it is left out"


def shaped(made: Iterable[_Fact], units: Sequence[Unit], facts: Facts) -> Iterator[_Fact]:
    """Applies `strip_prefix` and `exclude_ops`, and yields the facts that stay."""
    by_file = {unit.file: unit for unit in units}
    matched: set[str] = set()
    for fact in made:
        unit, written = by_file[fact.origin.file], OpKey.of(fact.op)
        op = without_prefix(written, unit.strip_prefix)
        if op != written:
            fact.op.name = op.name
            matched.update(f"{option} {unit.strip_prefix}" for option in _PREFIX)
        if globs := globs_matching(unit.exclude_ops, written, op):
            matched.update(f"{option} {glob}" for option in _EXCLUDE for glob in globs)
            _account_for(fact, written, unit, facts)
        else:
            yield fact
    for use in facts.option_uses:
        if use.option in matched and use.effect == OptionUse.MATCHED_NOTHING:
            use.effect = OptionUse.USED


def _account_for(fact: _Fact, op: OpKey, unit: Unit, facts: Facts) -> None:
    if isinstance(fact, Declaration) and fact.with_kernels:
        return
    kind = "declaration" if isinstance(fact, Declaration) else "registration"
    omission = Omission(
        unit=kind, name=str(op), problem="excluded", origin=fact.origin, intended=True
    )
    for given in facts.inputs:
        if given.role == unit.role and unit.file in given.files:
            given.omissions.append(omission)


def leave_out(facts: Facts, role: str, omissions: Iterable[Omission]) -> None:
    """Does as `Source.skip` and `Source.leave_out`, for files that have been read."""
    in_order = sorted(omissions, key=lambda each: (each.origin.file, each.origin.line))
    for file, group in itertools.groupby(in_order, lambda each: each.origin.file):
        own = list(group)
        for each in own[:_WARNINGS]:
            is_file = each.unit == "file"
            problem = f"left out, as {each.problem}" if is_file else each.problem + _LEFT_OUT
            logging.warning("%s", InputError(place(each.origin), problem, each.remedy))
        if len(own) > _WARNINGS:
            problem = f"{len(own) - _WARNINGS} more like these are left out"
            logging.warning("%s", InputError(file, problem, "The report's accounts name each."))
        for given in facts.inputs:
            if given.role == role and file in given.files:
                given.omissions.extend(own)
                if own[0].unit == "file":
                    given.files.remove(file)
