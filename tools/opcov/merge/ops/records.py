"""The records: what each is about, and which of them a test runs."""

import collections
import dataclasses
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from absl import logging

from opcov.merge.accounts.fates import NO_OP, NOT_RUN, Fate, Fated, best
from opcov.merge.accounts.ledger import Ledger
from opcov.merge.ops.kinds import OpKinds
from opcov.merge.ops.names import OpNames
from opcov.merge.ops.record_names import RecordNames
from opcov.model.errors import InputError, did_you_mean, excerpt, place
from opcov.model.names import NearNames
from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import ManifestRow, Origin, Record


class RecordedUse(NamedTuple):
    """The opset and the types at which a record uses an op. Either may be unknown."""

    opset: int = 0
    types: tuple[str, ...] = ()


@dataclasses.dataclass(frozen=True)
class ResolvedRecord:
    """A record, with its ops resolved.

    Attributes:
        name: The record's name.
        file: The record's file, which identifies it.
        ops: Every op that it uses, and how.
        subject: Its one top-level op, constants aside, if it has just one.
        speaks_for: Its ops, less those it uses at another schema than that of the chosen opset.
        has_several: It uses several ops, constants aside, so that its pass vouches for them.
    """

    name: str
    file: str
    ops: Mapping[OpKey, RecordedUse]
    subject: OpKey | None
    speaks_for: frozenset[OpKey]
    has_several: bool = False

    def is_about(self, op: OpKey) -> bool:
        """Tells whether a test of the op that runs this record would be testing the op."""
        return op in self.ops and (self.subject == op or self.has_several)

    def tested(self, named: Iterable[OpKey]) -> list[OpKey]:
        """Returns the ops that a run of it tests, given those that its test names."""
        if about := [op for op in named if self.is_about(op)]:
            return about
        return [self.subject] if self.subject else []


class Records:
    """All the records.

    Attributes:
        by_file: Each of them.
        names: Finds their files by name.
        custom: The ops that they use as extensions.
    """

    def __init__(
        self,
        records: Sequence[Record],
        record_names: RecordNames,
        names: OpNames,
        ledger: Ledger,
    ) -> None:
        self._catalog, self._op_names, self._ledger = names.catalog, names, ledger
        self.names, conventions = record_names, names.conventions
        self._constants = {OpKey(conventions.default_domain, op) for op in conventions.constants}
        self.custom: set[OpKey] = set()
        self.by_file = {record.origin.file: self._resolve(record) for record in records}
        # What a test's data can name a record by: itself, a folder above it, or its rule.
        self._files_in: dict[str, list[str]] = collections.defaultdict(list)
        for record in records:
            file, rule = record.origin.file, filter(None, [record.supplier])
            for path in (*itertools.accumulate(file.split("/"), "{}/{}".format), *rule):
                self._files_in[path].append(file)
        # For each test, the files that a manifest lists, each with its row.
        self._listed: dict[str, dict[str, ManifestRow]] = collections.defaultdict(dict)

    def add_manifest(self, rows: Iterable[ManifestRow], tests: Collection[str]) -> None:
        """Ties records to tests, given the labels that there are."""
        for row in rows:
            if row.test not in tests:
                raise InputError(
                    place(row.origin),
                    f"{row.test} is in no passing or failing suite",
                    _offer(row.test, tests) + "Correct the label, or remove the row.",
                )
            listed, file = self._listed[row.test], self._find(row)
            if file not in listed or (row.reason and not listed[file].reason):
                listed[file] = row

    def of(
        self,
        test: str,
        data: Iterable[str],
        selected_data: Iterable[str],
        origin: Callable[[], Origin],
    ) -> list[ResolvedRecord]:
        """Returns the records that are in a test's data, or that a manifest lists for it."""
        if not self.by_file:
            return []
        files = self._below(data).union(self._listed.get(test, ()))
        if unsure := self._below(selected_data) - files:
            logging.warning(
                "%s: %s has %s only in some configurations, so it counts only if results name it\n"
                "  To count it always, list it in a manifest.",
                place(origin()),
                test,
                min(unsure),
            )
        return [self.by_file[file] for file in sorted(files)]

    def row_of(self, test: str, record: ResolvedRecord) -> ManifestRow | None:
        """Returns the row of a manifest that lists a record for a test, if there is one."""
        return self._listed.get(test, {}).get(record.file)

    def fates(self, kinds: OpKinds, run: Collection[str] | None) -> Iterator[Fated]:
        """Yields them, given the files of the records that tests run, if any could."""
        for file, record in self.by_file.items():
            fate = best([*map(kinds.fate, sorted(record.ops))] or [Fate(NO_OP)])
            if run is not None and file not in run:
                fate = Fate(NOT_RUN)
            yield fate, record.name, Origin(file=file)

    def _below(self, paths: Iterable[str]) -> set[str]:
        return {file for path in paths for file in self._files_in.get(path, ())}

    def _resolve(self, record: Record) -> ResolvedRecord:
        origin = record.origin
        loosely = self._ledger.tally("records", origin.file).loose
        uses = [
            (key, use)
            for use in record.uses
            for key in self._op_names.join(OpKey.of(use.op), origin, loosely=loosely)
        ]
        ops: dict[OpKey, RecordedUse] = {}
        for key, use in uses:
            before = ops.get(key, RecordedUse())
            ops[key] = RecordedUse(max(before.opset, use.opset), (*before.types, *use.types))
        self.custom.update(key for key, use in uses if use.custom)
        top = {key for key, use in uses if not use.nested}
        subjects = top - self._constants or top
        return ResolvedRecord(
            name=record.name,
            file=origin.file,
            ops=ops,
            subject=next(iter(subjects)) if len(subjects) == 1 else None,
            speaks_for=frozenset(
                op for op, use in uses if self._catalog.is_of_chosen_schema(op, use.opset)
            ),
            has_several=len(ops.keys() - self._constants or ops) > 1,
        )

    def _find(self, row: ManifestRow) -> str:
        if row.record in self.by_file:
            return row.record
        if row.record not in self.names.files:
            raise InputError(
                place(row.origin),
                f"no record is called {excerpt(row.record)}",
                _offer(row.record, self.names.files)
                + "Add it to the records, or correct the name.",
            )
        return self.names.only_file(row.record, lambda: row.origin)


def _offer(name: str, known: Iterable[str]) -> str:
    return did_you_mean(NearNames(known).nearest(name))
