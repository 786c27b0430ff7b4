"""What qualifies a backend's percentages. The pages, the badges and the minimum all ask here."""

import functools
from typing import NamedTuple

from opcov.model import conditions, coverage, versions
from opcov.model.reports import LEFT_OUT, chosen_opset, counted_rows, newest_opsets
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Backend, Cell, Report, Row


class Caveats(NamedTuple):
    """Why one backend's percentages may be too high.

    Attributes:
        conditional: The registered ops that have no kernel in some builds.
        unreported: How many passing ops have a listed test that the results lack.
        unplaced_failures: How many failing cases count in no cell.
        failing_records: How many records of several ops fail, and so blame none of them.
        gaps: Why the results may lack some failures.
        lacks_ops: Some declarations were left out, so the ops may be more than are counted.
        undeclared: Nothing is declared, so an op that no input names is not counted.
    """

    conditional: list[Row]
    unreported: int
    unplaced_failures: int
    failing_records: int
    gaps: list[str]
    lacks_ops: bool
    undeclared: bool

    def is_unbounded(self, measure: str) -> bool:
        """Tells whether nothing says how much lower one of the measures may be."""
        may_hide_failures = measure == "passing" and bool(self.unplaced_failures or self.gaps)
        return may_hide_failures or self.needs_declarations(measure)

    def needs_declarations(self, measure: str) -> bool:
        """Tells whether a measure may be over too few ops."""
        return self.lacks_ops or (self.undeclared and measure == "registered")

    def sure_part(self, measure: str, backend: Backend) -> int:
        """Returns how many count towards one of the measures, less those that may not."""
        if measure == "verified":
            return backend.verified.verified
        if measure == "registered":
            return backend.registered - len(self.conditional)
        sure = backend.passing - self.unreported
        # Whichever op is at fault in a failing record, not all of them pass.
        return min(sure, backend.counted - 1) if self.failing_records else sure


def of_backends(report: Report) -> list[Caveats]:
    """Returns the caveats of each of a report's backends."""
    newest = functools.cache(lambda: newest_opsets(report, report.conventions))
    backends = report.backends[:]
    conditional: list[list[Row]] = [[] for _ in backends]
    unreported = [0] * len(backends)
    for row in counted_rows(report):
        for column, cell in enumerate(row.cells[:]):
            if cell.registered and cell.conditions and _is_conditional(report, row, cell, newest()):
                conditional[column].append(row)
            if cell.unreported:
                unreported[column] += cell.state == report_pb2.PASSING
    failing = {(each.backend, each.record) for each in report.unattributed_failures}
    lacks_ops = any(
        each.problem == LEFT_OUT and not each.intended
        for account in report.accounts
        if account.role == "declared"
        for each in account.leftovers
    )
    is_declared = report.baseline or any(row.origins for row in report.rows)
    is_declared = is_declared or any(each.role == "declared" for each in report.accounts)
    return [
        Caveats(
            conditional[column],
            unreported[column],
            backend.unplaced_failures,
            failing_records=sum(name == backend.name for name, _ in failing),
            # A module that skips itself hides no more than a skipped case does.
            gaps=[gap for gap in backend.gaps if not gap.endswith(" were skipped")],
            lacks_ops=lacks_ops,
            undeclared=not is_declared and backend.registrations_read,
        )
        for column, backend in enumerate(backends)
    ]


def _is_conditional(report: Report, row: Row, cell: Cell, newest: dict[str, int]) -> bool:
    if cell.state == report_pb2.WAIVED:
        return False
    starts = coverage.schema_starts_of(row)
    opset = chosen_opset(report, row.op.domain)
    if not opset and starts:
        opset = newest[row.op.domain or report.conventions.default_domain]
    counting = [
        each
        for each in cell.registrations
        if not opset or versions.contains(coverage.reach(each, starts), opset)
    ]
    return not conditions.is_always_compiled(counting or cell.registrations)
