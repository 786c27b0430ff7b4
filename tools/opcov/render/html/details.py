"""The lists behind a cell of the HTML matrix."""

import collections
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from opcov.model import axes, coverage, types, versions
from opcov.model.errors import place
from opcov.model.ops import OpKey
from opcov.model.versions import Span
from opcov.proto import report_pb2
from opcov.proto.facts_pb2 import Origin, Registration, Result
from opcov.proto.report_pb2 import CaseRun, Cell, Finding, Report, Row, TestRun
from opcov.render import explanation, failures, links
from opcov.render.html import markup
from opcov.render.wording import ReportKind, Wording
from opcov.render.words import listing, plural

_CASE_HEADINGS = {
    Result.FAILED: "Failing cases",
    Result.FLAKY: "Cases that passed on a retry",
    Result.NO_RESULT: "Skipped cases",
}
_UNCOUNTED = {
    Row.UNDECLARED: "It is not declared, so it is in no percentage.",
    Row.SCHEMALESS: "It has no schema, so it is in no percentage.",
}


class Hyperlink(NamedTuple):
    """Some text, and its URL if it has one."""

    text: str
    url: str = ""


class ListedName(NamedTuple):
    """One of the things that an item lists, such as a case."""

    text: str
    url: str = ""
    remark: str = ""


class Item(NamedTuple):
    """One entry of a list. All of it is text.

    Attributes:
        text: What it is.
        remarks: What there is to say of it.
        names: What to list under it.
        places: Where it comes from, or leads to.
        spans: The opsets that it holds for, or None if it does not depend on them.
        types: The types of a registration.
        remedy: What to do about it, with code in backticks.
    """

    text: str
    remarks: tuple[str, ...] = ()
    names: tuple[ListedName, ...] = ()
    places: tuple[Hyperlink, ...] = ()
    spans: tuple[Span, ...] | None = None
    types: str = ""
    remedy: str = ""


Section = tuple[str, list[Item]]


