"""Says of each fact whether it landed in a cell that counts, and if not, why."""

import collections
import functools
from collections.abc import Collection, Iterable, Mapping, Sequence

from opcov.merge.backends import BackendNames
from opcov.merge.catalog import Catalog
from opcov.merge.ledger import Cause, Ledger
from opcov.merge.names import Names
from opcov.merge.records import Records
from opcov.merge.tally import NoRow, RowKey
from opcov.merge.written import Written
from opcov.model.backends import backends_in
from opcov.model.ops import OpKey, spell_op
from opcov.proto.facts_pb2 import Alias, Note, Origin, Registration, Test, Waiver
from opcov.proto.report_pb2 import Leftover, Report, Row

_UNDECLARED = Cause(
    "joined no declared op",
    'Declare them, give them aliases, or set `names = "loose"` if only the spelling differs.',
)
_OTHER_DOMAIN = Cause(
    "are of domains in which nothing is declared",
    "Give those domains' declarations, correct the domain, or list them in `exclude_ops`.",
)
_NO_OP = Cause(
    "joined no op",
    "Give the models that they run as records, or a name pattern with a group `op`, such as "
    "`test_(?P<op>[a-z]+)`.",
)
_NO_COLUMN = Cause("name a backend that the report does not have", "Correct the backend.")
_NOT_RUN = Cause(
    "are run by no test",
    "Put them in a test's data or in a manifest, or give results whose cases name them.",
)
_NO_MATCH = Cause("match no declared op on any backend", "Correct them, or remove them.")
_BAD_TARGET = Cause("stand for an op that is not declared", "Correct them, or declare the op.")
_IDLE_ALIAS = Cause("joined nothing", "Remove them, or correct their names.")

_PRIVATE = Cause("are of ops that are private or filtered out", intended=True)
_UNCOUNTED = Cause("are of ops that are schemaless or of another opset", intended=True)
_CUSTOM = Cause("are of custom ops", intended=True)
_UNLISTED = Cause("are classes that no table lists", intended=True)
_NO_ROW = {
    NoRow.SEVERAL_OPS: Cause("use several ops, and so test none in particular", intended=True),
    NoRow.OTHER_OPSET: Cause("are of another opset", intended=True),
    NoRow.EXCLUDED: Cause("are in rows that the report excludes", intended=True),
}
_OWN_ROW = Cause("have no op, and are shown with their suite", intended=True)

# Why something did not land, and the op that it named, if any. None is for one that did.
Fate = tuple[Cause, OpKey | None] | None


