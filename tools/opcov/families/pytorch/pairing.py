"""Says which of ATen's ops an ExecuTorch kernel serves.

Exporting a program turns each op into its out variant, and each view into a copy. So the kernel
`max.dim_max` serves `max.dim`, which has the same signature, and `permute_copy.out` serves
`permute`.
"""

import collections
import copy
from collections.abc import Collection, Iterator, Mapping, Sequence

from opcov.families.pytorch import signatures
from opcov.families.pytorch.deferred import AtenOp, KernelList
from opcov.families.pytorch.signatures import PairingKey
from opcov.plugin import Facts, Op, Origin, Registration

# The ops of ATen that ExecuTorch's runtime registers itself, in register_prim_ops.cpp.
_BUILT_IN = ("_local_scalar_dense", "sym_numel", "sym_size.int")


def pair(
    facts: Facts, lists: Sequence[KernelList], ops: Mapping[str, AtenOp], shown: Collection[str]
) -> None:
    """Moves the lists' registrations to the ops that they serve, of those that have a row."""
    variants = _Variants(ops, shown)
    by_file = {(each.label, each.file, each.backend): each for each in lists}
    more: list[Registration] = []
    for found in facts.registrations:
        if own := by_file.get((found.origin.label, found.origin.file, found.backend)):
            name = found.op.name
            found.custom &= name not in ops
            for index, (op, is_view) in enumerate(variants.served(name, own.schemas.get(name))):
                registration = copy.copy(found) if index else found
                registration.op.name, registration.composite = op, is_view
                registration.custom = False
                more += [registration] if index else []
    for backend, own in {each.backend: each for each in lists}.items():
        more += (
            Registration(
                op=Op(name=name),
                backend=backend,
                kind=Registration.BUILTIN,
                origin=Origin(label=own.label, file=own.file),
            )
            for name in ops
            if name in shown and name in _BUILT_IN
        )
    facts.registrations.extend(more)


class _Variants:
    """ATen's ops, by signature."""

    def __init__(self, ops: Mapping[str, AtenOp], shown: Collection[str]) -> None:
        self._ops, self._shown = ops, shown
        self._by_signature: dict[PairingKey, list[tuple[str, bool]]] = collections.defaultdict(list)
        for name, op in ops.items():
            if name in shown:
                signature, _, is_view = signatures.parse(op.schema)
                if is_view:
                    signature = signature._replace(name=f"{signature.name}_copy")
                self._by_signature[signature].append((name, is_view))

    def served(self, name: str, schema: str | None) -> Iterator[tuple[str, bool]]:
        """Yields each op that a kernel serves, and whether that is a view."""
        op = self._ops.get(name)
        parsed = signatures.parse(text) if (text := op.schema if op else schema) else None
        generated_out = op and op.generated and "out" in name.partition(".")[2]
        if parsed and (parsed.is_out or generated_out):
            yield from self._by_signature.get(parsed.signature, ())
        elif name in self._shown:
            yield name, False
