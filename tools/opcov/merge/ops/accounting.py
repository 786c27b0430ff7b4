"""The fates of the facts that are neither kernels nor cases."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from opcov.merge.accounts import fates
from opcov.merge.accounts.fates import LANDED, Fate, best
from opcov.merge.accounts.ledger import Ledger
from opcov.merge.backends import BackendNames
from opcov.merge.ops.catalog import Catalog
from opcov.merge.ops.kinds import OpKinds
from opcov.merge.ops.names import Names
from opcov.merge.ops.records import Records
from opcov.model.names import backends_in
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Alias, Note, Origin, Waiver


class OtherAccounts:
    """Counts them in a ledger."""

    def __init__(self, ledger: Ledger, catalog: Catalog, kinds: OpKinds) -> None:
        self._ledger, self._catalog, self._kinds = ledger, catalog, kinds

    def declarations(self) -> None:
        """Accounts for the declarations."""
        for op, declared in self._catalog.declared.items():
            for origin in declared.origins:
                self._count("declared", self._kinds.fate(op), "", origin)

    def records(self, records: Records, run: Collection[str] | None) -> None:
        """Accounts for the records, given the files of those that tests run, if any could."""
        for file, record in records.by_file.items():
            fate = best([*map(self._kinds.fate, sorted(record.ops))] or [Fate(fates.NO_OP)])
            if run is not None and file not in run:
                fate = Fate(fates.NOT_RUN)
            self._count("records", fate, record.name, Origin(file=file))

    def notes(
        self,
        joined: Iterable[tuple[Sequence[OpKey], Note]],
        backends: BackendNames,
        shown: Collection[OpKey],
    ) -> None:
        """Accounts for the notes, each with the ops that it joined. `shown` have rows."""
        for ops, note in joined:
            fate = best(LANDED if op in shown else Fate(fates.UNDECLARED, op) for op in ops)
            if not all(map(backends.knows, backends_in(note.backend))):
                fate = Fate(fates.NO_COLUMN)
            self._count("notes", fate, note.backend, note.origin)

    def waivers(self, waivers: Iterable[Waiver], matched: Mapping[bytes, bool]) -> None:
        """Accounts for the waivers, given those that match some cell, serialized."""
        for each in waivers:
            matches = each.SerializeToString() in matched
            fate = LANDED if matches else Fate(fates.NO_MATCH, OpKey("", each.op))
            self._count("waivers", fate, "", each.origin)

    def aliases(self, aliases: Sequence[Alias], names: Names) -> None:
        """Accounts for the aliases, once every name is joined."""
        for index, alias in enumerate(aliases):
            target, fate = names.target(alias), LANDED
            if self._catalog.declared and target not in self._catalog.declared:
                fate = Fate(fates.BAD_TARGET, target)
            elif index not in names.used_aliases:
                fate = Fate(fates.IDLE_ALIAS)
            self._count("aliases", fate, alias.name.name, alias.origin)

    def _count(self, role: str, fate: Fate, name: str, origin: Origin) -> None:
        counts = self._ledger.counts(role, origin.file)
        if fate.cause:
            counts.leave(fate.cause, self._kinds.item(fate, name, origin))
        else:
            counts.landed += 1
