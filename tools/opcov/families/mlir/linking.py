"""Names each op with the classes of all the TableGen files, and joins its C++ names to it."""

import collections
from collections.abc import Iterator, Sequence

from opcov.families.mlir import deferred
from opcov.families.mlir.classes import Classes
from opcov.families.mlir.deferred import Module
from opcov.model.ops import OpKey
from opcov.plugin import Declaration, Facts, InputError
from opcov.proto.report_pb2 import Settings


def link(facts: Facts, data: Sequence[bytes], settings: Settings) -> None:
    """Corrects the declarations, and adds an alias for each C++ name that another input uses."""
    modules = list(map(deferred.load, data))
    if not any(module.ops for module in modules):
        raise InputError(
            modules[0].file,
            f"found no op in {'this TableGen file or the others' if modules[1:] else 'this file'}",
            'Give the file that has lines like `def AddOp : My_Op<"add">`. Includes are not read.',
        )
    by_name: dict[str, dict[OpKey, Declaration]] = collections.defaultdict(dict)
    for record, declaration in _named(facts, modules):
        for name in _names(record, OpKey.of(declaration.op)):
            by_name[name][OpKey.of(declaration.op)] = declaration
    taken = {each.op.name for each in facts.declarations}
    taken.update(each.name.name for each in facts.aliases)
    for used in sorted(set(_used(facts))):
        found = by_name.get(used.name.removeprefix("::").removeprefix("mlir::"), {})
        ops = [op for op in found if not used.domain or op.domain in ("", used.domain)]
        if len(ops) == 1 and used.name not in taken:
            facts.aliases.add(name=used.message(), op=ops[0].message(), origin=found[ops[0]].origin)


def _named(facts: Facts, modules: Sequence[Module]) -> Iterator[tuple[str, Declaration]]:
    """Yields each op's record and declaration. A class elsewhere can add to both of its names."""
    declared = collections.defaultdict(list)
    for each in facts.declarations:
        declared[each.origin.label, each.origin.file, each.origin.line].append(each)
    counts = collections.Counter(name for module in _distinct(modules) for name in module.shared)
    common = {k: v for module in modules for k, v in module.shared.items() if counts[k] == 1}
    for module in (each for each in modules if each.ops):
        classes = Classes(module.file, collections.ChainMap(module.shared, common))
        for guess, record in module.ops:
            own = declared[module.label, module.file, record.line]
            # What `strip_prefix` left of the name is its end, and `exclude_ops` left nothing.
            for each in [each for each in own if guess.endswith(each.op.name)][:1]:
                own[:] = [other for other in own if other is not each]
                if op := classes.op_of(record):
                    each.op.domain = each.op.domain or op.dialect
                    each.op.name = each.op.name if op.mnemonic in ("", guess) else op.mnemonic
                yield record.name, each


def _distinct(modules: Sequence[Module]) -> Iterator[Module]:
    """A file can be given twice."""
    yield from {module.file: module for module in modules}.values()


def _names(record: str, op: OpKey) -> Iterator[str]:
    """As in `StableHLO_MulOp`, `MulOp`, `Mul`, `stablehlo::MulOp` and `stablehlo.multiply`."""
    class_name = record.partition("_")[2] or record
    for name in (record, class_name, class_name.removesuffix("Op")):
        yield name
        yield f"{op.domain}::{name}"
    yield f"{op.domain}.{op.name}"


def _used(facts: Facts) -> Iterator[OpKey]:
    yield from (OpKey.of(each.op) for each in facts.registrations)
    yield from (OpKey.of(each.op) for each in facts.notes)
    keys = [each.keys for each in facts.tests] + [each.keys for each in facts.results]
    keys += [case.keys for result in facts.results for case in result.cases]
    yield from (OpKey(each.get("domain", ""), each["op"]) for each in keys if "op" in each)
