"""Which of a report's ops a row of a table is about."""

import collections
import functools
import re
from collections.abc import Iterable, Iterator, Sequence

from opcov.model.errors import InputError, place
from opcov.model.names import NearNames, loose
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Alias
from opcov.proto.report_pb2 import Report, Row
from opcov.syntax import markdown

_REMARK = re.compile(r"\([^()]*\)|[*\u2020\u2021\u00b9\u00b2\u00b3\u2070-\u2079\u200b]")
_BETWEEN_NAMES = re.compile(r"[,/\n]")
_QUALIFIER = re.compile(r"::|[:.]")
_FIRST_OVERLOAD = ".default"
_WORD = re.compile(r"[\w.]+")


def names_in(cell: markdown.DocCell) -> list[str]:
    """Returns the names in a cell, less remarks: `Add*, Sub (beta)` has two."""
    return list(filter(None, map(str.strip, _BETWEEN_NAMES.split(_REMARK.sub("", cell.text)))))


class RowNames:
    """A report's ops, by every name that a table may have for them.

    Attributes:
        rows: The report's rows.
    """

    def __init__(self, report: Report, aliases: Iterable[Alias]) -> None:
        self._default = report.conventions.default_domain
        of_ops = [row for row in report.rows if row.kind != Row.TEST] or report.rows
        self.rows = {OpKey(row.op.domain or row.suite, row.op.name): row for row in of_ops}
        self._domains = {op.domain for op in self.rows}
        self._stems = {op.name.partition(".")[0] for op in self.rows}
        self._exact: dict[str, list[OpKey]] = collections.defaultdict(list)
        self._loose: dict[str, list[OpKey]] = collections.defaultdict(list)
        for op in self.rows:
            self._exact[op.name].append(op)
            self._loose[loose(op.name)].append(op)
        self._aliased: dict[str, list[OpKey]] = collections.defaultdict(list)
        for alias in aliases:
            if not (found := self._choose(self._exact.get(alias.op.name, []), [alias.op.domain])):
                raise InputError(
                    place(alias.origin),
                    f"the report has no op {OpKey.of(alias.op)}",
                    "Correct the alias, or remove it.",
                )
            self._aliased[loose(alias.name.name)] += found

    def whole(self, cell: markdown.DocCell) -> str:
        """Returns a cell's text if that is an op's name as it stands, as `__and__` is."""
        return next((each for each in (cell.written, cell.text) if each in self._exact), "")

    def ops(self, name: str, context: Sequence[str] = ()) -> list[OpKey]:
        """Returns the ops of a name: exactly, by an alias, or else loosely.

        Args:
            name: It may start with a domain, as `stablehlo.abs` and `aten::abs` do.
            context: Text that may name the domain, such as the other cells and the heading.
        """
        spellings = list(self._spellings(name))
        for domain, bare in spellings:
            exact = [op for op in self._exact.get(bare, ()) if domain in ("", op.domain)]
            if exact:
                return self._choose(exact, context)
        for domain, bare in spellings:
            if aliased := self._aliased.get(loose(bare)):
                return aliased
            alike = [op for op in self._loose.get(loose(bare), ()) if domain in ("", op.domain)]
            # `add_` and `_softmax` are not `add` and `softmax`.
            alike = [op for op in alike if _ends(op.name) == _ends(bare)]
            if len({op.name for op in alike}) == 1:
                return self._choose(alike, context)
        return []

    @functools.cached_property
    def near(self) -> NearNames:
        """Finds the op whose name is most like another."""
        return NearNames(self._exact)

    def _spellings(self, name: str) -> Iterator[tuple[str, str]]:
        """Where the report has no domains, `aten.abs` is `abs`, though `max.dim` is not `dim`."""
        yield "", name
        if name.endswith(_FIRST_OVERLOAD):
            yield "", (name := name.removesuffix(_FIRST_OVERLOAD))
        is_qualified = name.partition(".")[0] not in self._stems
        for sign in _QUALIFIER.finditer(name):
            domain, bare = name[: sign.start()], name[sign.end() :]
            if domain in self._domains:
                yield domain, bare
            elif self._domains == {""} and (sign[0] == "::" or (sign[0] == "." and is_qualified)):
                yield "", bare
                if bare.partition(".")[0] in self._stems:
                    return

    def _choose(self, ops: list[OpKey], context: Sequence[str]) -> list[OpKey]:
        """Among namesakes, that of a domain that is named comes first, and then the default."""
        if len(ops) < 2:
            return ops
        for text in (*context, self._default):
            words = {word.strip(".") for word in _WORD.findall(text)}
            if named := [op for op in ops if op.domain in words]:
                return named
        return ops


def _ends(name: str) -> tuple[bool, bool]:
    stem = name.partition(".")[0]
    return stem.startswith("_"), stem.endswith("_")
