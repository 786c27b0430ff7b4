"""Which combinations of schema version and types count, and how many of them are verified."""

import bisect
import collections
import math
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from opcov.model import combinations, coverage
from opcov.model.combinations import Combination, Types
from opcov.model.data_types import DataTypes, elements
from opcov.model.reports import chosen_opset, counted_rows
from opcov.model.types import Spelling
from opcov.proto.facts_pb2 import Schema
from opcov.proto.report_pb2 import Cell, CombinationGroup, Report, Row, Verified

_TRIED = (
    CombinationGroup.PASSED,
    CombinationGroup.WRONG,
    CombinationGroup.REFUSED,
    CombinationGroup.UNJUDGED,
    CombinationGroup.FAILED,
)
# Counts of combinations by element type, and of them all under this key.
_ALL = ""
_Tally = collections.Counter[str]


class Versioned(NamedTuple):
    """A combination, by the opset at which its schema starts."""

    since: int
    types: Types


def versioned(found: Iterable[Combination], starts: Sequence[int]) -> set[Versioned]:
    """Returns the combinations that some cases try. With no schema, each opset stands for one."""
    return {Versioned(since_of(each.opset, starts), each.types) for each in found}


def since_of(opset: int, starts: Sequence[int]) -> int:
    """Returns where the schema of an opset starts. No opset can only be that of a lone schema."""
    at = bisect.bisect(starts, opset) if opset else int(len(starts) == 1)
    return starts[at - 1] if at else opset


def of_cell(cell: Cell, starts: Sequence[int]) -> set[Versioned]:
    """Returns those that have an observed pass, and for which no probe went wrong."""
    passed = versioned(combinations.ending(cell, CombinationGroup.PASSED), starts)
    return passed - versioned(combinations.ending(cell, CombinationGroup.WRONG), starts)


def plain_name(written: str, spelling: Spelling) -> str:
    """Returns a type as a combination spells it."""
    return spelling.unwrap(spelling.canonical(written))


class Allowed:
    """The combinations of types that one schema allows.

    Attributes:
        types: Those of each constraint. It is empty if the schema does not say.
        auxiliary: The constraints that are not of the op's data.
    """

    def __init__(self, schema: Schema, spelling: Spelling) -> None:
        self._spelling, self.auxiliary = spelling, DataTypes(schema, spelling).auxiliary
        self.types = {
            each.constraint: {plain_name(name, spelling) for name in each.types}
            for each in schema.type_constraints
            if each.types
        }

    def count(self) -> _Tally:
        """Counts them all, and those whose data has each element type."""
        factors = self._factors()
        total = math.prod(map(len, factors))
        tally = _Tally({_ALL: total})
        for name in frozenset().union(*(choice for factor in factors for choice in factor)):
            others = (sum(name not in choice for choice in factor) for factor in factors)
            tally[name] = total - math.prod(others)
        return tally

    def among(self, found: Iterable[Types]) -> list[Types]:
        """Returns those of some that it allows, less any that leaves out a part of another."""
        kept = [
            types
            for types in found
            if types and all(name in self.types.get(constraint, ()) for constraint, name in types)
        ]
        return [
            types
            for types in kept
            if len(types) == len(self.types) or not any(set(types) < set(each) for each in kept)
        ]

    def _factors(self) -> list[list[frozenset[str]]]:
        """Returns the element types of each choice, for each thing that there is to choose.

        Two constraints are one such thing if the types of one hold those of the other, as a
        sequence holds its tensors.
        """
        left, factors = list(self.types), []
        while left:
            own = self.types[constraint := left.pop(0)]
            is_data = constraint not in self.auxiliary
            choices: Sequence[Sequence[str]] = [[name] * is_data for name in own]
            for other in left:
                if pairs := self._held(own, self.types[other]):
                    left.remove(other)
                    choices = pairs
                    break
            factors.append([elements(each, self._spelling) for each in choices])
        return factors

    def _held(self, own: set[str], others: set[str]) -> list[tuple[str, str]]:
        """Returns the pairs of a container and its content, if every type is in such a pair."""
        pairs = {(a, b) for a in own if (b := self._content(a)) in others}
        pairs |= {(a, b) for b in others if (a := self._content(b)) in own}
        if own == others or own | others != {name for pair in pairs for name in pair}:
            return []
        return [*pairs, *((name, name) for name in own & others)]

    def _content(self, name: str) -> str:
        return self._spelling.unwrap(name.partition("(")[2][:-1])


def add_to(report: Report) -> None:
    """Fills in what is verified, in the cells and the totals of each backend that can tell."""
    if not any(cell.combinations for row in report.rows for cell in row.cells[:]):
        return
    rows, spelling = counted_rows(report), Spelling(report.conventions)
    totals = {
        column: (_Tally(), _Tally())
        for column in range(len(report.backends))
        if any(row.cells[column].combinations for row in rows)
    }
    for row in rows:
        counter = RowCounter(row, chosen_opset(report, row.op.domain) or 0, spelling)
        for column, (all_verified, all_counted) in totals.items():
            if not (cell := row.cells[column]).waivers:
                parts = counter.by_schema(cell).values()
                verified, counted = (sum((each[at] for each in parts), _Tally()) for at in (0, 1))
                if counted:
                    cell.verified.CopyFrom(_share(verified, counted, _ALL))
                all_verified.update(verified)
                all_counted.update(counted)
    for column, (verified, counted) in totals.items():
        backend = report.backends[column]
        backend.verified.CopyFrom(_share(verified, counted, _ALL))
        for name in counted.keys() - {_ALL}:
            backend.verified_by_type[name].CopyFrom(_share(verified, counted, name))


def _share(verified: _Tally, counted: _Tally, name: str) -> Verified:
    return Verified(verified=verified[name], combinations=counted[name])


class RowCounter:
    """Counts the combinations of one op."""

    def __init__(self, row: Row, chosen: int, spelling: Spelling) -> None:
        self._starts, self._spelling = coverage.schema_starts_of(row), spelling
        self._deprecated = {each.since for each in row.schemas if each.deprecated}
        self._allowed = {
            each.since: allowed
            for each in row.schemas
            if not chosen or each.since == since_of(chosen, self._starts)
            if not each.deprecated and (allowed := Allowed(each, spelling)).types
        }
        self._declared = {since: allowed.count() for since, allowed in self._allowed.items()}

    def by_schema(self, cell: Cell) -> dict[int, tuple[_Tally, _Tally]]:
        """Counts a cell's verified combinations and all that it has, by their schema's start."""
        good = _by_schema(of_cell(cell, self._starts))
        tried = _by_schema(versioned(combinations.ending(cell, *_TRIED), self._starts))
        found = {}
        for since, allowed in self._allowed.items():
            own = self._tally(allowed.among(good[since]), allowed.auxiliary)
            found[since] = own, self._declared[since] | own
        for since in sorted(tried.keys() - self._allowed.keys() - self._deprecated):
            # A case that states no opset is of none of an op's several schemas in particular.
            if since or not self._allowed:
                found[since] = self._tally(good[since]), self._tally(tried[since])
        return found

    def _tally(self, found: Iterable[Types], auxiliary: Collection[str] = ()) -> _Tally:
        tally = _Tally()
        for types in found:
            data = [name for constraint, name in types if constraint not in auxiliary]
            tally.update((_ALL, *elements(data, self._spelling)))
        return tally


def _by_schema(found: Iterable[Versioned]) -> dict[int, list[Types]]:
    by_schema = collections.defaultdict(list)
    for since, types in found:
        by_schema[since].append(types)
    return by_schema
