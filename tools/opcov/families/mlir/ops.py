"""Reads the ops of an MLIR dialect from one TableGen file."""

import json
import re
from typing import Any, NamedTuple

from opcov.families.mlir import LINKER, classes
from opcov.families.mlir.tablegen import Definition, Parent, definitions_of
from opcov.families.mlir.tokens import Token
from opcov.plugin import DOMAIN, Facts, Op, Options, Source

_DEFINITION = re.compile(rb"\b(?:class|defm?)\s+\w")
_GIVE_A_LIST = "Give a list of its ops in place of this file."


class TableGenModule(NamedTuple):
    """What is left of one file for the linker.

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


def recognizes(source: Source, options: Options) -> bool:
    """Tells the files that define something from those that only include others."""
    return bool(_DEFINITION.search(source.data()))


def read(source: Source, options: Options) -> Facts:
    """Returns a declaration for each `def` of an op, named as far as this file alone tells."""
    definitions, facts = definitions_of(source, options), Facts()
    shared = classes.shared(definitions)
    known, records = classes.KnownClasses(str(source.path), shared, {}), []
    for each in definitions:
        op = known.op_of(each) if each.keyword in ("def", "defm") else None
        if each.keyword == "defm" and (op or _names_ops(each)):
            source.skip(each.line, "`defm` is not expanded", _GIVE_A_LIST)
        elif op and each.within:
            source.skip(each.line, f"an op within `{each.within}` is not expanded", _GIVE_A_LIST)
        elif each.keyword == "def" and (op or each.name):
            mnemonic = op.mnemonic if op else ""
            records.append((mnemonic, each))
            if op and mnemonic:
                named = Op(domain=options[DOMAIN] or op.dialect, name=mnemonic)
                facts.declarations.add(op=named, origin=source.origin(each.line))
    module = TableGenModule(source.label, source.name, options[DOMAIN], shared, records)
    facts.deferred.add(linker=LINKER, data=json.dumps(module).encode())
    return facts


def _names_ops(defm: Definition) -> bool:
    return any(re.search(r"Ops?(?![a-z])", parent.name) for parent in defm.parents)


def load(data: bytes) -> TableGenModule:
    """Returns what `read` left for the linker."""
    label, file, domain, shared, records = json.loads(data)
    shared = {name: _definition(each) for name, each in shared.items()}
    records = [(mnemonic, _definition(each)) for mnemonic, each in records]
    return TableGenModule(label, file, domain, shared, records)


def _definition(fields: list[Any]) -> Definition:
    plain = Definition(*fields)
    return plain._replace(
        parameters={name: _tokens(value) for name, value in plain.parameters.items()},
        parents=[Parent(name, list(map(_tokens, given))) for name, given in plain.parents],
        fields={name: _tokens(value) for name, value in plain.fields.items()},
    )


def _tokens(listed: list[Any]) -> list[Token]:
    return [Token(text, line, _tokens(inner)) for text, line, inner in listed]