class Accounting:
    """Fills a ledger, given the report's rows."""

    def __init__(self, ledger: Ledger, report: Report, catalog: Catalog, names: Names) -> None:
        self._ledger, self._catalog, self._names = ledger, catalog, names
        self._conventions = report.conventions
        self._kinds = {OpKey.of(row.op): row.kind for row in report.rows if row.kind != Row.TEST}
        self._custom = {OpKey.of(row.op) for row in report.rows if row.custom}
        self._has_ops = Row.DECLARED in self._kinds.values()
        self._suites = {suite.name for suite in report.settings.suites}
        self._domains = {"", *(key.domain for key in catalog.declared)}
        self._near = functools.cache(names.near)

    def declarations(self) -> None:
        """Accounts for the declarations."""
        for op, declared in self._catalog.declared.items():
            for origin in declared.origins:
                self.count("declared", origin.file, self.of_op(op), "", origin)

    def registrations(self, joined: Iterable[tuple[Sequence[OpKey], Written]]) -> None:
        """Accounts for registrations, given in groups with the ops that each group joined."""
        landed: dict[tuple[str, str], int] = collections.defaultdict(int)
        for ops, group in joined:
            fate, kinds = self._of_ops(ops), [shape.kind for shape in group.shapes]
            if not fate and Registration.UNLISTED not in kinds:
                landed[group.file, group.backend] += len(kinds)
                continue
            unlisted = [kind == Registration.UNLISTED for kind in kinds]
            for which, own in ((False, fate), (True, (_UNLISTED, ops[0]))):
                if count := unlisted.count(which):
                    origin = group.origin(unlisted.index(which))
                    self.count("kernels", group.file, own, "", origin, count, backend=group.backend)
        for (file, backend), count in landed.items():
            self._ledger.count("kernels", file, count=count, backend=backend)

    def plain_tests(self, joined: Iterable[tuple[Sequence[OpKey], Sequence[Test]]]) -> None:
        """Accounts for tests, given in groups with the ops that each group joined."""
        landed: list[Test] = []
        for ops, tests in joined:
            if fate := self._of_ops(ops):
                for test in tests:
                    self.count("tests", test.label, fate, test.label, test.origin)
            else:
                landed += tests
        self._ledger.count_tests(test.label for test in landed)

    def records(self, records: Records, run: Collection[str] | None) -> None:
        """Accounts for the records, given the files of those that tests run, if any could."""
        for file, record in records.by_file.items():
            fate = best(map(self.of_op, sorted(record.ops))) if record.ops else (_NO_OP, None)
            if run is not None and file not in run:
                fate = _NOT_RUN, None
            self.count("records", file, fate, record.name, Origin(file=file))

    def notes(self, joined: Iterable[tuple[Sequence[OpKey], Note]], backends: BackendNames) -> None:
        """Accounts for the notes, each given with the ops that it joined."""
        for ops, note in joined:
            fate = best((_UNDECLARED, op) if op not in self._kinds else None for op in ops)
            if not all(map(backends.knows, backends_in(note.backend))):
                fate = _NO_COLUMN, None
            self.count("notes", note.origin.file, fate, note.backend, note.origin)

    def waivers(self, waivers: Iterable[Waiver], matched: Mapping[bytes, bool]) -> None:
        """Accounts for the waivers, given those that match some cell, serialized."""
        for each in waivers:
            matches = each.SerializeToString() in matched
            fate = None if matches else (_NO_MATCH, OpKey("", each.op))
            self.count("waivers", each.origin.file, fate, "", each.origin)

    def aliases(self, aliases: Sequence[Alias]) -> None:
        """Accounts for the aliases, once every name is joined."""
        for index, alias in enumerate(aliases):
            target = self._names.target(alias)
            fate: Fate = None
            if self._catalog.declared and target not in self._catalog.declared:
                fate = _BAD_TARGET, target
            elif index not in self._names.used_aliases:
                fate = _IDLE_ALIAS, None
            self.count("aliases", alias.origin.file, fate, alias.name.name, alias.origin)

    def of_op(self, op: OpKey) -> Fate:
        """Returns the fate of what is about an op."""
        kind = self._kinds.get(op)
        if kind == Row.DECLARED:
            return None
        if op in self._custom:
            return _CUSTOM, op
        if kind == Row.UNDECLARED:
            return (_UNDECLARED if op.domain in self._domains else _OTHER_DOMAIN), op
        declared = self._catalog.declared.get(op)
        return (_PRIVATE if declared and declared.private else _UNCOUNTED), op

    def _of_ops(self, ops: Sequence[OpKey]) -> Fate:
        return best(map(self.of_op, ops)) if len(ops) > 1 else self.of_op(ops[0])

    def of_row(self, row: RowKey | NoRow) -> Fate:
        """Returns the fate of a trial, given where it went."""
        if isinstance(row, NoRow):
            return _NO_ROW[row], None
        if row.suite is None:
            return self.of_op(row.op)
        if not self._has_ops:
            return None
        return (_OWN_ROW if row.suite in self._suites else _NO_OP), None

    def count(
        self,
        role: str,
        member: str,
        fate: Fate,
        name: str,
        origin: Origin,
        count: int = 1,
        unit: str = "",
        note: str = "",
        backend: str = "",
    ) -> None:
        """What is left over goes by the op that it names or, with none, by `name`."""
        if fate is None:
            self._ledger.count(role, member, count=count, unit=unit, backend=backend)
            return
        cause, op = fate
        item = Leftover.Item(name=spell_op(op, self._conventions) if op else name, origin=origin)
        item.note = "" if op else note
        if op and not cause.intended:
            item.near = self._near(op, only_alike=cause == _OTHER_DOMAIN)
        elif cause == _NO_OP:
            item.near = self._names.within(name)
        self._ledger.count(role, member, cause, item, count, unit, backend)


def best(fates: Iterable[Fate]) -> Fate:
    """Landing outweighs being left out on purpose, and that outweighs the rest."""
    found = None
    for fate in fates:
        if fate is None:
            return None
        if found is None or fate[0].intended > found[0].intended:
            found = fate
    return found
