"""What each of a cell's cases tries, whether the backend claims it, and what a probe counts as."""

import collections
import functools
import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from opcov.check import kernels
from opcov.check.declared import Signature
from opcov.check.verdict import Answer, Use
from opcov.merge.cases.case import FAILED, NO_RESULT, PASSES, Case
from opcov.merge.cases.variants import Variants
from opcov.model import cases as case_keys
from opcov.model import combinations, coverage, verified, versions
from opcov.model.axes import ATTRIBUTES, Axes
from opcov.model.combinations import Combination, Types
from opcov.model.ops import OpKey
from opcov.model.reasons import Reasons
from opcov.model.types import Spelling
from opcov.model.verified import Allowed
from opcov.proto.facts_pb2 import Registration, Result, Schema
from opcov.proto.report_pb2 import Cell, Row
from opcov.proto.report_pb2 import CombinationGroup as Group

_RAN = Group.PASSED, Group.WRONG, Group.UNJUDGED
# Past this many ways to give a case's types to the constraints, none is tried.
_MAX_READINGS = 1000


class Place(NamedTuple):
    """Where a cell is.

    Attributes:
        row: It has the op's schemas.
        chosen: The one opset that the report is for, or zero.
        complete: The inputs say all that the backend registers.
    """

    op: OpKey
    row: Row
    chosen: int
    complete: bool


class CountedProbe(NamedTuple):
    """A probe in a cell, and the outcome that it counts as there."""

    case: Case
    combination: Combination
    claim: "Group.Claim"
    outcome: "Result.Outcome"


class Combinations:
    """Fills in `Cell.combinations`."""

    def __init__(self, spelling: Spelling, variants: Variants, reasons: Reasons) -> None:
        self._spelling, self._variants, self._reasons = spelling, variants, reasons

    def add(self, cell: Cell, place: Place, cases: Sequence[Case]) -> list[CountedProbe]:
        """Takes a cell that has its registrations, and returns its probes in order."""
        if not any(case.probed is not None for case in cases) and not (
            any(case.observed and case.claimed_ids is None for case in cases)
            and any(schema.type_constraints for schema in place.row.schemas)
        ):
            return []
        schemas = _Schemas(place, self._spelling)
        tried = [(found, case) for case in cases if (found := self._tried(case, schemas))]
        if not any(case.observed for _, case in tried):
            return []
        tried.sort(key=lambda each: (bool(each[0].axes), each[0], each[1].name, each[1].reason))
        claims = _Claims(cell, schemas, [found for found, case in tried if case.probed in _RAN])
        alike: dict[tuple[Group.Outcome, Group.Claim, int], list[Combination]] = {}
        probes = []
        for found, case in tried:
            ended, claim = _ending(case), claims.of(found.opset, found.types)
            reason = case.reason or (case.listed.reason if case.listed else "")
            number = 0 if ended == Group.PASSED else self._reasons(reason)
            alike.setdefault((ended, claim, number), []).append(found)
            if case.probed is not None:
                is_broken = ended == Group.REFUSED and claim == Group.REGISTERED
                probes.append(
                    CountedProbe(case, found, claim, FAILED if is_broken else case.outcome)
                )
        for (ended, claim, number), own in sorted(alike.items()):
            for group in combinations.grouped(own):
                group.outcome, group.claim, group.reason = ended, claim, number
                cell.combinations.append(group)
        if probes and _is_lacking(probes, schemas):
            cell.lacking = True
        return probes

    def _tried(self, case: Case, schemas: "_Schemas") -> Combination | None:
        """Returns what a case tries: for a probe as far as it says, and else if it says all."""
        if case.probed is None and (case.outcome == NO_RESULT or case.claimed_ids is not None):
            return None
        opset, written, axes = self._variants.as_written(case, schemas.place.op)
        types = schemas.bind(opset, written)
        if case.probed is not None:
            return Combination(opset, types or schemas.spelled(written), _spell(axes))
        return Combination(opset, types, _spell(axes)) if types else None


