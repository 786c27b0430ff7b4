"""Notices kernels that are named for a whole family of overloads, and were read as one op each."""

import collections
from collections.abc import Collection

from opcov.plugin import Facts, Note, Op, Registration

# With fewer such names, as a part of all, they are rather slips.
_TELLING = 0.05
_REMEDY = (
    "If a name stands for its overloads and its in-place forms, say so with `stands_for`, as in "
    '["{op}.*", "{op}_", "{op}_.*"].'
)


def add_near_misses(facts: Facts, ops: Collection[str]) -> None:
    """An input that registers `add`, which is no op, may mean `abs_` by `abs` too."""
    families = collections.defaultdict(list)
    for op in ops:
        families[_family(op)].append(op)
    owner = {file: each.name for each in facts.inputs if not each.stands_for for file in each.files}
    by_input: dict[str, list[Registration]] = collections.defaultdict(list)
    for each in facts.registrations:
        if each.origin.file in owner:
            by_input[owner[each.origin.file]].append(each)
    for own in by_input.values():
        bare = [each for each in own if each.op.name in families and each.op.name not in ops]
        if len(bare) <= _TELLING * len(own):
            continue
        files = {each.origin.file for each in own}
        near = [each for each in facts.notes if each.kind == Note.NEAR_MISS and each.like in files]
        named: list[Registration | Note] = [*own, *near]
        for fact in named:
            for op in families.get(_family(fact.op.name), ()):
                facts.notes.add(
                    op=Op(name=op),
                    backend=fact.backend,
                    text=f"near miss: the sources have {fact.op.name}",
                    origin=fact.origin,
                    kind=Note.NEAR_MISS,
                    remedy=_REMEDY,
                    like=min(files),
                )


def _family(name: str) -> str:
    base = name.partition(".")[0].lower()
    return base.strip("_") if base.startswith("__") else base.removesuffix("_")