class Details:
    """Makes the lists of one report's cells."""

    def __init__(self, report: Report, wording: Wording) -> None:
        self._report, self._wording = report, wording
        self._findings: dict[OpKey, list[Finding]] = collections.defaultdict(list)
        for finding in report.findings:
            self._findings[OpKey.of(finding.op)].append(finding)

    def of_row(self, row: Row) -> list[Section]:
        """Returns what holds for all of a row's cells."""
        places = self.places(row.origins)
        if row.kind == Row.TEST:
            return filled(("Source", [Item("", places=places)] if places else []))
        remark = "It is a custom op, and in no percentage." if row.custom else ""
        remarks = _some(remark or _UNCOUNTED.get(row.kind, ""))
        item = Item("", remarks, places=places)
        return filled(("Declaration", [item] if remarks or places else []))

    def of_cell(self, cell: Cell, findings: Iterable[Finding]) -> list[Section]:
        """Returns the lists that only some cells have."""
        records = tuple(map(ListedName, cell.records))
        return filled(
            ("Waivers", [Item(w.reason, places=self.places([w.origin])) for w in cell.waivers]),
            *self._cases(cell),
            ("Findings", list(map(self.finding, findings))),
            ("Notes", [Item("", (n.text,), places=self.places([n.origin])) for n in cell.notes]),
            ("Records", [Item("", names=records)] if records else []),
        )

    def findings(self, row: Row) -> dict[int, list[Finding]]:
        """Returns a row's findings by column. One that names no backend is in each."""
        found = collections.defaultdict(list)
        for finding in self._findings.get(OpKey.of(row.op), ()) if row.kind != Row.TEST else ():
            for column, backend in enumerate(self._report.backends):
                if finding.backend in ("", backend.name):
                    found[column].append(finding)
        return found

    def registration(self, found: Registration, row: Row) -> Item:
        """Returns the entry for a registration, less its place and its types."""
        spans = tuple(coverage.reach(found, coverage.schema_starts_of(row)))
        remarks = [f"if {condition.text}" for condition in found.conditions]
        if self._wording.kind == ReportKind.API:
            return Item("", tuple(remarks))
        if found.types_unknown:
            remarks.append(f"Its types are not known: {found.types_unknown}")
        if found.HasField("versions") and (written := versions.to_span(found.versions),) != spans:
            remarks.append(f"Written as {versions.spell([written])}")
        text = _kind(found)
        if row.schemas or found.HasField("versions"):
            text += f", {explanation.spell_opsets(spans, self._wording.opset)}"
        return Item(text, tuple(remarks), spans=spans)

    def test(self, run: TestRun) -> Item:
        """Returns the entry for a test, less its label and place."""
        words = "failed", "passed"
        if run.claims:
            words = "refused", "claimed"
        elif run.evidence == report_pb2.EXPECTED:
            words = "expected to fail", "expected to pass"
        counts = (
            *zip(words, (run.failed, run.passed), strict=True),
            ("of them only on a retry", run.flaky),
            ("skipped", run.skipped),
        )
        return Item(", ".join(f"{n} {what}" for what, n in counts if n), _some(run.reason))

    def finding(self, finding: Finding, about: str = "") -> Item:
        """Returns the entry for a finding."""
        return Item(
            ": ".join(_some(finding.kind, about)),
            _some(finding.problem),
            places=self.places(finding.origins),
            remedy=finding.remedy,
        )

    def places(self, origins: Iterable[Origin]) -> tuple[Hyperlink, ...]:
        """Returns each place, with a link if the reader can go there."""
        return tuple(
            Hyperlink(f"{text} (generated)" if origin.generated else text, self.url(origin))
            for origin in origins
            if (text := place(origin))
        )

    def url(self, origin: Origin) -> str:
        """Returns the URL of a place, if it has one."""
        return markup.href(links.source_url(origin, self._report.settings))

    def types(self, found: Registration) -> str:
        """Spells a registration's types. `float` is as clear as `tensor(float)`, and shorter."""
        spelled = types.spell(found.types)
        opening = f"{self._report.conventions.type_wrapper}("
        if opening == "(" or opening not in spelled:
            return spelled
        return re.sub(rf"\b{re.escape(opening)}(\w+)\)", r"\1", spelled)

    def _cases(self, cell: Cell) -> Iterator[Section]:
        """A test that has neither cases nor a reason is among the tests already."""
        if not any(run.cases or run.failed_cases for run in cell.tests):
            return
        groups = failures.groups(self._report, cell)
        for outcome, heading in _CASE_HEADINGS.items():
            own = [group for group in groups if group.outcome == outcome]
            named = sum(len(group.cases) for group in own)
            are_examples = outcome == Result.FAILED and 0 < named < cell.failed
            items = [self._group(group, "example" if are_examples else "case") for group in own]
            if outcome == Result.FAILED and all(r.claims for each in own for r, _ in each.cases):
                heading = "Refused cases"
            if are_examples:
                items.insert(
                    0, Item(f"{plural(named, 'example')} of {cell.failed}", _pattern(cell))
                )
            yield heading, items

    def _group(self, group: failures.CaseGroup, noun: str) -> Item:
        suites = {
            case.group for run, case in group.cases if case.group not in failures.name(run, case)
        }
        return Item(
            f"{plural(len(group.cases), noun)}: {group.reason or 'the inputs give no reason'}",
            _some(
                group.listed_reason and f"Listed as: {group.listed_reason}",
                f"In {listing(sorted(suites))}" if suites else "",
            ),
            tuple(self._case(run, case) for run, case in group.cases),
        )

    def _case(self, run: TestRun, case: CaseRun) -> ListedName:
        origin = Origin(file=run.origin.file, line=case.line, generated=run.origin.generated)
        url = self.url(case.listed_at) or (self.url(origin) if case.line else "")
        opset = f"{self._wording.opset} {case.opset}" if case.opset else ""
        return ListedName(
            failures.name(run, case),
            url,
            " · ".join(_some(", ".join(case.types), *axes.spell(sorted(case.axes.items())), opset)),
        )


def filled(*sections: Section) -> list[Section]:
    """Returns the sections that have any items."""
    return [section for section in sections if section[1]]


def _pattern(cell: Cell) -> tuple[str, ...]:
    """Says which types and values of axes all of a cell's failing cases have."""
    failed = collections.Counter({name: counts.failed for name, counts in cell.by_type.items()})
    for each in cell.by_axes:
        failed.update(dict.fromkeys(axes.spell(sorted(each.axes.items())), each.counts.failed))
    common = sorted(name for name, count in failed.items() if count == cell.failed)
    return (f"All {cell.failed} have {listing(common)}.",) if common else ()


def _kind(found: Registration) -> str:
    if found.kind == Registration.BUILTIN:
        return "Built in"
    if found.fallback:
        return f"Kernel of the device {found.fallback}"
    if found.lender:
        return f"Kernel inherited from {found.lender}"
    return "Composite" if found.composite else "Builder" if found.run_time else "Kernel"


def _some(*texts: str) -> tuple[str, ...]:
    return tuple(filter(None, texts))
