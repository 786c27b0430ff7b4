"""The records: what each is about, and which of them a test runs."""

import collections
import dataclasses
import itertools
import pathlib
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from absl import logging

from opcov.merge.catalog import Catalog
from opcov.merge.ledger import Ledger
from opcov.merge.names import Names
from opcov.merge.test_names import keyed_op
from opcov.model.errors import InputError, excerpt, place
from opcov.model.names import NearNames
from opcov.model.ops import OpKey
from opcov.proto import facts_pb2


@dataclasses.dataclass(frozen=True)
class Record:
    """A record, with its ops resolved.

    Attributes:
        name: The record's name.
        file: The record's file, which identifies it.
        ops: Every op that it uses.
        subject: Its one op, constants aside. A record of several ops has none.
        speaks_for: Its ops, less those it uses at another schema than that of the chosen opset.
    """

    name: str
    file: str
    ops: frozenset[OpKey]
    subject: OpKey | None
    speaks_for: frozenset[OpKey]

    def is_about(self, op: OpKey) -> bool:
        """Tells whether a test of the op that runs this record would be testing the op."""
        return op in self.ops and self.subject in (op, None)


class Records:
    """All the records."""

    def __init__(
        self,
        records: Sequence[facts_pb2.Record],
        manifest: Iterable[facts_pb2.ManifestRow],
        tests: Collection[str],
        catalog: Catalog,
        names: Names,
        ledger: Ledger,
        conventions: facts_pb2.Conventions,
    ) -> None:
        self._catalog, self._names, self._ledger = catalog, names, ledger
        self._constants = {OpKey(conventions.default_domain, op) for op in conventions.constants}
        self.by_file = {record.origin.file: self._resolve(record) for record in records}
        # What a test's data can name a record by: itself, a folder above it, or its rule.
        self._files_in: dict[str, list[str]] = collections.defaultdict(list)
        for record in records:
            file, rule = record.origin.file, filter(None, [record.supplier])
            for path in (*itertools.accumulate(file.split("/"), "{}/{}".format), *rule):
                self._files_in[path].append(file)
        self._files_by_name: dict[str, list[str]] = collections.defaultdict(list)
        # Where all files have one name, such a record is called after its folder.
        self._named_by_folder = set()
        for file, resolved in self.by_file.items():
            self._files_by_name[resolved.name].append(file)
            *folders, base = file.split("/")
            if folders[-1:] == [resolved.name]:
                self._named_by_folder.add(base)
        self._listed: dict[str, set[str]] = collections.defaultdict(set)
        for entry in manifest:
            if entry.test not in tests:
                raise InputError(
                    place(entry.origin),
                    f"{entry.test} is in no passing or failing suite",
                    _offer(entry.test, tests) + "Correct the label, or remove the row.",
                )
            self._listed[entry.test].add(self._find(entry))

    def of(self, test: facts_pb2.Test) -> list[Record]:
        """Returns the records that are in a test's data, or that a manifest lists for it."""
        if not self.by_file:
            return []
        files = self._listed.get(test.label, set()) | self._below(test.data)
        if test.selected_data and (unsure := self._below(test.selected_data) - files):
            logging.warning(
                "%s: %s has %s only in some configurations, so it counts only if results name it\n"
                "  To count it always, list it in a manifest.",
                place(test.origin),
                test.label,
                min(unsure),
            )
        return [self.by_file[file] for file in sorted(files)]

    def _below(self, paths: Iterable[str]) -> set[str]:
        return {file for path in paths for file in self._files_in.get(path, ())}

    def named_by(
        self, case: facts_pb2.Result.Case, origin: facts_pb2.Origin, backend: str, own: list[Record]
    ) -> list[Record]:
        """Returns the record, if any, that a case of some XML names. The test's own come first.

        A case that names no record, but has an `op` key, stands in for a record of each op that
        the key stands for.
        """
        names = _record_names(case, backend, self._named_by_folder)
        files = next(filter(None, map(self._files_by_name.get, names)), [])
        if len(files) > 1:
            files = [each.file for each in own if each.file in files] or files
        if len(files) > 1:
            raise _ambiguous(origin, case.name, files)
        if files:
            return [self.by_file[files[0]]]
        if not (op := keyed_op(case.keys)):
            return []
        loosely = self._ledger.is_loose("results", origin.file)
        return [
            Record(case.name, "", frozenset([key]), key, frozenset([key]))
            for key in self._names.join(op, origin, loosely=loosely, any_case=True)
        ]

    def _resolve(self, record: facts_pb2.Record) -> Record:
        origin = record.origin
        loosely = self._ledger.is_loose("records", origin.file)
        uses = [
            (key, use.opset)
            for use in record.uses
            for key in self._names.join(OpKey.of(use.op), origin, loosely=loosely)
        ]
        ops = frozenset(key for key, _ in uses)
        subjects = ops - self._constants or ops
        return Record(
            name=record.name,
            file=origin.file,
            ops=ops,
            subject=next(iter(subjects)) if len(subjects) == 1 else None,
            speaks_for=frozenset(use[0] for use in uses if _at_chosen_schema(*use, self._catalog)),
        )

    def _find(self, entry: facts_pb2.ManifestRow) -> str:
        if entry.record in self.by_file:
            return entry.record
        files = self._files_by_name.get(entry.record, [])
        if len(files) > 1:
            raise _ambiguous(entry.origin, entry.record, files)
        if not files:
            raise InputError(
                place(entry.origin),
                f"no record is called {excerpt(entry.record)}",
                _offer(entry.record, self._files_by_name)
                + "Add it to the records, or correct the name.",
            )
        return files[0]


def _offer(name: str, known: Iterable[str]) -> str:
    near = NearNames(known).nearest(name)
    return f"Did you mean {near}? " if near else ""


def _ambiguous(origin: facts_pb2.Origin, name: str, files: list[str]) -> InputError:
    return InputError(
        place(origin),
        f"{excerpt(name)} fits several records: {', '.join(sorted(files))}",
        "Rename one, or list the right one by its file in a manifest.",
    )


def _record_names(
    case: facts_pb2.Result.Case, backend: str, named_by_folder: Collection[str]
) -> Iterator[str]:
    """Yields the names that a test runner may have made this case's name from, likeliest first."""
    if "case" in case.keys:
        yield case.keys["case"]
        return
    function, _, parameters = case.name.removesuffix("]").partition("[")
    for whole in filter(None, (case.name, parameters, *parameters.split("-"), function)):
        path = pathlib.PurePosixPath(whole)
        name = path.parent.name if path.name in named_by_folder else path.stem
        # Some runners add the device to each name.
        bare = re.sub(f"_(?:cpu|cuda|{re.escape(backend)})$", "", name)
        yield from (whole, name, bare, bare.removeprefix("test_"))


def _at_chosen_schema(key: OpKey, opset: int, catalog: Catalog) -> bool:
    chosen, declared = catalog.chosen_opset(key), catalog.declared.get(key)
    if not (chosen and opset and declared):
        return True
    return declared.schema_at(opset) is declared.schema_at(chosen)
