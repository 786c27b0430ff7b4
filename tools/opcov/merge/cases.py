"""Records as cases: what each is about, and which of them a test runs."""

import collections
import dataclasses
from collections.abc import Collection, Iterable

from opcov.merge.catalog import Catalog
from opcov.model.errors import InputError, excerpt, place
from opcov.model.ops import DEFAULT_DOMAIN, OpKey
from opcov.proto import facts_pb2

_CONSTANT = OpKey(DEFAULT_DOMAIN, "Constant")


@dataclasses.dataclass(frozen=True)
class Case:
    """A record, with its ops resolved.

    Attributes:
        name: The record's name.
        ops: Every op that it uses.
        subject: Its one op, constants aside. A record of several ops has none.
        speaks_for: Its ops, less those it uses at another schema than that of the chosen opset.
    """

    name: str
    ops: frozenset[OpKey]
    subject: OpKey | None
    speaks_for: frozenset[OpKey]


class Cases:
    """All the records."""

    def __init__(
        self,
        records: Iterable[facts_pb2.Record],
        manifest: Iterable[facts_pb2.Case],
        tests: Collection[str],
        catalog: Catalog,
    ) -> None:
        self.by_file = {record.origin.file: _case(record, catalog) for record in records}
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
        files = self._listed.get(test.label, set()).union(test.data)
        return [self.by_file[file] for file in sorted(files) if file in self.by_file]

    def _find(self, entry: facts_pb2.Case) -> str:
        if entry.record in self.by_file:
            return entry.record
        files = self._files_by_name.get(entry.record, [])
        if len(files) != 1:
            raise InputError(
                place(entry.origin),
                f"{len(files) or 'no'} records are called {excerpt(entry.record)}",
                f"Name one by its file: {', '.join(sorted(files))}."
                if files
                else "Add it to the records, or correct the name.",
            )
        return files[0]


def _case(record: facts_pb2.Record, catalog: Catalog) -> Case:
    uses = [(catalog.resolve(use.op, record.origin), use.opset) for use in record.uses]
    ops = frozenset(key for key, _ in uses)
    subjects = ops - {_CONSTANT} or ops
    return Case(
        name=record.name,
        ops=ops,
        subject=next(iter(subjects)) if len(subjects) == 1 else None,
        speaks_for=frozenset(key for key, opset in uses if _at_chosen_schema(key, opset, catalog)),
    )


def _at_chosen_schema(key: OpKey, opset: int, catalog: Catalog) -> bool:
    chosen, declared = catalog.chosen_opset(key), catalog.declared.get(key)
    if not (chosen and opset and declared):
        return True
    return declared.schema_at(opset) is declared.schema_at(chosen)
