"""What every user of a report needs to know of it."""

import collections
import functools
from typing import Any, TypeVar

from opcov.model import versions
from opcov.model.errors import InputError
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Conventions, Result
from opcov.proto.report_pb2 import Cell, Report, Row

_Message = TypeVar("_Message", Report, Row, Cell)

# Raised when a report changes in a way that an older release would misread.
FORMAT_VERSION = 2

# Followed by an element type: where no kernel takes that, the backend computes it in the trait's.
COMPUTES_TRAIT = "computes:"
# The one column of a report that has records and no backend.
RECORDS_COLUMN = "records"

FINDING_KINDS = (
    "overlap gap open-range closed-range no-schema unlisted undeclared stale-waiver "
    "stale-test unexpected-pass unexpected-fail refused wrong-answer droppable"
).split()
# What `--fail-on` calls the leftovers. They are no findings, so `all` does not take them in.
LEFTOVER = "leftover"
# The problem of the leftovers that a reader or a search passed over, and warned of as it did.
LEFT_OUT = "were left out"
NEAR_MISSES = "leave their cells unknown"


@functools.cache
def state_name(state: report_pb2.State) -> str:
    """Returns a state as users read it, such as `passing`."""
    return report_pb2.State.Name(state).lower()


def version_of(report: Report) -> int:
    """Returns the oldest format that holds a report. Version 2 added probes and `claimed`."""
    is_new = any(each.claims or each.HasField("verified") for each in report.backends)
    return 2 if is_new else 1


def counted_rows(report: Report) -> list[Row]:
    """Returns the rows that percentages are over: the declared ops or, with none, the tests."""
    declared = [row for row in report.rows if row.kind == Row.DECLARED]
    return declared or [row for row in report.rows if row.kind == Row.TEST]


def is_of_records(report: Report) -> bool:
    """Tells whether a report has records, and no backend."""
    return [backend.name for backend in report.backends] == [RECORDS_COLUMN]


def newest_opsets(report: Report, conventions: Conventions) -> dict[str, int]:
    """Returns the opset at which the declarations stop, by domain. No domain is the default one."""
    return versions.newest(
        (row.op.domain or conventions.default_domain, (schema.since for schema in row.schemas))
        for row in report.rows
    )


def chosen_opsets(report: Report, conventions: Conventions) -> dict[str, int]:
    """Returns the opsets that a report is for, by domain. No domain is the default one."""
    opsets = report.settings.opsets
    return {domain or conventions.default_domain: opset for domain, opset in opsets.items()}


def chosen_opset(report: Report, domain: str) -> int | None:
    """Returns the one opset that a report is for in a domain, if there is one."""
    return report.settings.opsets.get(domain or report.conventions.default_domain)


def find_backend(report: Report, name: str) -> int:
    """Returns the index of the column that a user named."""
    names = [backend.name for backend in report.backends]
    for index, candidate in enumerate(names):
        if candidate.casefold() == name.casefold():
            return index
    raise InputError(
        f"backend {name}", "the report has no such backend", f"It has: {', '.join(names)}."
    )


def narrow(report: Report, backend: str) -> Report:
    """Returns a report with just one of its columns."""
    index = find_backend(report, backend)
    name = report.backends[index].name
    return _replacing(
        report,
        backends=[report.backends[index]],
        rows=[_replacing(row, cells=[row.cells[index]]) for row in report.rows],
        unattributed_failures=[f for f in report.unattributed_failures if f.backend == name],
        findings=[finding for finding in report.findings if finding.backend in ("", name)],
    )


def _replacing(message: _Message, **fields: Any) -> _Message:
    """Returns a copy of a message, with other values in some fields."""
    return type(message)(**{field.name: own for field, own in message.ListFields()} | fields)


def less_probes(cell: Cell) -> Cell:
    """Returns a cell whose counts and tests are only of its other cases."""
    if not cell.HasField("probes"):
        return cell
    return _replacing(
        cell,
        passed=cell.passed - cell.probes.passed,
        failed=cell.failed - cell.probes.failed,
        evidence=cell.probes.others,
        tests=[run for run in cell.tests if not run.probes],
    )


def reason_text(report: Report, number: int) -> str:
    """Returns the reason that a case has by its number, or nothing if the report has none such."""
    return report.reasons[number - 1] if 0 < number <= len(report.reasons) else ""


def failure_reasons(report: Report, cell: Cell) -> list[str]:
    """Returns why a cell's cases fail, as far as that is known, the commonest reason first."""
    failed = (case for run in cell.tests for case in run.cases if case.outcome == Result.FAILED)
    counts = collections.Counter(case.reason for case in failed if case.reason)
    return [reason_text(report, number) for number, _ in counts.most_common()]
