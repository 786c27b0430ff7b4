"""What a report tells of the runtime behind a backend, beyond its kernels."""

import dataclasses
from collections.abc import Collection, Iterator, Mapping

from opcov.families.onnx import (
    DECLARED_IR_TRAIT,
    DEFAULT_DOMAIN,
    IR_TRAIT,
    OPSET_TRAIT,
    RUNTIME_TRAIT,
)
from opcov.families.onnx.models.model_file import ModelFile
from opcov.families.onnx.models.walker import opsets_of
from opcov.plugin import OPEN, OpKey, Registration
from opcov.plugin.check import Answer, Declarations, Verdict, unknown

# As of onnx 1.24, for declarations that do not say.
_NEWEST_IR_VERSION = 14
# As of onnxruntime 1.32.
_NEWEST_ORT_VERSION = 6
# It has the opsets of the default domain, whether or not they change one of its ops.
_NHWC = "com.ms.internal.nhwc"


@dataclasses.dataclass(frozen=True)
class Runtime:
    """One backend.

    Attributes:
        is_provider: It is one of ONNX Runtime's execution providers.
        is_cpu: It is the CPU provider.
        has_extensions: Its kernels for ONNX Runtime's own ops were read too.
        ir_version: The newest that it loads, or zero if that is not known.
        declared_ir_version: The newest that the declarations know.
        opsets: The newest that it loads of each domain that it knows. If there are any, the report
            also declares every op that it knows.
        declared_opsets: Where the declarations stop.
    """

    is_provider: bool
    is_cpu: bool
    has_extensions: bool
    ir_version: int
    declared_ir_version: int
    opsets: Mapping[str, int]
    declared_opsets: Mapping[str, int]

    @classmethod
    def of(cls, declarations: Declarations, column: int, ops: Collection[OpKey]) -> "Runtime":
        """Reads a backend's traits or, failing those, judges by the ops that it has kernels for."""
        backend = declarations.report.backends[column]
        numbers = {name: int(value) for name, value in backend.traits.items() if value.isdecimal()}
        domains = {
            op.domain
            for op in ops
            if declarations.rows[op].cells[column].registrations[0].matching
            == Registration.BY_SCHEMA
        }
        has_extensions = any(domain.startswith("com.microsoft") for domain in domains)
        is_provider = has_extensions or backend.traits.get(RUNTIME_TRAIT) == "onnxruntime"
        return cls(
            is_provider,
            is_provider and (backend.name.casefold() == "cpu" or "com.microsoft.nchwc" in domains),
            has_extensions,
            numbers.get(IR_TRAIT, 0),
            numbers.get(DECLARED_IR_TRAIT, _NEWEST_IR_VERSION),
            {
                name.removeprefix(OPSET_TRAIT): number
                for name, number in numbers.items()
                if name.startswith(OPSET_TRAIT)
            },
            {**declarations.newest, _NHWC: declarations.newest.get(DEFAULT_DOMAIN, OPEN)},
        )

    def loading(self, file: ModelFile, used: Collection[str]) -> Iterator[Verdict]:
        """Judges a model's versions, given the domains that its nodes use."""
        if file.ort_version is not None:
            yield from self._own_format(file.ort_version)
        else:
            yield from self._ir_version(file)
        for domain, opset in sorted(opsets_of(file.model.opset_import).items(), key=str):
            imports = f"it imports opset {opset} of {domain}"
            # A model in its own format imports every domain that its converter knew.
            if file.ort_version is not None and domain not in used:
                continue
            if domain in self.opsets:
                if opset > self.opsets[domain]:
                    yield _refused(f"{imports}, and the runtime loads up to {self.opsets[domain]}")
            elif domain not in used and opset > self.declared_opsets.get(domain, opset):
                yield unknown(
                    f"{imports}, and the declarations stop at {self.declared_opsets[domain]}"
                )

    def _ir_version(self, file: ModelFile) -> Iterator[Verdict]:
        has = f"it has IR version {file.model.ir_version}"
        if self.is_provider and not (file.model.HasField("ir_version") and file.model.opset_import):
            yield _refused("it must state an IR version and import an opset")
        elif self.ir_version:
            if file.model.ir_version > self.ir_version:
                yield _refused(f"{has}, and the runtime loads up to {self.ir_version}")
        elif file.model.ir_version > self.declared_ir_version:
            yield unknown(f"{has}, and the declarations stop at {self.declared_ir_version}")

    def _own_format(self, version: str) -> Iterator[Verdict]:
        has = f"it is in version {version} of ONNX Runtime's own format"
        if not self.is_provider:
            yield unknown(f"{has}, and the report does not show this backend to be ONNX Runtime")
        elif version not in map(str, range(1, _NEWEST_ORT_VERSION + 1)):
            yield unknown(f"{has}, which is newer than this opcov")


def _refused(reason: str) -> Verdict:
    return Verdict(Answer.BLOCKED, reason)
