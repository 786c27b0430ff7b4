"""Lists what is wrong in a table: false claims, absent ops and stale rows."""

import bisect
import collections
import fnmatch
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from opcov.audit import claims, columns
from opcov.audit.claims import SUPPORTING, Claim, Marks
from opcov.audit.columns import OpTable
from opcov.audit.judge import Auditor
from opcov.audit.request import NO_BACKEND, AuditRequest
from opcov.audit.row_names import RowNames, names_in
from opcov.model.errors import excerpt, place
from opcov.model.ops import OpKey, spell_op
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Alias
from opcov.proto.report_pb2 import Report, Row
from opcov.syntax import markdown

FALSE_CLAIM, ABSENT_OP, STALE_ROW = KINDS = ("false-claim", "absent-op", "stale-row")
# The table may be right or wrong.
UNCHECKED = "unchecked"

_BOLD = re.compile(r"\*\*|__|<(?:b|strong)>")


class Finding(NamedTuple):
    """Something to say about one line."""

    line: int
    kind: str
    text: str


class _RowName(NamedTuple):
    """One name in a row, with the ops that it stands for."""

    row: markdown.DocRow
    name: str
    ops: list[OpKey]


def _unchecked_column(table: OpTable, header: str) -> Finding:
    text = (
        f"the column {header} is about no backend of the report. Name its backend in `columns`, or "
        f"say that it has none, as in --column {excerpt(f'{header}={NO_BACKEND}')}"
    )
    return Finding(table.table.header.line, UNCHECKED, text)


