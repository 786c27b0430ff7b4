"""What qualifies a backend's percentages. The pages, the badges and the minimum all ask here."""

import functools
from typing import NamedTuple

from opcov.model import conditions, coverage, versions
from opcov.model.reports import chosen_opset, counted_rows, newest_opsets
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Backend, Cell, Report, Row


class Caveats(NamedTuple):
    """Why one backend's percentages may be too high.

    Attributes:
        conditional: The registered ops that have no kernel in some builds.
        unreported: How many passing ops have a listed test that the results lack.
        claimed: How many other passing ops rest only on claims of support.
        unplaced_failures: How many failing cases count in no cell.
        failing_records: How many records of several ops fail, and so blame none of them.
        gaps: Why the results may lack some failures.
    """

    conditional: list[Row]
    unreported: int
    claimed: int
    unplaced_failures: int
    failing_records: int
    gaps: list[str]

    @property
    def may_hide_failures(self) -> bool:
        """Tells whether any op that counts as passing may in fact fail."""
        return bool(self.unplaced_failures or self.gaps)

    def sure_part(self, measure: str, backend: Backend) -> int:
        """Returns how many ops are `passing` or `registered`, less those that may not be."""
        if measure != "passing":
            return backend.registered - len(self.conditional)
        sure = backend.passing - self.unreported - self.claimed
        # Whichever op is at fault in a failing record, not all of them pass.
        return min(sure, backend.counted - 1) if self.failing_records else sure


def of_backends(report: Report) -> list[Caveats]:
    """Returns the caveats of each of a report's backends."""
    newest = functools.cache(lambda: newest_opsets(report, report.conventions))
    conditional: list[list[Row]] = [[] for _ in report.backends]
    passing: list[list[Cell]] = [[] for _ in report.backends]
    claims = [backend.claims for backend in report.backends]
    for row in counted_rows(report):
        for column, cell in enumerate(row.cells[:]):
            if cell.conditions and _is_conditional(report, row, column, newest()):
                conditional[column].append(row)
            if (cell.unreported or claims[column]) and cell.state == report_pb2.PASSING:
                passing[column].append(cell)
    return list(map(functools.partial(_of_backend, report), report.backends, conditional, passing))


def _of_backend(
    report: Report, backend: Backend, conditional: list[Row], passing: list[Cell]
) -> Caveats:
    failing = {each.record for each in report.unattributed_failures if each.backend == backend.name}
    return Caveats(
        conditional=conditional,
        unreported=sum(1 for cell in passing if cell.unreported),
        claimed=sum(is_only_claimed(cell, backend) for cell in passing if not cell.unreported),
        unplaced_failures=backend.unplaced_failures,
        failing_records=len(failing),
        # A module that skips itself hides no more than a skipped case does.
        gaps=[gap for gap in backend.gaps if not gap.endswith(" were skipped")],
    )


def is_only_claimed(cell: Cell, backend: Backend) -> bool:
    """Tells whether a cell's passes are all claims of support, for which no test ran."""
    return backend.claims and all(run.claims for run in cell.tests if run.passed)


def _is_conditional(report: Report, row: Row, column: int, newest: dict[str, int]) -> bool:
    cell, starts = row.cells[column], coverage.schema_starts_of(row)
    if not cell.registered or cell.state == report_pb2.WAIVED:
        return False
    opset = chosen_opset(report, row.op.domain)
    if not opset and starts:
        opset = newest[row.op.domain or report.conventions.default_domain]
    counting = [
        each
        for each in cell.registrations
        if not opset or versions.contains(coverage.reach(each, starts), opset)
    ]
    return not conditions.is_always_compiled(counting or cell.registrations)
