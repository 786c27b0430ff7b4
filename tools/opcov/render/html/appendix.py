"""The lists below the HTML matrix: the findings, what did not join, and what was read."""

import collections
import urllib.parse
from collections.abc import Iterator

from opcov.model.ops import OpKey, spell_op
from opcov.proto.report_pb2 import Account, Finding, Leftover, Report, Row
from opcov.render import leftovers
from opcov.render.html.details import Details, Hyperlink, Item, ListedName, Section, filled
from opcov.render.words import plural

NOT_JOINED = "What did not join"


def sections(report: Report, details: Details) -> list[Section]:
    """Returns the lists."""
    rows = {OpKey.of(row.op): row for row in report.rows if row.kind != Row.TEST}
    findings = [
        _finding(report, details, finding, rows.get(OpKey.of(finding.op)))
        for finding in report.findings
    ]
    failures: dict[tuple[str, str], list[ListedName]] = collections.defaultdict(list)
    for failure in report.unattributed_failures:
        failures[failure.backend, failure.test].append(ListedName(failure.record))
    count = len(report.unattributed_failures)
    return filled(
        (f"Findings ({len(findings)})", findings),
        (NOT_JOINED, list(_not_joined(report, details))),
        (
            f"Failures in cases of several ops, blaming no op ({count})",
            [Item(backend, (test,), tuple(names)) for (backend, test), names in failures.items()],
        ),
        ("What was read", list(_accounts(report, details))),
    )


def _finding(report: Report, details: Details, finding: Finding, row: Row | None) -> Item:
    op = spell_op(finding.op, report.conventions)
    item = details.finding(finding, " on ".join(filter(None, (op, finding.backend))))
    cells = [cell for cell in (row.cells if row else ()) if finding.backend in ("", cell.backend)]
    if not cells:
        return item
    cell = max(cells, key=lambda each: bool(each.registrations or each.tests or each.waivers))
    view = {"op": finding.op.name, "in": finding.op.domain, "on": cell.backend}
    link = Hyperlink("Open its cell", f"#{urllib.parse.urlencode(view)}")
    return item._replace(places=(link, *item.places))


def _not_joined(report: Report, details: Details) -> Iterator[Item]:
    for account in report.accounts:
        yield from (_leftover(details, account, x) for x in account.leftovers if not x.intended)
    for backend in report.backends:
        if backend.incomplete:
            text = f"{backend.name} may register more than it seems to"
            yield Item(text, names=tuple(map(ListedName, backend.incomplete)))
    for name in report.unavailable_backends:
        yield Item(f"{name} has no column", ("The host that ran the tests lacks its device.",))


def _accounts(report: Report, details: Details) -> Iterator[Item]:
    for account in report.accounts:
        yield Item(f"{account.input}: {plural(account.read, account.unit)}, {account.landed} used")
        yield from (_leftover(details, account, x) for x in account.leftovers if x.intended)


def _leftover(details: Details, account: Account, left: Leftover) -> Item:
    return Item(
        f"{account.input}: {leftovers.heading(account, left)}",
        names=tuple(
            ListedName(leftovers.item(each), details.url(each.origin)) for each in left.items
        ),
        remedy=left.remedy,
    )
