"""What the reader of one TableGen file leaves for the linker."""

import json
from typing import Any, NamedTuple

from opcov.families.mlir import LINKER
from opcov.families.mlir.tablegen import Definition, Parent
from opcov.families.mlir.tokens import Token
from opcov.plugin import Facts


class TableGenModule(NamedTuple):
    """One file.

    Attributes:
        domain: The one that the user gave.
        shared: What other files' records can depend on.
        records: Each, after its mnemonic if the file alone tells that it has one.
    """

    label: str
    file: str
    domain: str
    shared: dict[str, Definition]
    records: list[tuple[str, Definition]]


def defer(facts: Facts, module: TableGenModule) -> None:
    """Adds a module to the facts of its file."""
    facts.deferred.add(linker=LINKER, data=json.dumps(module).encode())


def load(data: bytes) -> TableGenModule:
    """Returns what was deferred."""
    label, file, domain, shared, records = json.loads(data)
    return TableGenModule(
        label,
        file,
        domain,
        {name: _definition(each) for name, each in shared.items()},
        [(mnemonic, _definition(each)) for mnemonic, each in records],
    )


def _definition(fields: list[Any]) -> Definition:
    plain = Definition(*fields)
    return plain._replace(
        parameters={name: _tokens(value) for name, value in plain.parameters.items()},
        parents=[Parent(name, list(map(_tokens, given))) for name, given in plain.parents],
        fields={name: _tokens(value) for name, value in plain.fields.items()},
    )


def _tokens(listed: list[Any]) -> list[Token]:
    return [Token(text, line, _tokens(inner)) for text, line, inner in listed]
