"""Names each op with the classes of all the TableGen files, and joins its C++ names to it."""

import collections
from collections.abc import Iterator, Mapping, Sequence

from absl import logging

from opcov.families.mlir.classes import KnownClasses
from opcov.families.mlir.ops import TableGenModule, load
from opcov.plugin import Declaration, Facts, InputError, OpKey, Origin, Settings, place

_ByPlace = dict[tuple[str, str, int], collections.deque[Declaration]]


def link(facts: Facts, data: Sequence[bytes], settings: Settings) -> None:
    """Corrects the declarations, and adds an alias for each C++ name that another input uses."""
    modules = list(map(load, data))
    defined = {(module.file, name) for module in modules for name in module.shared}
    counts = collections.Counter(name for _, name in defined)
    common = {k: v for module in modules for k, v in module.shared.items() if counts[k] == 1}
    guessed: _ByPlace = collections.defaultdict(collections.deque)
    seen = set()
    for each in facts.declarations:
        # A file can be given twice.
        if (serialized := each.SerializeToString(deterministic=True)) in seen:
            each.op.name = ""
        else:
            seen.add(serialized)
            guessed[each.origin.label, each.origin.file, each.origin.line].append(each)
    by_name: dict[str, dict[OpKey, Origin]] = collections.defaultdict(dict)
    for module in modules:
        classes = KnownClasses(module.file, module.shared, common)
        for record, namespace, declaration in _settle(facts, module, classes, guessed):
            for name in _names(record, op := OpKey.of(declaration.op), namespace):
                by_name[name][op] = declaration.origin
    if not by_name:
        raise InputError(
            modules[0].file,
            f"found no op in {'this TableGen file or the others' if modules[1:] else 'this file'}",
            'Give the file that has lines like `def AddOp : My_Op<"add">`. Includes are not read.',
        )
    _add_aliases(facts, by_name)
    if not all(each.op.name for each in facts.declarations):
        kept = [each for each in facts.declarations if each.op.name]
        del facts.declarations[:]
        facts.declarations.extend(kept)


def _settle(
    facts: Facts, module: TableGenModule, classes: KnownClasses, guessed: _ByPlace
) -> Iterator[tuple[str, str, Declaration]]:
    """Yields each op's record, C++ namespace and declaration. What is no op loses its name."""
    for guess, record in module.records:
        op = classes.op_of(record)
        origin = Origin(label=module.label, file=module.file, line=record.line)
        own = guessed[module.label, module.file, record.line]
        # What `strip_prefix` leaves of a name is its end, and `exclude_ops` leaves nothing.
        if guess and own and guess.endswith(own[0].op.name):
            declaration = own.popleft()
            declaration.op.name = declaration.op.name if op and op.mnemonic == guess else ""
        elif op and record.within:
            _leave_out(facts, record.name, origin)
            continue
        elif op and not guess:
            declaration = facts.declarations.add(origin=origin)
        else:
            continue
        if op and op.mnemonic:
            declaration.op.domain = module.domain or op.dialect
            declaration.op.name = declaration.op.name or op.mnemonic
            yield record.name, op.namespace, declaration
        elif op:
            _leave_out(facts, record.name, origin)


def _leave_out(facts: Facts, record: str, origin: Origin) -> None:
    for given in facts.inputs:
        if given.role == "declared" and origin.file in given.files:
            problem = f"the mnemonic of {record} is not known"
            remedy = "Give the file that defines its class, or a list in place of this file."
            logging.warning(
                "%s", InputError(place(origin), f"{problem}, so it is left out", remedy)
            )
            given.omissions.add(problem=problem, remedy=remedy, origin=origin)
            return


def _add_aliases(facts: Facts, by_name: Mapping[str, Mapping[OpKey, Origin]]) -> None:
    taken = {each.op.name for each in facts.declarations}
    taken.update(each.name.name for each in facts.aliases)
    for used in sorted(set(_used(facts))):
        found = by_name.get(used.name.removeprefix("::").removeprefix("mlir::"), {})
        ops = [op for op in found if not used.domain or op.domain in ("", used.domain)]
        if len(ops) == 1 and used.name not in taken:
            facts.aliases.add(name=used.message(), op=ops[0].message(), origin=found[ops[0]])


def _names(record: str, op: OpKey, namespace: str) -> Iterator[str]:
    """As in `StableHLO_MulOp`, `MulOp`, `Mul`, `stablehlo::MulOp` and `stablehlo.multiply`."""
    class_name = record.partition("_")[2] or record
    # Code within `acme` writes `npu::AddOp` for `::acme::npu::AddOp`.
    parts = [part for part in namespace.split("::") if part]
    scopes = {op.domain, *("::".join(parts[start:]) for start in range(len(parts)))}
    for name in (record, class_name, class_name.removesuffix("Op")):
        yield name
        yield from (f"{scope}::{name}" for scope in scopes)
    yield f"{op.domain}.{op.name}"


def _used(facts: Facts) -> Iterator[OpKey]:
    yield from (OpKey.of(each.op) for each in facts.registrations)
    yield from (OpKey.of(each.op) for each in facts.notes)
    keys = [each.keys for each in facts.tests] + [each.keys for each in facts.results]
    keys += [case.keys for result in facts.results for case in result.cases]
    yield from (OpKey(each.get("domain", ""), each["op"]) for each in keys if "op" in each)
