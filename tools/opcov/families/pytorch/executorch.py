"""Reads the list of an ExecuTorch kernel library."""

from opcov.families.pytorch import entries
from opcov.families.pytorch.deferred import KernelList, defer
from opcov.families.pytorch.entries import YamlEntry
from opcov.plugin import Facts, Op, Options, Source, TypeCombination, excerpt


def read(source: Source, options: Options) -> Facts:
    """Returns a registration for each entry that has a kernel."""
    facts, schemas, backend = Facts(), {}, options.backend or "executorch"
    for name, entry in entries.read(source, "op", "func").items():
        kernels = entry.children("kernels")
        if not (kernels or any(entry.child("dispatch") or ())):
            source.skip(entry.line, f"{name} has no kernel", "Give it `kernels`, or remove it.")
            continue
        if "func" in entry:
            schemas[entry.op("func")] = entry.text("func")
        types = [_types(entry, kernel) for kernel in kernels]
        facts.registrations.add(
            op=Op(name=name),
            backend=backend,
            # A kernel with no `arg_meta` takes what the others do not.
            types=types if all(each.slots for each in types) else [],
            custom="func" in entry,
            origin=source.origin(entry.line),
        )
    if facts.registrations:
        defer(facts, KernelList(source.label, source.name, backend, schemas))
    return facts


def _types(entry: YamlEntry, kernel: YamlEntry) -> TypeCombination:
    """Arguments that share an alias have one type."""
    combination = TypeCombination()
    if not (arguments := kernel.child("arg_meta")):
        return combination
    aliases = entry.child("type_alias")
    for alias in dict.fromkeys(word for name in arguments for word in arguments.words(name)[:1]):
        if not (aliases and (types := aliases.words(alias))):
            raise kernel.error(
                "arg_meta", f"{excerpt(alias)} stands for no types", "List it in `type_alias`."
            )
        combination.slots.add(constraint=alias, types=types)
    return combination
