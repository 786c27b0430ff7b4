"""What the HTML page needs to give each share for the rows that are shown."""

from collections.abc import Iterator

from opcov.model import coverage, shares, verified, versions
from opcov.model.reports import chosen_opset
from opcov.model.types import Spelling
from opcov.proto.report_pb2 import Report, Row
from opcov.render import wording
from opcov.render.html.shared_cells import Numbering

_MEANINGS = {
    "registered": "Those with a kernel or built in, less any that are waived or not applicable.",
    "used": "Those that the binding uses, less any that are waived.",
    "recorded": "Those that a serialized case uses, less any that are waived.",
    "without composites": "As registered, less those that work only through other ops.",
    "without fallbacks": "As registered, less those that only another device runs.",
    "own kernels": "As registered, less those that are inherited or fall back.",
    "claimed": "Those that the backend claims in every case, with no output checked.",
    "passing": "Those that have tests, all of which pass.",
    "verified": "The combinations of op, schema version and types that were seen to pass.",
}
_SOURCES = {"claimed": "state", "passing": "state", "verified": "combinations"}

# For each element type, and for "" as all: how many combinations are verified, and how many exist.
_Tally = tuple[tuple[str, int, int], ...]


def kinds(report: Report) -> list[dict[str, object]]:
    """Describes each share that some backend has, and says why each other backend lacks it."""
    columns = [shares.of_backend(report, index) for index in range(len(report.backends))]
    if wording.of(report).kind != wording.ReportKind.SUPPORT:
        # Such a report has no tests to pass.
        columns = [column[:1] for column in columns]
    every = list(zip(*columns, strict=True))
    known = [own for own in every if any(share.part is not None for share in own)]
    return [
        {
            "name": (name := own[0].name),
            "meaning": _MEANINGS[name],
            "source": _SOURCES.get(name, "kernels"),
            "position": shares.KERNEL_SHARES.index(name) if name in shares.KERNEL_SHARES else 0,
            "absent": [share.value if share.part is None else "" for share in own],
        }
        for own in known or every[:1]
    ]


class Verified:
    """Numbers the counts of combinations.

    Attributes:
        tallies: Each different one.
    """

    def __init__(self, report: Report) -> None:
        self.tallies = Numbering[_Tally]()
        self._report, self._spelling = report, Spelling(report.conventions)
        self._columns = [at for at, each in enumerate(report.backends) if each.HasField("verified")]

    def of_row(self, row: Row) -> dict[int, list[tuple[int, int, int]]]:
        """Returns by column, for each schema: its first and last opset, and its tally's number."""
        if not self._columns:
            return {}
        chosen = chosen_opset(self._report, row.op.domain) or 0
        counter = verified.RowCounter(row, chosen, self._spelling)
        return {at: list(self._of_cell(counter, row, at)) for at in self._columns}

    def _of_cell(
        self, counter: verified.RowCounter, row: Row, column: int
    ) -> Iterator[tuple[int, int, int]]:
        cell = row.cells[column]
        found = {} if cell.waivers else counter.by_schema(cell)
        starts = sorted({*coverage.schema_starts_of(row), *found})
        for first, last in versions.lifetimes(starts):
            if first in found:
                good, every = found[first]
                tally = tuple((name, good[name], count) for name, count in sorted(every.items()))
                yield first, last, self.tallies[tally]
