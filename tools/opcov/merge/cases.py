"""Records as cases: what each is about, and which of them a test runs."""

import collections
import dataclasses
import itertools
import pathlib
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from absl import logging

from opcov.merge.catalog import Catalog
from opcov.merge.test_names import keyed_op
from opcov.model.errors import InputError, excerpt, place
from opcov.model.ops import DEFAULT_DOMAIN, OpKey
from opcov.proto import facts_pb2
from opcov.syntax.labels import label_path

_CONSTANT = OpKey(DEFAULT_DOMAIN, "Constant")


@dataclasses.dataclass(frozen=True)
class Case:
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


class Cases:
    """All the records."""

    def __init__(
        self,
        records: Sequence[facts_pb2.Record],
        manifest: Iterable[facts_pb2.Case],
        tests: Collection[str],
        catalog: Catalog,
    ) -> None:
        self._catalog = catalog
        self.by_file = {record.origin.file: _case(record, catalog) for record in records}
        # What a test's data can name a record by: itself, a folder above it, or its rule.
        self._files_in: dict[str, list[str]] = collections.defaultdict(list)
        for origin in (record.origin for record in records):
            rule = [label_path(origin.label)] if origin.label else []
            for path in (*itertools.accumulate(origin.file.split("/"), "{}/{}".format), *rule):
                self._files_in[path].append(origin.file)
        self._files_by_name: dict[str, list[str]] = collections.defaultdict(list)
        for file, case in self.by_file.items():
            self._files_by_name[case.name].append(file)
        self._listed: dict[str, set[str]] = collections.defaultdict(set)
        for entry in manifest:
            if entry.test not in tests:
                raise InputError(
                    place(entry.origin),
                    f"{entry.test} is in no passing or failing suite",
                    "Correct the label, or remove the row.",
                )
            self._listed[entry.test].add(self._find(entry))

    def of(self, test: facts_pb2.Test) -> list[Case]:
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
        self, case: facts_pb2.Result.Case, origin: facts_pb2.Origin, backend: str, own: list[Case]
    ) -> Case | None:
        """Returns the record that a case of some XML names. The test's own records come first.

        A case that names no record, but has an `op` key, stands in for a record of that op.
        """
        names = _record_names(case, backend)
        files = next(filter(None, map(self._files_by_name.get, names)), [])
        if len(files) > 1:
            files = [each.file for each in own if each.file in files] or files
        if len(files) > 1:
            raise _ambiguous(origin, case.name, files)
        if files:
            return self.by_file[files[0]]
        if op := keyed_op(case.keys):
            key = self._catalog.resolve_typed(op, origin)
            return Case(case.name, "", frozenset([key]), key, frozenset([key]))
        return None

    def _find(self, entry: facts_pb2.Case) -> str:
        if entry.record in self.by_file:
            return entry.record
        files = self._files_by_name.get(entry.record, [])
        if len(files) > 1:
            raise _ambiguous(entry.origin, entry.record, files)
        if not files:
            raise InputError(
                place(entry.origin),
                f"no record is called {excerpt(entry.record)}",
                "Add it to the records, or correct the name.",
            )
        return files[0]


def _ambiguous(origin: facts_pb2.Origin, name: str, files: list[str]) -> InputError:
    return InputError(
        place(origin),
        f"{excerpt(name)} fits several records: {', '.join(sorted(files))}",
        "Rename one, or list the right one by its file in a manifest.",
    )


def _record_names(case: facts_pb2.Result.Case, backend: str) -> Iterator[str]:
    """Yields the names that a test runner may have made this case's name from, likeliest first."""
    if "case" in case.keys:
        yield case.keys["case"]
        return
    function, _, parameters = case.name.removesuffix("]").partition("[")
    for whole in filter(None, (case.name, parameters, *parameters.split("-"), function)):
        path = pathlib.PurePosixPath(whole)
        name = path.parent.name if path.name == "model.onnx" else path.stem
        # ONNX's own runner adds the device to each name.
        bare = re.sub(f"_(?:cpu|cuda|{re.escape(backend)})$", "", name)
        yield from (whole, name, bare, bare.removeprefix("test_"))


def _case(record: facts_pb2.Record, catalog: Catalog) -> Case:
    uses = [(catalog.resolve(OpKey.of(use.op), record.origin), use.opset) for use in record.uses]
    ops = frozenset(key for key, _ in uses)
    subjects = ops - {_CONSTANT} or ops
    return Case(
        name=record.name,
        file=record.origin.file,
        ops=ops,
        subject=next(iter(subjects)) if len(subjects) == 1 else None,
        speaks_for=frozenset(key for key, opset in uses if _at_chosen_schema(key, opset, catalog)),
    )


def _at_chosen_schema(key: OpKey, opset: int, catalog: Catalog) -> bool:
    chosen, declared = catalog.chosen_opset(key), catalog.declared.get(key)
    if not (chosen and opset and declared):
        return True
    return declared.schema_at(opset) is declared.schema_at(chosen)