class _Schemas:
    """An op's schemas.

    Attributes:
        spelled: Returns the types that a case writes, as a combination spells them.
        bind: Returns those by their constraints at an opset, or none if that is not certain.
    """

    def __init__(self, place: Place, spelling: Spelling) -> None:
        self.place, self.spelling = place, spelling
        self.starts = coverage.schema_starts_of(place.row)
        self._by_start = dict(zip(self.starts, place.row.schemas, strict=True))
        self.allowed = functools.cache(lambda opset: Allowed(self._at(opset), spelling))
        self.signature = functools.cache(lambda opset: Signature(self._at(opset), spelling))
        self.spelled, self.bind = functools.cache(self._spelled), functools.cache(self._bind)

    def since(self, opset: int) -> int:
        return verified.since_of(opset or self.place.chosen, self.starts)

    def _at(self, opset: int) -> Schema:
        return self._by_start.get(self.since(opset)) or Schema()

    def _spelled(self, written: tuple[str, ...]) -> Types:
        named = case_keys.constrained(written)
        return tuple((each, verified.plain_name(name, self.spelling)) for each, name in named)

    def _bind(self, opset: int, written: tuple[str, ...]) -> Types:
        allowed, stated = self.allowed(opset).types, self.spelled(written)
        if not (allowed and stated):
            return ()
        if all(constraint for constraint, _ in stated):
            bound = dict(stated)
            if len(bound) < len(stated) or not bound.keys() <= allowed.keys():
                return ()
        else:
            bound = self._only_reading(opset, {name for _, name in stated})
        fixed = {each: min(names) for each, names in allowed.items() if len(names) == 1}
        whole = bound and fixed | bound
        return tuple((each, whole[each]) for each in allowed if each in whole)

    def _only_reading(self, opset: int, names: set[str]) -> dict[str, str]:
        """Gives types to the constraints, if there is just one way that uses them all."""
        schema, allowed = self._at(opset), self.allowed(opset).types
        parameters = *schema.inputs, *schema.outputs
        literal = {verified.plain_name(each.type, self.spelling) for each in parameters}
        optional = allowed.keys() - {each.type for each in parameters if not each.optional}
        choices = [
            sorted(own & names) + ([""] if parameters and each in optional else []) or [""]
            for each, own in allowed.items()
        ]
        if math.prod(map(len, choices)) > _MAX_READINGS:
            return {}
        ways = [way for way in itertools.product(*choices) if names <= literal.union(way)]
        # What the ways agree on is certain, if they differ only in what a node can leave out.
        bound = {}
        for constraint, column in zip(allowed, zip(*ways, strict=True), strict=False):
            if len(set(column)) > 1 and constraint not in optional:
                return {}
            if len(set(column)) == 1 and column[0]:
                bound[constraint] = column[0]
        return bound


class _Claims:
    """What a cell's registrations say of each opset and types."""

    def __init__(self, cell: Cell, schemas: _Schemas, ran: Sequence[Combination]) -> None:
        self._schemas, self._place = schemas, schemas.place
        self._reach = [(each, coverage.reach(each, schemas.starts)) for each in cell.registrations]
        self._running = {schemas.since(each.opset) for each in ran}
        self.of = functools.cache(self._of)

    def _of(self, opset: int, types: Types) -> "Group.Claim":
        serving = [
            each
            for each, spans in self._reach
            if versions.contains(spans, opset or self._place.chosen or versions.OPEN)
        ]
        answer = self._answer(opset, types, serving) if serving else Answer.BLOCKED
        if answer == Answer.RUNS:
            return Group.REGISTERED
        if answer == Answer.BLOCKED:
            is_sure = self._place.complete and (opset or serving or not self._reach)
            return Group.NO_KERNEL if is_sure else Group.UNSTATED
        # A kernel that names no types claims no type in particular, but it does claim some.
        claims_some = any(not (r.types or r.run_time or r.conditions) for r in serving)
        is_broken = claims_some and self._schemas.since(opset) not in self._running
        return Group.REGISTERED if is_broken else Group.UNSTATED

    def _answer(self, opset: int, types: Types, serving: Sequence[Registration]) -> Answer:
        signature, canonical = self._schemas.signature(opset), self._schemas.spelling.canonical
        schema, bound = signature.schema, {each: canonical(name) for each, name in types}
        if not types:
            return Answer.UNKNOWN
        if "" not in bound and not (schema.inputs or schema.outputs):
            # With no schema, the case itself says what the constraints are.
            named = {slot.constraint for r in serving for whole in r.types for slot in whole.slots}
            schema = Schema()
            for each in sorted({*bound, *named} - {""}):
                schema.inputs.add(name=each, type=each, optional=True)
            signature = Signature(schema, signature.spelling)
        if "" in bound:
            signature = Signature(Schema(), signature.spelling)
            use = Use(self._place.op, opset, tuple(canonical(name) for _, name in types), ())
        else:
            inputs, outputs = (
                tuple(bound.get(each.type, None if each.optional else "") for each in side)
                for side in (schema.inputs, schema.outputs)
            )
            use = Use(self._place.op, opset, inputs, outputs)
        return kernels.takes(use, signature, serving)


def _ending(case: Case) -> "Group.Outcome":
    if case.probed is not None:
        return case.probed
    if case.observed:
        return Group.PASSED if case.outcome in PASSES else Group.FAILED
    return Group.EXPECTED_TO_PASS if case.outcome in PASSES else Group.EXPECTED_TO_FAIL


def _is_lacking(probes: Sequence[CountedProbe], schemas: _Schemas) -> bool:
    """A few refusals do not show that a backend lacks an op."""
    if any(probe.outcome or probe.case.probed in _RAN for probe in probes):
        return False
    refused = collections.defaultdict(set)
    for probe in probes:
        if probe.case.probed == Group.REFUSED:
            refused[schemas.since(probe.combination.opset)].add(probe.combination.types)
    current = [each.since for each in schemas.place.row.schemas if not each.deprecated]
    newest = schemas.since(0) if schemas.place.chosen else max(current, default=0)
    if not (allowed := schemas.allowed(newest)).types:
        return bool(refused)
    # Not every combination of the types is valid, so it is enough that most types were tried.
    tried = {each for types in refused[newest] for each in types}
    return 2 * len(tried) > sum(map(len, allowed.types.values()))


def _spell(axes: Axes) -> str:
    return " ".join(value if axis == ATTRIBUTES else f"{axis}={value}" for axis, value in axes)
