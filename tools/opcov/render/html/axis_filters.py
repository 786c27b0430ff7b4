"""What the HTML page needs to filter cells by the axes of their cases. `assets/axes.js` reads it.

There are too many ways to combine the filters to work out each one here. So the page adds up the
counts, and looks up the state that they lead to.
"""

import collections
from collections.abc import Iterable

from opcov.model import coverage
from opcov.model.reports import state_name
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Waiver
from opcov.proto.report_pb2 import Cell
from opcov.render.case_shares import in_order
from opcov.render.html import cell_looks
from opcov.render.html.numbering import Numbering

# The ways in which the chosen cases can have ended, each with counts that stand for it.
_ENDINGS = {
    "none": Cell(),
    "passed": Cell(passed=1),
    "flaky": Cell(passed=1, flaky=1),
    "mixed": Cell(passed=1, failed=1),
    "failed": Cell(failed=1),
}


class VariantNumbers:
    """Numbers each combination of axes' values and element types that some case has."""

    def __init__(self) -> None:
        self._numbers = Numbering[tuple[tuple[tuple[str, str], ...], tuple[str, ...]]]()

    def of_cell(self, cell: Cell) -> list[tuple[int, int, int, int]]:
        """Returns each variant's number, with how many cases passed, failed and were flaky."""
        found = []
        for entry in cell.by_axes[:]:
            number = self._numbers[tuple(sorted(entry.axes.items())), tuple(entry.types[:])]
            found.append((number, entry.counts.passed, entry.counts.failed, entry.counts.flaky))
        return found

    def data(self) -> dict[str, object]:
        """Returns the variants so far, and the values of each axis."""
        values = collections.defaultdict(set)
        for pairs, _ in self._numbers:
            for axis, value in pairs:
                values[axis].add(value)
        return {
            "axes": [(axis, in_order(values[axis])) for axis in in_order(values)],
            "variants": list(self._numbers),
        }


def outcomes(state: report_pb2.State, registered: bool, behind: bool) -> dict[str, Iterable[str]]:
    """Returns the state and the support of some of a cell's cases, for each way they can end."""
    found: dict[str, Iterable[str]] = {}
    for ending, counts in _ENDINGS.items():
        part = Cell(waivers=[Waiver()] if state == report_pb2.WAIVED else [])
        part.MergeFrom(counts)
        # Having no kernel makes a part missing only if it makes the whole cell so.
        own = coverage.state_of(
            part, covered=registered or behind, complete=state == report_pb2.MISSING
        )
        found[ending] = state_name(own), cell_looks.support(own, behind=behind)
    return found
