"""Applies `strip_prefix` and `exclude_ops` to what the linker makes, as to any other fact."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from opcov.families.onnxruntime.units import Unit
from opcov.plugin import (
    Declaration,
    Facts,
    Omission,
    OpKey,
    OptionUse,
    Registration,
    globs_matching,
    without_prefix,
)

_Fact = TypeVar("_Fact", Declaration, Registration)

_PREFIX = ("--strip-prefix", "strip_prefix")
_EXCLUDE = ("--exclude-op", "exclude_ops")


def shaped(made: Iterable[_Fact], units: Sequence[Unit], facts: Facts) -> Iterator[_Fact]:
    """Yields those that are not excluded, renamed. The others go to the accounts in `facts`."""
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
