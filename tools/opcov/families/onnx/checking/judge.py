"""The verdict on an ONNX model, with what ONNX Runtime does before it looks for kernels."""

from collections.abc import Collection, Iterator

from opcov.families.onnx import (
    DECLARED_IR_TRAIT,
    DEFAULT_DOMAIN,
    FUNCTIONS_AS_OF,
    IR_TRAIT,
    ONNX,
    OPSET_TRAIT,
    RUNTIME_TRAIT,
    UNREAD_EXTENSIONS_TRAIT,
)
from opcov.families.onnx.checking import modes
from opcov.families.onnx.checking.functions import FunctionJudge
from opcov.families.onnx.checking.inference import context_of
from opcov.families.onnx.models.model_file import ModelFile
from opcov.families.onnx.models.walker import UNKNOWN_ELEMENT, opsets_of
from opcov.plugin import OPEN, OpKey, Registration, check
from opcov.plugin.check import Answer, Declarations, Types, Use, Verdict, blocked, refused, unknown

# As of onnx 1.24, for declarations that do not say.
_NEWEST_IR_VERSION = 14
# As of onnxruntime 1.32.
_NEWEST_ORT_VERSION = 6
# It has the opsets of the default domain, whether or not they change one of its ops.
_NHWC = "com.ms.internal.nhwc"
_CAST = OpKey(DEFAULT_DOMAIN, "Cast")
_NARROW, _WIDE = "tensor(float16)", "tensor(float)"
# ONNX Runtime's optimizer takes these out where they change nothing, or are constant.
_REMOVABLE = {OpKey(DEFAULT_DOMAIN, name) for name in ("Dropout", "Identity", "Shape")}


