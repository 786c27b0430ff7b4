"""The lists behind the HTML matrix: why each cell is as it is, and what belongs to no cell."""

import collections
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opcov.model import types, versions
from opcov.model.coverage import EVERY_OPSET, reach, schema_starts_of
from opcov.model.errors import place
from opcov.model.ops import OpKey, spell_op
from opcov.model.versions import Span
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Origin, Registration, TypeCombination
from opcov.proto.report_pb2 import Cell, Finding, Report, Row, TestRun
from opcov.render import cell_text, leftovers, links
from opcov.render.html import titles
from opcov.render.words import plural

_EVIDENCE = {report_pb2.OBSERVED: " (observed)", report_pb2.MIXED: " (partly observed)"}


class Item(NamedTuple):
    """One entry of a list. All of it is text.

    Attributes:
        text: What it is.
        places: Where it comes from: a place, and its URL if it has one.
        remarks: What there is to say of it.
        names: Cases to list under it.
        spans: The opsets that it holds for, or None if it does not depend on them.
    """

    text: str
    places: Sequence[tuple[str, str]] = ()
    remarks: Sequence[str] = ()
    names: Sequence[str] = ()
    spans: Sequence[Span] | None = None


Section = tuple[str, list[Item]]


class Details:
    """Makes the lists of one report."""

    def __init__(self, report: Report) -> None:
        self._report, self._spelling = report, types.Spelling(report.conventions)
        self._findings: dict[tuple[OpKey, str], list[Finding]] = collections.defaultdict(list)
        for finding in report.findings:
            self._findings[OpKey.of(finding.op), finding.backend].append(finding)

    def of_row(self, row: Row) -> list[Section]:
        """Returns what holds for all of a row's cells."""
        places = self._places(row.origins)
        if row.kind == Row.TEST:
            return _filled(("Source", [Item("", places)] if places else []))
        text = f"Schemas {cell_text.schemas(row)}" if row.schemas else ""
        return _filled(("Declaration", [Item(text, places)] if text or places else []))

    def of_cell(self, row: Row, cell: Cell) -> list[Section]:
        """Returns the reasons for a cell's state."""
        schema_starts = schema_starts_of(row)
        reached = sorted(
            ((tuple(reach(found, schema_starts)), found) for found in cell.registrations),
            key=lambda pair: (pair[0], pair[1].origin.file, pair[1].origin.line),
        )
        runs = sorted(cell.tests, key=lambda run: not run.failed)
        total = [Item(f"In all: {_outcome(cell)}")] if len(runs) > 1 else []
        return _filled(
            ("Waivers", [Item(w.reason, self._places([w.origin])) for w in cell.waivers]),
            ("Findings", [self._finding(found) for found in self.findings(row, cell)]),
            ("Tests", [*total, *map(self._test, runs)]),
            ("Type combinations", _combinations(reached, self._spelling)),
            ("Registrations", [self._registration(found, spans) for spans, found in reached]),
            ("Records", [Item("", names=list(cell.records))] if cell.records else []),
        )

    def of_report(self) -> list[Section]:
        """Returns every finding, the failures that blame no op, and the accounts."""
        failures: dict[tuple[str, str], list[str]] = collections.defaultdict(list)
        for failure in self._report.unattributed_failures:
            failures[failure.backend, failure.test].append(failure.record)
        findings = [self._finding(finding) for finding in self._report.findings]
        return _filled(
            (f"Findings ({len(findings)})", findings),
            (
                "Failures in cases of several ops, blaming no op "
                f"({len(self._report.unattributed_failures)})",
                [Item(backend, (), [test], names) for (backend, test), names in failures.items()],
            ),
            ("What was read", list(self._accounts())),
        )

    def findings(self, row: Row, cell: Cell) -> list[Finding]:
        """Returns the findings about a cell, and those about its op on every backend."""
        keys = ((OpKey.of(row.op), backend) for backend in (cell.backend, ""))
        return [finding for key in keys for finding in self._findings.get(key, ())]

    def _accounts(self) -> Iterator[Item]:
        for account in self._report.accounts:
            yield Item(
                f"{account.input}: {plural(account.read, account.unit)}, {account.landed} used"
            )
            for left in account.leftovers:
                yield Item(
                    f"{account.input}: {leftovers.heading(account, left)}",
                    remarks=[left.remedy] if left.remedy else [],
                    names=list(map(leftovers.item, left.items)),
                )

    def _finding(self, finding: Finding) -> Item:
        op = spell_op(finding.op, self._report.conventions)
        about = " on ".join(filter(None, (op, finding.backend)))
        return Item(
            ": ".join(filter(None, (finding.kind, about))),
            self._places(finding.origins),
            [finding.problem, finding.remedy],
        )

    def _test(self, run: TestRun) -> Item:
        remarks = list(filter(None, (run.reason, run.label)))
        return Item(_outcome(run), self._places([run.origin]), remarks, list(run.failed_cases))

    def _registration(self, found: Registration, spans: Sequence[Span]) -> Item:
        kind = "Built in" if found.kind == Registration.BUILTIN else "Kernel"
        remarks = [types.spell(found.types), *(f"if {c.text}" for c in found.conditions)]
        if found.HasField("versions"):
            written = versions.to_span(found.versions)
            if [written] != list(spans):
                remarks.append(f"Written as {versions.spell([written])}")
        return Item(
            f"{kind}, {_opsets(spans)}",
            self._places([found.origin]),
            list(filter(None, remarks)),
            spans=spans,
        )

    def _places(self, origins: Iterable[Origin]) -> list[tuple[str, str]]:
        return [
            (text, titles.href(links.source_url(origin, self._report.settings)))
            for origin in origins
            if (text := place(origin))
        ]


def _outcome(tested: Cell | TestRun) -> str:
    expected = tested.evidence == report_pb2.EXPECTED
    counts = {
        "expected to fail" if expected else "failed": tested.failed,
        "expected to pass" if expected else "passed": tested.passed,
        "of them only on a retry": tested.flaky,
        "skipped": tested.skipped,
    }
    text = ", ".join(f"{count} {words}" for words, count in counts.items() if count)
    return text + _EVIDENCE.get(tested.evidence, "")


def _combinations(
    reached: Iterable[tuple[tuple[Span, ...], Registration]], spelling: types.Spelling
) -> list[Item]:
    groups: dict[tuple[Span, ...], list[TypeCombination]] = collections.defaultdict(list)
    for spans, found in reached:
        groups[spans].extend(found.types)
    return [
        Item(
            _opsets(spans).capitalize(),
            remarks=[types.spell(spelling.distinct(group))],
            spans=spans,
        )
        for spans, group in groups.items()
        if spans and group
    ]


def _opsets(spans: Sequence[Span]) -> str:
    if list(spans) == [EVERY_OPSET]:
        return "any opset"
    if not spans:
        return "no declared opset"
    single = spans[0][0] == spans[-1][1]
    return f"{'opset' if single else 'opsets'} {versions.spell(spans)}"


def _filled(*sections: Section) -> list[Section]:
    return [section for section in sections if section[1]]
