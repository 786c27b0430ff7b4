"""Says which of ATen's ops an ExecuTorch kernel serves.

Exporting a program turns each op into its out variant, and each view into a copy. So the kernel
`max.dim_max` serves `max.dim`, which has the same signature, and `permute_copy.out` serves
`permute`.
"""

import collections
import copy
from collections.abc import Collection, Mapping, Sequence

from opcov.families.pytorch import signatures
from opcov.families.pytorch.deferred import AtenOp, KernelList
from opcov.plugin import Facts, Op, Origin, Registration

# The ops of ATen that ExecuTorch's runtime registers itself, in register_prim_ops.cpp.
_BUILT_IN = ("_local_scalar_dense", "sym_numel", "sym_size.int")


def pair(
    facts: Facts, lists: Sequence[KernelList], ops: Mapping[str, AtenOp], shown: Collection[str]
) -> None:
    """Moves the lists' registrations to the ops that they serve, of those that have a row."""
    by_signature: dict[str, list[tuple[str, bool]]] = collections.defaultdict(list)
    for name in filter(shown.__contains__, ops):
        signature, _, is_view = signatures.parse(ops[name].schema)
        if is_view:
            signature = signature.replace("(", "_copy(", 1)
        by_signature[signature].append((name, is_view))

    def served(name: str, schema: str | None) -> list[tuple[str, bool]]:
        """Returns each op that a kernel serves, and whether that is a view."""
        op = ops.get(name)
        parsed = signatures.parse(text) if (text := op.schema if op else schema) else None
        generated_out = op and op.generated and "out" in name.partition(".")[2]
        if parsed and (parsed.is_out or generated_out):
            return by_signature[parsed.signature]
        return [(name, False)] if name in shown else []

    by_file = {(each.label, each.file, each.backend): each for each in lists}
    more: list[Registration] = []
    for found in facts.registrations:
        if own := by_file.get((found.origin.label, found.origin.file, found.backend)):
            name = found.op.name
            found.custom &= name not in ops
            for index, (op, is_view) in enumerate(served(name, own.schemas.get(name))):
                registration = copy.copy(found) if index else found
                registration.op.name, registration.composite = op, is_view
                registration.custom = False
                if index:
                    more.append(registration)
    for backend, own in {each.backend: each for each in lists}.items():
        origin, kind = Origin(label=own.label, file=own.file), Registration.BUILTIN
        for name in ops:
            if name in shown and name in _BUILT_IN:
                more.append(
                    Registration(op=Op(name=name), backend=backend, kind=kind, origin=origin)
                )
    facts.registrations.extend(more)
