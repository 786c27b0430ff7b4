"""Lets other inputs name an op as C++ does: `MulOp`, `Mul` or `stablehlo::MulOp` for `multiply`."""

import collections
import json
from collections.abc import Iterator, Mapping, Sequence

from opcov.families.mlir import LINKER
from opcov.model.ops import OpKey
from opcov.plugin import Alias, Facts, Op, Source
from opcov.proto.facts_pb2 import Origin
from opcov.proto.report_pb2 import Settings


def defer(facts: Facts, source: Source, records: Mapping[str, tuple[Op, int]]) -> None:
    """Keeps each record's op and line for `link`."""
    listed = [[record, op.domain, op.name, line] for record, (op, line) in records.items()]
    facts.deferred.add(linker=LINKER, data=json.dumps([source.label, source.name, listed]).encode())


def link(facts: Facts, data: Sequence[bytes], settings: Settings) -> None:
    """Adds an alias for each such name that is in use, and that only one op has."""
    declared = {each.op.name for each in facts.declarations}
    aliases: dict[str, dict[OpKey, Origin]] = collections.defaultdict(dict)
    for label, file, listed in map(json.loads, data):
        for record, domain, mnemonic, line in listed:
            for name in _names(record, domain, mnemonic) if mnemonic in declared else ():
                aliases[name][OpKey(domain, mnemonic)] = Origin(label=label, file=file, line=line)
    taken = declared.union(each.name.name for each in facts.aliases)
    for used in sorted(set(_used(facts))):
        found = aliases.get(used.name.removeprefix("::").removeprefix("mlir::"), {})
        ops = [op for op in found if not used.domain or op.domain in ("", used.domain)]
        if len(ops) == 1 and used.name not in taken:
            facts.aliases.append(
                Alias(name=used.message(), op=ops[0].message(), origin=found[ops[0]])
            )


def _names(record: str, domain: str, mnemonic: str) -> Iterator[str]:
    # MLIR drops what precedes the first underscore.
    class_name = record.partition("_")[2] or record
    for name in (record, class_name, class_name.removesuffix("Op")):
        yield name
        yield f"{domain}::{name}"
    yield f"{domain}.{mnemonic}"


def _used(facts: Facts) -> Iterator[OpKey]:
    yield from (OpKey.of(each.op) for each in facts.registrations)
    yield from (OpKey.of(each.op) for each in facts.notes)
    keys = [each.keys for each in facts.tests] + [each.keys for each in facts.results]
    keys += [case.keys for result in facts.results for case in result.cases]
    yield from (OpKey(each.get("domain", ""), each["op"]) for each in keys if "op" in each)
