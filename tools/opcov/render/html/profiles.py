"""Works out the looks of cells, once for all the cells that are alike.

Messages are given as bytes, which can be keys. A cell comes without its registrations, which come
apart as shapes: registrations with no place and no types.
"""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from opcov.model import coverage
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Cell, Counts
from opcov.render.html import cell_looks
from opcov.render.html.cell_looks import Setting, Steps, Timeline
from opcov.render.html.numbering import Numbering

# How many cases passed, failed and were flaky.
Cases = tuple[int, int, int]
NO_CASES = 0, 0, 0

_Shapes = tuple[bytes, ...]


class Group(NamedTuple):
    """What some types have in common in a cell.

    Attributes:
        taking: The positions of the registrations that take them.
        silent: The positions of those that do not say.
        cases: How the cases with one of these types ended.
    """

    taking: tuple[int, ...]
    silent: tuple[int, ...]
    cases: Cases


class Profile(NamedTuple):
    """The numbers of a cell's timelines: for all types, and for each group of types."""

    overall: int
    by_group: tuple[int, ...]


class Profiler:
    """Finds the profiles of the cells that have one setting.

    Attributes:
        number: Returns the number of a cell's profile, given the cell, its shapes and its groups.
    """

    def __init__(
        self, setting: Setting, timelines: Numbering[Timeline], profiles: Numbering[Profile]
    ) -> None:
        self._setting, self._timelines, self._profiles = setting, timelines, profiles
        self.number = functools.cache(self._number)
        self._overall = functools.cache(self._find_overall)
        self._steps = functools.cache(self._find_steps)
        self._typed = functools.cache(self._find_typed)

    def _number(self, cell: bytes, shapes: _Shapes, groups: Sequence[Group]) -> int:
        def distinct(positions: Sequence[int]) -> _Shapes:
            return tuple(sorted({shapes[position] for position in positions}))

        every, brief = distinct(range(len(shapes))), _in_brief(cell)
        overall = self._overall(cell, every)
        by_group = (
            self._typed(cell if any(n) else brief, every, distinct(taking), distinct(silent), n)
            if self._setting.in_parts and (shapes or brief != cell)
            else overall
            for taking, silent, n in groups
        )
        return self._profiles[Profile(overall, tuple(by_group))]

    def _find_overall(self, cell: bytes, shapes: _Shapes) -> int:
        setting, whole = self._setting, _whole(cell, shapes)
        counts = coverage.counts_at_an_opset(setting.row, whole, setting.chosen)
        steps = self._steps(cell if counts else _in_brief(cell), shapes)
        return self._timelines[cell_looks.overall(setting, whole)._replace(steps=steps)]

    def _find_steps(self, cell: bytes, shapes: _Shapes) -> Steps:
        return cell_looks.steps(self._setting, _whole(cell, shapes))

    def _find_typed(
        self, cell: bytes, shapes: _Shapes, taking: _Shapes, silent: _Shapes, cases: Cases
    ) -> int:
        line = cell_looks.of_type(
            self._setting,
            _whole(cell, shapes),
            list(map(Registration.FromString, taking)),
            list(map(Registration.FromString, silent)),
            Counts(passed=cases[0], failed=cases[1], flaky=cases[2]),
        )
        return self._timelines[line]


def _whole(cell: bytes, shapes: _Shapes) -> Cell:
    whole = Cell.FromString(cell)
    whole.registrations.extend(map(Registration.FromString, shapes))
    return whole


@functools.lru_cache(maxsize=2**12)
def _in_brief(serialized: bytes) -> bytes:
    """Returns all that matters of a cell to a type or an opset that has none of its cases."""
    cell = Cell.FromString(serialized)
    if not cell.tests:
        return serialized
    passed = int(coverage.passes_unregistered(cell))
    brief = Cell(
        passed=passed,
        skipped=1 - passed,
        registered=cell.registered,
        behind=cell.behind,
        function=cell.function,
        versions=cell.versions,
        waivers=cell.waivers,
        notes=cell.notes,
    )
    return brief.SerializeToString()