class OnnxJudge(FunctionJudge):
    """One backend of a report about ONNX. Its traits or its kernels tell which runtime it is."""

    def __init__(self, declarations: Declarations, column: int) -> None:
        super().__init__(declarations, column)
        traits = self._totals.traits
        self._numbers = {name: int(value) for name, value in traits.items() if value.isdecimal()}
        # The newest that it loads of each domain. With any, the report has every op that it knows.
        self._opsets = {
            name.removeprefix(OPSET_TRAIT): number
            for name, number in self._numbers.items()
            if name.startswith(OPSET_TRAIT)
        }
        domains = {
            op.domain
            for op in self._registered
            if self._cell(op).registrations[0].matching == Registration.BY_SCHEMA
        }
        # Extensions are ONNX Runtime's own ops, and a provider is one of its backends.
        self._has_extensions = any(domain.startswith("com.microsoft") for domain in domains)
        self._is_provider = self._has_extensions or traits.get(RUNTIME_TRAIT) == "onnxruntime"
        seems_cpu = self.backend.casefold() == "cpu" or "com.microsoft.nchwc" in domains
        self._is_cpu = self._is_provider and seems_cpu
        self._complete = check.is_complete(self._totals)
        self._lacks_extensions = UNREAD_EXTENSIONS_TRAIT in traits or not self._complete

    def loading(self, file: ModelFile, used: Collection[str]) -> Iterator[Verdict]:
        """Judges a model's versions, given the domains that its nodes use."""
        yield from self._by_ir_version(file) if file.ort_version is None else self._by_ort(file)
        newest = self.declarations.newest
        declared = {**newest, _NHWC: newest.get(DEFAULT_DOMAIN, OPEN)}
        for domain, opset in sorted(opsets_of(file.model.opset_import).items(), key=str):
            imports = f"it imports opset {opset} of {domain}"
            # A model in its own format imports every domain that its converter knew.
            if file.ort_version is not None and domain not in used:
                continue
            if domain in self._opsets:
                if opset > self._opsets[domain]:
                    yield refused(f"{imports}, and the runtime loads up to {self._opsets[domain]}")
            elif domain not in used and opset > declared.get(domain, opset):
                yield unknown(f"{imports}, and the declarations stop at {declared[domain]}")

    def _by_ir_version(self, file: ModelFile) -> Iterator[Verdict]:
        has, model = f"it has IR version {file.model.ir_version}", file.model
        if self._is_provider and not (model.HasField("ir_version") and model.opset_import):
            yield refused("it must state an IR version and import an opset")
        elif newest := self._numbers.get(IR_TRAIT):
            if model.ir_version > newest:
                yield refused(f"{has}, and the runtime loads up to {newest}")
        elif model.ir_version > (
            newest := self._numbers.get(DECLARED_IR_TRAIT, _NEWEST_IR_VERSION)
        ):
            yield unknown(f"{has}, and the declarations stop at {newest}")

    def _by_ort(self, file: ModelFile) -> Iterator[Verdict]:
        has = f"it is in version {file.ort_version} of ONNX Runtime's own format"
        if not self._is_provider:
            yield unknown(f"{has}, and the report does not show this backend to be ONNX Runtime")
        elif file.ort_version not in [*map(str, range(1, _NEWEST_ORT_VERSION + 1))]:
            yield unknown(f"{has}, which is newer than this opcov")

    def _decide(self, use: Use) -> Verdict:
        verdict, function = self._by_node(use), context_of(use).function
        if verdict.answer == Answer.BLOCKED and function and function in self._registered:
            return _in_doubt(verdict, f"the backend has a kernel for {self._spell(function)}")
        return verdict

    def _by_node(self, use: Use) -> Verdict:
        context = context_of(use)
        if context.flaw:
            return blocked(use.op, context.flaw)
        if context.unimported and not self._is_provider:
            return unknown(f"the model imports no opset of {use.op.domain}")
        if self._is_provider and self.declarations.is_constant(use.op):
            return Verdict(Answer.RUNS)
        if new := UNKNOWN_ELEMENT.search(" ".join(filter(None, (*use.inputs, *use.outputs)))):
            return unknown(f"it has the element type {new[1]}, which is newer than this opcov")
        if self._opsets and (surplus := self._surplus(use)):
            return blocked(use.op, surplus)
        verdict = super()._decide(use)
        if verdict.answer == Answer.BLOCKED and context.droppable:
            return _in_doubt(verdict, "its branch may be dropped, as the condition may be constant")
        if verdict.answer == Answer.RUNS and (doubtful := self._doubtful_modes(use)):
            return verdict.kept(f"it has {doubtful}, and nothing says that its kernel takes that")
        return verdict

    def _doubtful_modes(self, use: Use) -> str:
        return ", ".join(
            "=".join(mode)
            for mode in context_of(use).modes
            if not (self._is_cpu and modes.is_taken_on_cpu(use.op, mode))
            and not self._observed(use.op).passes_with(use, "=".join(mode))
        )

    def _as_observed(self, use: Use, claimed: Verdict) -> Verdict | None:
        """A model that is optimized already gets no casts, and no function is expanded in it."""
        seen = super()._as_observed(use, claimed)
        may_vanish = self._is_provider and _is_no_op(use) and claimed.answer == Answer.UNKNOWN
        if may_vanish and seen and seen.answer == Answer.BLOCKED and not seen.taken:
            return None
        return None if context_of(use).final and seen and seen.answer == Answer.RUNS else seen

    def _surplus(self, use: Use) -> str:
        """Its own ops gain inputs from one release to the next, and keep their opset."""
        schema = self.declarations.signature(use.op, use.opset).schema
        if 0 < len(schema.inputs) < len(use.inputs) and not schema.inputs[-1].variadic:
            return f"it has {len(use.inputs)} inputs, and the op takes {len(schema.inputs)}"
        return ""

    def _outside_report(self, use: Use) -> Verdict | None:
        verdict = super()._outside_report(use)
        if not (verdict and self._is_provider):
            return verdict
        if verdict.answer == Answer.BLOCKED and self._lacks_extensions:
            return _in_doubt(verdict, "kernels that were not read may have it earlier")
        if not self._complete:
            return verdict
        row = self.declarations.rows.get(use.op)
        # One of ONNX's ops that is not declared could be a function.
        is_extension = self._has_extensions and use.op.domain not in ONNX.op_links
        if not row and (is_extension or self._opsets):
            return blocked(use.op, "the runtime has no such op, unless a custom library adds it")
        # It has schemas of its own, also for ONNX's ops at opsets before ONNX had them.
        own = row and not (row.schemas and use.opset >= row.schemas[0].since)
        if own and use.opset and self._by_kernels(use).answer == Answer.RUNS:
            return None
        return verdict

    def _by_implementation(self, use: Use) -> Verdict:
        context = context_of(use)
        if context.final:
            return self._by_kernels(use)
        verdict = super()._by_implementation(use)
        if verdict.answer == Answer.RUNS:
            return verdict
        if _NARROW in use.inputs and not context.has_graph and _CAST in self._registered:
            verdict = self._widened(use, verdict)
        if verdict.answer == Answer.BLOCKED and self._is_provider and _is_no_op(use):
            return _in_doubt(verdict, "the runtime may optimize the node away")
        return verdict

    def _is_function(self, use: Use) -> bool:
        # A dump of onnxruntime can mark only the functions that this opcov knows of.
        schema = self.declarations.signature(use.op, use.opset).schema
        too_new = use.op.domain == DEFAULT_DOMAIN and schema.since > FUNCTIONS_AS_OF
        return super()._is_function(use) or (too_new and bool(self._opsets))

    def _widened(self, use: Use, verdict: Verdict) -> Verdict:
        """Judges a node that has no float16 kernel, and could have a float one between casts."""

        def widen(types: Types) -> Types:
            return tuple(_WIDE if type_ == _NARROW else type_ for type_ in types)

        wide = self._by_kernels(use._replace(inputs=widen(use.inputs), outputs=widen(use.outputs)))
        if wide.answer == Answer.BLOCKED or (self._is_provider and not self._is_cpu):
            return verdict
        needed = verdict.expands_to | {_CAST}
        # A function is expanded first, and then it is too late for casts round the whole.
        expands = verdict.answer == Answer.BLOCKED and verdict.expands_to
        if _WIDE in use.inputs and not self.declarations.signature(use.op, use.opset).allowed:
            return unknown("it has float16 and float, and no schema says whether they may differ")
        if self._is_cpu and wide.answer == Answer.RUNS and not expands:
            reason = "the runtime computes float16 in float, between casts"
            return Verdict(Answer.RUNS, reason, expands_to=needed)
        if verdict.answer == Answer.BLOCKED:
            reason = "no kernel takes float16, but the runtime may cast it to float"
            return Verdict(Answer.UNKNOWN, reason, verdict.missing, needed)
        return verdict


def _is_no_op(use: Use) -> bool:
    return use.op in _REMOVABLE or (use.op == _CAST and use.inputs == use.outputs)


def _in_doubt(verdict: Verdict, doubt: str) -> Verdict:
    return verdict.doubted(f"{verdict.reason}, but {doubt}")