class Audit:
    """What comes of comparing the tables of a page with a report.

    Attributes:
        findings: By kind, with false claims first, and then by line.
        rows: How many rows were read.
        checked: How many cells were found true or false, by their column's header and its backend.
        unchecked: How many cells of those columns claim something that could not be judged.
        other_columns: The headers of the columns of marks that are about no backend of the report.
        other_tables: The lines of the tables that have no column of ops.
    """

    def __init__(
        self, source: Source, report: Report, request: AuditRequest, aliases: Iterable[Alias]
    ) -> None:
        self._report, self._request = report, request
        self._names = RowNames(report, aliases)
        self._judge = Auditor(report, self._names.rows)
        self._marks = Marks(request.marks, report.settings.marks)
        tables, others = columns.find(source, report, self._names, self._marks, request.columns)
        self.findings: list[Finding] = []
        self.checked: dict[tuple[str, str], int] = {}
        self.unchecked, self.other_tables = 0, others
        listed: list[_RowName] = []
        for table in tables:
            named = list(self._named(table))
            listed += named
            kept = [each for each in named if not self._is_ignored(each.name)]
            self.findings += self._stale(table, [each for each in kept if not each.ops])
            if request.only_supported and not (table.backends or table.unchecked):
                self.findings += self._check_list(kept)
            self.findings += (_unchecked_column(table, each) for each in table.unchecked)
            for column, backend in table.backends.items():
                self._check(table, column, backend, [each for each in kept if each.ops])
        backends = {index for table in tables for index in table.backends.values()}
        self.findings += self._absent(listed, backends)
        if where := self._judge.left_out:
            text = f"more ops may be absent, since a declaration could not be read ({where})"
            self.findings.append(Finding(tables[0].table.header.line, UNCHECKED, text))
        self.findings.sort(key=lambda each: ((*KINDS, UNCHECKED).index(each.kind), each))
        self.rows = len({each.row.line for each in listed})
        self.other_columns = list(dict.fromkeys(h for t in tables for h in t.unchecked))

    def _named(self, table: OpTable) -> Iterator[_RowName]:
        for row in table.table.rows:
            cell = row.cells[table.names]
            others = [each for index, each in enumerate(row.cells) if index != table.names]
            context = [*(each.text for each in others), table.table.heading]
            # A row with nothing but a bold title heads a group of rows.
            is_title = others and _BOLD.match(cell.written) and not any(c.text for c in others)
            whole = self._names.whole(cell)
            for name in [whole] if whole else names_in(cell):
                if (ops := self._names.ops(name, context)) or not is_title:
                    yield _RowName(row, name, ops)

    def _is_ignored(self, *names: str) -> bool:
        globs = self._request.ignore
        return any(fnmatch.fnmatchcase(name, glob) for glob in globs for name in names)

    def _stale(self, table: OpTable, unknown: Sequence[_RowName]) -> Iterator[Finding]:
        """A report shows that an op does not exist only if it has every declaration."""
        for row, name, _ in unknown:
            text = f"the report has no op {name}"
            marks = (self._marks.claim(row.cells[column]) for column in table.backends)
            if self._judge.left_out:
                yield Finding(row.line, UNCHECKED, f"{text}, but may have left it out")
            elif self._judge.declares or not table.backends or any(m in SUPPORTING for m in marks):
                near = self._names.near.nearest(name)
                offer = f"If it means {near}, give" if near else "Remove it, or give"
                yield Finding(row.line, STALE_ROW, f"{text}. {offer} it an alias")

    def _absent(self, listed: Sequence[_RowName], backends: set[int]) -> Iterator[Finding]:
        """Each has the line of the row that it would follow, in alphabetical order."""
        present = {op for each in listed for op in each.ops}
        places = sorted((each.name.casefold(), each.row.line) for each in listed)
        for op, row in self._names.rows.items():
            if op in present or row.kind in (Row.UNDECLARED, Row.SCHEMALESS):
                continue
            cells = [row.cells[index] for index in sorted(backends)] or list(row.cells)
            having = [cell.backend for cell in cells if claims.is_supported(cell)]
            if (
                self._is_ignored(op.name, str(op))
                or (cells and all(cell.waivers for cell in cells))
                or (cells and self._request.only_supported and not having)
            ):
                continue
            before = max(bisect.bisect(places, (op.name.casefold(), 0)) - 1, 0)
            text = f"{spell_op(op, self._report.conventions)} has no row"
            text += f", though it is on {', '.join(having)}" if having else ""
            text += f" ({place(row.origins[0])})" if row.origins else ""
            yield Finding(places[before][1] if places else 0, ABSENT_OP, text)

    def _check(self, table: OpTable, column: int, backend: int, listed: Sequence[_RowName]) -> None:
        header = table.table.header.cells[column].text
        stated = list(self._marks.of_column([each.row.cells[column] for each in listed]))
        # `Conv3d` can be absent, though its op is there for `Conv2d`.
        affirmed: dict[OpKey, set[str]] = collections.defaultdict(set)
        for each, (claim, _) in zip(listed, stated, strict=True):
            for op in each.ops if claim in SUPPORTING else ():
                affirmed[op].add(each.name)
        key = header, self._report.backends[backend].name
        self.checked.setdefault(key, 0)
        open_lines: dict[str, list[int]] = collections.defaultdict(list)
        for each, (claim, named) in zip(listed, stated, strict=True):
            mark, line = each.row.cells[column].text, each.row.line
            if claim is None:
                reason = f"the mark {excerpt(mark)} is not known. Say what it claims"
                open_lines[reason].append(line)
                continue
            for op in each.ops if claim != Claim.NOTHING else ():
                is_waived = bool(self._names.rows[op].cells[backend].waivers)
                if (is_waived and claim == Claim.NO) or self._is_ignored(op.name, str(op)):
                    continue
                if claim == Claim.NO and len(affirmed[op]) > (each.name in affirmed[op]):
                    open_lines["the row is about only a part of its op"].append(line)
                    continue
                holds, why = self._judge.judge(claim, named, op, backend)
                if holds is None:
                    open_lines[why].append(line)
                    continue
                self.checked[key] += 1
                if not holds:
                    says = f"has {excerpt(mark)}" if mark else "is empty"
                    text = f"{each.name} {says} under {header}, but {why}"
                    self.findings.append(Finding(line, FALSE_CLAIM, text))
        for reason, lines in open_lines.items():
            self.unchecked += len(lines)
            more = f" (and {len(lines) - 1} more)" if len(lines) > 1 else ""
            self.findings.append(Finding(lines[0], UNCHECKED, f"under {header}{more}, {reason}"))

    def _check_list(self, listed: Sequence[_RowName]) -> Iterator[Finding]:
        """In a table of only the supported ops, with no marks, to have a row is the claim."""
        backends = range(len(self._report.backends))
        for each in listed:
            found = [
                self._judge.judge(Claim.SOME, (), op, at)[0] for op in each.ops for at in backends
            ]
            if any(found) or not each.ops:
                continue
            if found and None not in found:
                text = f"{each.name} is listed as supported, but no backend has it"
                yield Finding(each.row.line, FALSE_CLAIM, text)
            else:
                text = f"{each.name} is listed as supported, and the report does not say that it is"
                yield Finding(each.row.line, UNCHECKED, text)
