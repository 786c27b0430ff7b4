"""Works out how a cell looks for each element type, once for all the cells that are alike."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from opcov.model import coverage
from opcov.proto.facts_pb2 import Registration
from opcov.proto.report_pb2 import Cell
from opcov.render.html import cell_looks, sketches
from opcov.render.html.cell_looks import LookContext, Steps, Timeline
from opcov.render.html.numbering import Numbering
from opcov.render.html.sketches import Sketch, Tally

NO_CASES = 0, 0, 0

Kernels = tuple[Sketch[Registration], ...]


class TypeGroup(NamedTuple):
    """What some types have in common in a cell.

    Attributes:
        taking: The positions of the registrations that take them.
        silent: The positions of those that do not say.
        tally: How the cases with one of these types ended.
    """

    taking: tuple[int, ...]
    silent: tuple[int, ...]
    tally: Tally


class Profile(NamedTuple):
    """The numbers of a cell's timelines: for all types, and for each group of types."""

    overall: int
    by_group: tuple[int, ...]


class Profiler:
    """Finds the profiles of the cells that have one context.

    Attributes:
        number: Returns the number of a cell's profile, given its sketch, its kernels' sketches
            and its groups of types.
    """

    def __init__(
        self, context: LookContext, timelines: Numbering[Timeline], profiles: Numbering[Profile]
    ) -> None:
        self._context, self._timelines, self._profiles = context, timelines, profiles
        self.number = functools.cache(self._number)
        self._overall = functools.cache(self._find_overall)
        self._steps = functools.cache(self._find_steps)
        self._typed = functools.cache(self._find_typed)

    def _number(self, cell: Sketch[Cell], kernels: Kernels, groups: Sequence[TypeGroup]) -> int:
        def distinct(positions: Sequence[int]) -> Kernels:
            return tuple(dict.fromkeys(kernels[position] for position in positions))

        every = distinct(range(len(kernels)))
        overall = self._overall(cell, every)
        # A cell with neither kernels nor tests looks the same for every type.
        if not (self._context.in_parts and (kernels or cell.message.tests)):
            return self._profiles[Profile(overall, (overall,) * len(groups))]
        by_group = []
        for taking, silent, tally in groups:
            relevant = cell if any(tally) else _without_cases(cell)
            by_group.append(self._typed(relevant, every, distinct(taking), distinct(silent), tally))
        return self._profiles[Profile(overall, tuple(by_group))]

    def _find_overall(self, cell: Sketch[Cell], kernels: Kernels) -> int:
        context, whole = self._context, _with_kernels(cell, kernels)
        counts = coverage.counts_at_an_opset(context.row, whole, context.chosen)
        steps = self._steps(cell if counts else _without_cases(cell), kernels)
        return self._timelines[cell_looks.overall(context, whole)._replace(steps=steps)]

    def _find_steps(self, cell: Sketch[Cell], kernels: Kernels) -> Steps:
        return cell_looks.steps(self._context, _with_kernels(cell, kernels))

    def _find_typed(
        self, cell: Sketch[Cell], kernels: Kernels, taking: Kernels, silent: Kernels, tally: Tally
    ) -> int:
        line = cell_looks.of_type(
            self._context,
            _with_kernels(cell, kernels),
            [each.message for each in taking],
            [each.message for each in silent],
            sketches.to_counts(tally),
        )
        return self._timelines[line]


def _with_kernels(cell: Sketch[Cell], kernels: Kernels) -> Cell:
    whole = Cell(registrations=[each.message for each in kernels])
    whole.MergeFrom(cell.message)
    return whole


@functools.lru_cache(maxsize=2**12)
def _without_cases(sketch: Sketch[Cell]) -> Sketch[Cell]:
    """Returns all that matters of a cell to a type or an opset that has none of its cases.

    That is whether it has any test, and whether it passes with no kernel. So cells that differ only
    in their counts share one sketch here.
    """
    cell = sketch.message
    if not cell.tests:
        return sketch
    brief = Cell(
        registered=cell.registered,
        behind=cell.behind,
        function=cell.function,
        versions=cell.versions,
        waivers=cell.waivers,
        notes=cell.notes,
    )
    if coverage.passes_unregistered(cell):
        brief.passed = 1
    else:
        brief.skipped = 1
    return sketches.of_cell(brief, ())
