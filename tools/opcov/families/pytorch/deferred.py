"""What the readers leave for the linker."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from opcov.families.pytorch import LINKER
from opcov.plugin import Facts


class AtenOp(NamedTuple):
    """An op. One that `autogen` names has the schema of the entry that it is generated from."""

    name: str
    line: int
    schema: str
    generated: bool = False


class NativeFunctions(NamedTuple):
    """A `native_functions.yaml`, and what the user asked of it.

    Attributes:
        untagged: The ops that have none of `op_tags`.
        pending: The backends that have each generated op, should another input give it a row.
    """

    label: str
    file: str
    ops: list[AtenOp]
    untagged: list[str]
    fold: bool
    autogen: bool
    pending: list[str]


class KernelList(NamedTuple):
    """One of ExecuTorch's files, with the schemas that it states, by op."""

    label: str
    file: str
    backend: str
    schemas: dict[str, str]


def defer(facts: Facts, data: NativeFunctions | KernelList) -> None:
    """Adds something to the facts of a file."""
    text = json.dumps([isinstance(data, NativeFunctions), *data])
    facts.deferred.add(linker=LINKER, data=text.encode())


def load(data: Iterable[bytes]) -> tuple[list[NativeFunctions], list[KernelList]]:
    """Returns all that was deferred."""
    tables, lists = [], []
    for is_table, *fields in map(json.loads, data):
        if is_table:
            table = NativeFunctions(*fields)
            tables.append(table._replace(ops=[AtenOp(*op) for op in table.ops]))
        else:
            lists.append(KernelList(*fields))
    return tables, lists
