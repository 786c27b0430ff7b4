"""Chooses a checkout's list of ops, and the inputs that give its kernels."""

import pathlib
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from opcov.init import checkout, forms, op_lists
from opcov.init.checkout import File
from opcov.init.forms import Recurrence
from opcov.model.errors import InputError
from opcov.plugin.starting import OpList, Starter, Table

_ALTERNATIVES = 3


class Proposal(NamedTuple):
    """A project file, less its spelling.

    Attributes:
        doubts: What the user should look at.
        files: What the tables read and the checkout lacks, by name.
    """

    tables: Sequence[Table]
    doubts: Sequence[str] = ()
    files: Mapping[str, bytes] = {}


def propose(folder: pathlib.Path, starters: Sequence[Starter]) -> Proposal:
    """Reads a checkout, and runs nothing of it."""
    files = checkout.files_of(folder)
    known = {name: get for each in starters for name, get in each.op_lists.items()}
    for sign in (sign for each in starters for sign in each.signs):
        named = (each for each in files if re.search(sign.path, f"/{each.name}"))
        paths = [each.name for each in named if re.search(sign.holds, each.source.data())]
        if tables := paths and sign.tables(paths):
            ops = known[sign.op_list]() if sign.op_list else None
            declared = [ops.table] if ops else []
            return Proposal([*declared, *tables], files=ops.files if ops else {})
    standard = {name: get() for name, get in known.items()}
    lists = [*op_lists.found_in(files), *filter(None, standard.values())]
    absent = [
        f"The ops of {name} were not tried, as it is not installed."
        for name, each in standard.items()
        if not each
    ]
    return _by_recurrence(folder, files, lists, absent)


def _by_recurrence(
    folder: pathlib.Path, files: Sequence[File], lists: Sequence[OpList], absent: Sequence[str]
) -> Proposal:
    tried = [
        (ops, found, forms.chosen(found, files))
        for ops in lists
        if (found := forms.recurrences(files, ops))
    ]
    tried = [each for each in tried if each[2]]
    if not tried:
        raise InputError(
            str(folder),
            "found no list of ops whose names recur in the code",
            " ".join([*absent, "Describe the ops and the kernels as in docs/own-runtime.md."]),
        )
    tried.sort(key=lambda each: -forms.size_of(each[2]) * each[0].weight)
    (ops, found, chosen), *others = tried
    count = len(set(ops.names.values()))
    declared = ops.table._replace(
        remarks=[f"The ops: {ops.what}, {count} in all.", *ops.table.remarks]
    )
    name = re.sub(r"\W+", "_", folder.resolve().name) or "runtime"
    tables = [_table(own, backend or name, folder) for backend, own in sorted(chosen.items())]
    used = [each for own in chosen.values() for each in own]
    doubts = [
        *(
            f"The ops could also be {other.what}, with {forms.size_of(own)} kernels in "
            f"{forms.places_of(next(iter(own.values())))[0]}."
            for other, _, own in others[:_ALTERNATIVES]
        ),
        *_unused(found, used),
    ]
    # The project's own list names all its ops, which says nothing of their kernels.
    is_doubtful, taken = ops.files and not any(e.registers for e in used), forms.ops_of(used)
    if is_doubtful and len(left := forms.named(files, ops) - taken) > len(taken):
        tables = [each._replace(values={**each.values, "partial": True}) for each in tables]
        doubts.append(
            f"The code names {len(left)} more ops, such as {min(left)}, so this may not be how it "
            "registers them. If it is, remove `partial`."
        )
    return Proposal([declared, *tables], doubts, ops.files)


def _table(own: Sequence[Recurrence], backend: str, root: pathlib.Path) -> Table:
    key, described = own[0].option[0], list(dict.fromkeys(each.option[1] for each in own))
    values = {
        "srcs": forms.places_of(own),
        "backend": backend,
        key: described[0] if key == "pattern" else described,
    }
    if foreign := {name for each in values["srcs"] for name in checkout.foreign_in(root / each)}:
        values["exclude"] = sorted(foreign)
    if key == "select" and own[0].prefix.isidentifier():
        values["strip_prefix"] = own[0].prefix
    return Table("kernels", values, [f"{len(each.ops)} ops as in {each.sample}" for each in own])


def _unused(found: Sequence[Recurrence], taken: Sequence[Recurrence]) -> Iterator[str]:
    largest = max(len(each.ops) for each in taken)
    left = (each for each in found if each not in taken and 4 * len(each.ops) > largest)
    for each in list(left)[:_ALTERNATIVES]:
        key, value = each.option
        yield f"{len(each.ops)} ops also stand as in {each.sample} ({key} = ['{value}'])."
