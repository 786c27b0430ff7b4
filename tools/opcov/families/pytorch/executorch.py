"""Reads the list of an ExecuTorch kernel library."""

from opcov.families.pytorch import entries
from opcov.families.pytorch.deferred import KernelList, defer
from opcov.families.pytorch.yaml_text import YamlEntry
from opcov.plugin import Facts, Op, Options, Source, TypeCombination, excerpt


def read(source: Source, options: Options) -> Facts:
    """Returns a registration for each entry that has a kernel."""
    facts, schemas, backend = Facts(), {}, options.backend or "executorch"
    listed = list(entries.read(source, "op", "func"))
    # A library for ATen mode names only its ops, and gets ATen's own kernel for each.
    of_aten = all({"func", "kernels", "dispatch"}.isdisjoint(entry) for _, entry in listed)
    for name, entry in dict(reversed(listed)).items() if of_aten else listed:
        kernels = entry.children("kernels")
        if not (of_aten or kernels or any(entry.child("dispatch") or ())):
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
    """Arguments that share an alias have one type. Each argument's dim order is a slot too."""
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
    orders = entry.child("dim_order_alias")
    for name in sorted(arguments):
        for alias in arguments.words(name)[1:2]:
            if orders and (allowed := orders.lists(alias)):
                spelled = [f"dims_{'_'.join(order)}" for order in allowed]
                combination.slots.add(constraint=f"{name}_order", types=spelled)
    return combination
