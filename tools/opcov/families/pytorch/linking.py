"""Joins ATen's ops to what every other input says of them."""

import collections
import re
from collections.abc import Collection, Mapping, Sequence

from opcov.families.pytorch import deferred, pairing
from opcov.families.pytorch.deferred import AtenOp, KernelList, NativeFunctions
from opcov.families.pytorch.overloads import add_near_misses
from opcov.plugin import Facts, InputError, Op, Origin, Settings

_PREFIX = re.compile(r"\A(?:torch\.ops\.)?aten(?:::|\.)")


def link(facts: Facts, data: Sequence[bytes], settings: Settings) -> None:
    """Settles which ops have a row, pairs ExecuTorch's kernels with them, and folds overloads."""
    tables, lists = deferred.load(data)
    if not tables:
        _require_own_names(facts, lists)
        return
    ops = {op.name: op for table in tables for op in table.ops}
    bases = set(map(_base, ops))
    for listed in (facts.declarations, facts.registrations, facts.notes):
        for fact in listed:
            if (name := fact.op.name) not in ops:
                plain = _PREFIX.sub("", name).removesuffix(".default")
                fact.op.name = plain if plain in ops or plain in bases else name
    _declare_the_rest(facts, tables)
    untagged = {name for table in tables for name in table.untagged}
    for declaration in facts.declarations if untagged else ():
        declaration.private |= declaration.op.name in untagged
    rows = _rows(facts, tables, ops, untagged)
    for table in tables:
        for op in (op for op in table.ops if op.generated and op.name in rows):
            origin = Origin(label=table.label, file=table.file, line=op.line)
            for backend in table.pending:
                facts.registrations.add(
                    op=Op(name=op.name), backend=backend, composite=True, origin=origin
                )
    if lists:
        pairing.pair(facts, lists, ops, rows)
    if any(name != row for name, row in rows.items()):
        _fold(facts, rows, ops)
    else:
        add_near_misses(facts, ops)


def _base(name: str) -> str:
    return name.partition(".")[0]


def _require_own_names(facts: Facts, lists: Sequence[KernelList]) -> None:
    """With no schemas to pair by, every functional op would seem to be missing."""
    declared = {each.op.name for each in facts.declarations}
    files = {each.file for each in lists}
    registered = {each.op.name for each in facts.registrations if each.origin.file in files}
    if declared and declared.isdisjoint(registered):
        raise InputError(
            lists[0].file,
            "its kernels are out variants, and the declarations do not say of which ops",
            "Give PyTorch's native_functions.yaml as the declarations.",
        )


def _declare_the_rest(facts: Facts, tables: Sequence[NativeFunctions]) -> None:
    """A table of kernels declares its ops too. They get rows if nothing else is declared."""
    declared = {each.op.name for each in facts.declarations}
    excluded = {each.name for given in facts.inputs for each in given.omissions}
    has_rows = bool(declared)
    for table in tables:
        for op in table.ops:
            if op.name not in declared:
                declared.add(op.name)
                facts.declarations.add(
                    op=Op(name=op.name),
                    private=has_rows or op.name in excluded or (op.generated and not table.autogen),
                    origin=Origin(label=table.label, file=table.file, line=op.line),
                )


def _rows(
    facts: Facts,
    tables: Sequence[NativeFunctions],
    ops: Mapping[str, AtenOp],
    untagged: Collection[str],
) -> dict[str, str]:
    """Returns the row of each op that has one."""
    fold, files = any(table.fold for table in tables), {table.file for table in tables}
    public = [each for each in facts.declarations if not each.private]
    shown = {each.op.name for each in public}
    # In a list of the user's own, `add` stands for every overload.
    listed = {each.op.name for each in public if each.origin.file not in files}
    rows = {}
    for name, op in ops.items():
        base = _base(name)
        if name in shown:
            rows[name] = base if fold else name
        elif op.generated or name in untagged:
            continue
        elif base in listed and (fold or base not in ops):
            rows[name] = base
    return rows


def _fold(facts: Facts, rows: Mapping[str, str], ops: Collection[str]) -> None:
    """Renames each op as its row, and notes the overloads that a backend lacks."""
    overloads = collections.defaultdict(list)
    for name, row in rows.items():
        overloads[row].append(name)
    # An overload that has no row must not pass for the row of the others.
    names = {row: f"{row}.default" for row in overloads if row in ops} | dict(rows)
    has: dict[tuple[str, str], set[str]] = collections.defaultdict(set)
    origins: dict[tuple[str, str], list[Origin]] = collections.defaultdict(list)
    for each in facts.registrations:
        if row := rows.get(each.op.name, ""):
            has[row, each.backend.casefold()].add(each.op.name)
            origins[row, each.backend.casefold()].append(each.origin)
        each.op.name = names.get(each.op.name, each.op.name)
    for declaration in facts.declarations:
        name = declaration.op.name
        if not declaration.private:
            declaration.op.name = rows.get(name, name)
        elif name in overloads:
            declaration.op.name = f"{name}.default"
    for note in facts.notes:
        if (row := rows.get(name := note.op.name, name)) != name:
            note.op.name, note.text = row, f"{name}: {note.text}"
    partial = {name.casefold() for each in facts.inputs if each.partial for name in each.backends}
    for (row, backend), found in has.items():
        if lacking := sorted(set(overloads[row]) - found):
            listed = ", ".join(name if "." in name else f"{name}.default" for name in lacking)
            text = f"{'may lack' if backend in partial else 'lacks'} {listed}"
            first = min(origins[row, backend], key=lambda each: (each.file, each.line, each.label))
            facts.notes.add(op=Op(name=row), backend=backend, text=text, origin=first)
