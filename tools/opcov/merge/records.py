"""The records: what each is about, and which of them a test runs."""

import collections
import dataclasses
import itertools
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from absl import logging

from opcov.merge.catalog import Catalog
from opcov.merge.ledger import Ledger
from opcov.merge.names import Names
from opcov.merge.record_names import RecordNames
from opcov.merge.test_names import keyed_op
from opcov.model.errors import InputError, did_you_mean, excerpt, place
from opcov.model.names import NearNames
from opcov.model.ops import OpKey
from opcov.proto import facts_pb2


class Variant(NamedTuple):
    """The opset and the types at which a case uses an op. Either may be unknown."""

    opset: int = 0
    types: tuple[str, ...] = ()


@dataclasses.dataclass(frozen=True)
class Record:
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
    ops: Mapping[OpKey, Variant]
    subject: OpKey | None
    speaks_for: frozenset[OpKey]
    has_several: bool = False

    def is_about(self, op: OpKey) -> bool:
        """Tells whether a test of the op that runs this record would be testing the op."""
        return op in self.ops and (self.subject == op or self.has_several)


class Records:
    """All the records."""

    def __init__(
        self,
        records: Sequence[facts_pb2.Record],
        record_names: RecordNames,
        catalog: Catalog,
        names: Names,
        ledger: Ledger,
        conventions: facts_pb2.Conventions,
    ) -> None:
        self._catalog, self._names, self._ledger = catalog, names, ledger
        self._record_names = record_names
        self._constants = {OpKey(conventions.default_domain, op) for op in conventions.constants}
        self.by_file = {record.origin.file: self._resolve(record) for record in records}
        # What a test's data can name a record by: itself, a folder above it, or its rule.
        self._files_in: dict[str, list[str]] = collections.defaultdict(list)
        for record in records:
            file, rule = record.origin.file, filter(None, [record.supplier])
            for path in (*itertools.accumulate(file.split("/"), "{}/{}".format), *rule):
                self._files_in[path].append(file)
        # For each test, the files that a manifest lists, each with any reason.
        self._listed: dict[str, dict[str, str]] = collections.defaultdict(dict)

    def add_manifest(self, rows: Iterable[facts_pb2.ManifestRow], tests: Collection[str]) -> None:
        """Ties records to tests, given the labels that there are."""
        for row in rows:
            if row.test not in tests:
                raise InputError(
                    place(row.origin),
                    f"{row.test} is in no passing or failing suite",
                    _offer(row.test, tests) + "Correct the label, or remove the row.",
                )
            listed, file = self._listed[row.test], self._find(row)
            listed[file] = listed.get(file) or row.reason

    def of(self, test: facts_pb2.Test) -> list[Record]:
        """Returns the records that are in a test's data, or that a manifest lists for it."""
        if not self.by_file:
            return []
        files = self._below(test.data).union(self._listed.get(test.label, ()))
        if test.selected_data and (unsure := self._below(test.selected_data) - files):
            logging.warning(
                "%s: %s has %s only in some configurations, so it counts only if results name it\n"
                "  To count it always, list it in a manifest.",
                place(test.origin),
                test.label,
                min(unsure),
            )
        return [self.by_file[file] for file in sorted(files)]

    def listed_reason(self, test: facts_pb2.Test, record: Record) -> str:
        """Returns why a manifest says that a test fails on a record, if it does."""
        return self._listed.get(test.label, {}).get(record.file, "")

    def named_by(
        self, case: facts_pb2.Result.Case, origin: facts_pb2.Origin, backend: str, own: list[Record]
    ) -> list[Record]:
        """Returns the record, if any, that a case of some results names. The test's own come first.

        A case that names no record, but has an `op` key, stands in for a record of each op that
        the key stands for.
        """
        if name := self._record_names.find(case.name, case.keys, backend):
            several = len(self._record_names.files[name]) > 1
            preferred = [each.file for each in own] if several else []
            return [self.by_file[self._record_names.only_file(name, origin, preferred)]]
        if not (op := keyed_op(case.keys)):
            return []
        loosely = self._ledger.is_loose("results", origin.file)
        return [
            Record(case.name, "", {key: Variant()}, key, frozenset([key]))
            for key in self._names.join(op, origin, loosely=loosely, any_case=True)
        ]

    def is_of_chosen_schema(self, op: OpKey, opset: int) -> bool:
        """Tells whether a case at an opset says something of the opset that the report is for."""
        chosen, declared = self._catalog.chosen_opset(op), self._catalog.declared.get(op)
        if not (chosen and opset and declared):
            return True
        return declared.schema_at(opset) is declared.schema_at(chosen)

    def _below(self, paths: Iterable[str]) -> set[str]:
        return {file for path in paths for file in self._files_in.get(path, ())}

    def _resolve(self, record: facts_pb2.Record) -> Record:
        origin = record.origin
        loosely = self._ledger.is_loose("records", origin.file)
        uses = [
            (key, use)
            for use in record.uses
            for key in self._names.join(OpKey.of(use.op), origin, loosely=loosely)
        ]
        ops: dict[OpKey, Variant] = {}
        for key, use in uses:
            before = ops.get(key, Variant())
            ops[key] = Variant(max(before.opset, use.opset), (*before.types, *use.types))
        top = {key for key, use in uses if not use.nested}
        subjects = top - self._constants or top
        return Record(
            name=record.name,
            file=origin.file,
            ops=ops,
            subject=next(iter(subjects)) if len(subjects) == 1 else None,
            speaks_for=frozenset(op for op, use in uses if self.is_of_chosen_schema(op, use.opset)),
            has_several=len(ops.keys() - self._constants or ops) > 1,
        )

    def _find(self, row: facts_pb2.ManifestRow) -> str:
        if row.record in self.by_file:
            return row.record
        if row.record not in self._record_names.files:
            raise InputError(
                place(row.origin),
                f"no record is called {excerpt(row.record)}",
                _offer(row.record, self._record_names.files)
                + "Add it to the records, or correct the name.",
            )
        return self._record_names.only_file(row.record, row.origin)


def _offer(name: str, known: Iterable[str]) -> str:
    return did_you_mean(NearNames(known).nearest(name))
