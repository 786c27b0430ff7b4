"""Which kernels a reduced build needs, and which of its needs have no kernel."""

import collections
from collections.abc import Collection, Iterable, Mapping, Sequence

from opcov.families.onnx import DEFAULT_DOMAIN, ONNX
from opcov.families.onnxruntime import type_names
from opcov.families.onnxruntime.reducing import type_rules
from opcov.families.onnxruntime.reducing.build_config import BuildConfig, Need, OpTypes
from opcov.families.onnxruntime.reducing.pieces import Kernel
from opcov.plugin import OpKey, Registration, VersionRange, spell_op, versions
from opcov.plugin.check import reach


class Selection:
    """A config, applied to kernels. Where it is not known whether one is needed, it is.

    Attributes:
        needed: The kernels to keep.
        unmet: Each need that lacks a kernel, with a sentence that says so.
    """

    def __init__(
        self,
        config: BuildConfig,
        kernels: Iterable[Kernel],
        schemas: Mapping[OpKey, Sequence[int]],
        unknown_domains: Collection[str],
        added: Collection[tuple[OpKey, int]] = (),
    ) -> None:
        """Selects.

        Args:
            config: The config.
            kernels: All that there are.
            schemas: The opset at which each schema of each declared op starts.
            unknown_domains: Domain constants that could stand for any domain.
            added: The ops that optimizers can add, each with an opset. They keep all their types.
        """
        self.needed: set[Kernel] = set()
        self.unmet: list[tuple[Need, str]] = []
        self._allowed, self._schemas = config.allowed_types, schemas
        self._newest = versions.newest(
            (key.domain, schema_starts) for key, schema_starts in schemas.items()
        )
        self._types, self._whole = config.types_by_op(), {op for op, _ in added}
        self._unknown_domains = unknown_domains
        self._by_name: dict[str, list[Kernel]] = collections.defaultdict(list)
        for kernel in kernels:
            self._by_name[kernel.op].append(kernel)
            if config.all_ops and self._is_allowed(kernel):
                self.needed.add(kernel)
        for need in config.needs:
            self._meet(need, self._kernels(need.op, need.opset, self._schemas.get(need.op, ())))
        for op, opset in added:
            self.needed.update(self._kernels(op, opset, ()))

    def _meet(self, need: Need, kernels: list[Kernel]) -> None:
        lack = f"{spell_op(need.op, ONNX)} at opset {need.opset} has no kernel"
        allowed = list(filter(self._is_allowed, kernels))
        if not allowed:
            self.unmet.append((need, f"{lack} of the allowed types" if kernels else lack))
            return
        if need.op not in self._types or need.op in self._whole:
            self.needed.update(allowed)
            return
        fitting = [kernel for kernel in allowed if _fits(kernel, self._types[need.op])]
        if lacking := _lacking_types(need, fitting):
            lack += f" for {', '.join(lacking)}"
            if need.op.domain != DEFAULT_DOMAIN:
                # Outside ONNX, a kernel is often named for a value other than its first input.
                fitting, lack = allowed, f"{lack} by name, so its others stay"
            self.unmet.append((need, lack))
        self.needed.update(fitting)

    def _kernels(self, op: OpKey, opset: int, schema_starts: Sequence[int]) -> list[Kernel]:
        # A runtime has schemas of its own before an op's first, and may know of later opsets.
        if schema_starts and not schema_starts[0] <= opset <= self._newest[op.domain]:
            schema_starts = ()
        return [
            kernel
            for kernel in self._by_name[op.name]
            if (kernel.domain == op.domain or kernel.domain in self._unknown_domains)
            and _reaches(kernel, opset, schema_starts)
        ]

    def _is_allowed(self, kernel: Kernel) -> bool:
        if self._allowed is None or OpKey(kernel.domain, kernel.op) in self._whole:
            return True
        allowed = self._allowed.union(type_rules.required(kernel.op))
        return allowed.issuperset(type_names.elements(kernel.types))


def _reaches(kernel: Kernel, opset: int, schema_starts: Sequence[int]) -> bool:
    span = VersionRange(start=kernel.start_version, end=kernel.end_version)
    registration = Registration(versions=span, matching=Registration.BY_SCHEMA)
    return versions.contains(reach(registration, schema_starts), opset)


def _fits(kernel: Kernel, types: OpTypes) -> bool:
    own = type_names.elements(kernel.types)
    if types.combinations and all(len(whole) == len(own) for whole in types.combinations):
        return own in types.combinations
    required = type_rules.required(kernel.op)
    return all(
        position not in types.at or name in types.at[position] or name in required
        for position, name in zip(type_rules.positions(kernel.op, len(own)), own, strict=False)
    )


def _lacking_types(need: Need, fitting: list[Kernel]) -> list[str]:
    """Returns the types that a need asks for, and that no fitting kernel can have."""
    owns = [type_names.elements(kernel.types) for kernel in fitting]
    lacking = [
        f"({', '.join(whole)})"
        for whole in need.types.combinations
        if not any(own == whole or len(own) != len(whole) for own in owns)
    ]
    named = [
        dict(zip(type_rules.positions(need.op.name, len(own)), own, strict=False)) for own in owns
    ]
    for position, names in need.types.at.items():
        lacking += (n for n in names if not any(each.get(position, n) == n for each in named))
    return sorted(set(lacking))
