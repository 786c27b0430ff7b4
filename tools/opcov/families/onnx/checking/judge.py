"""The verdict on an ONNX node, with what ONNX Runtime does before it looks for kernels."""

import dataclasses

from opcov.families.onnx import DEFAULT_DOMAIN, FUNCTIONS_AS_OF, ONNX, UNREAD_EXTENSIONS_TRAIT
from opcov.families.onnx.checking.context import context_of
from opcov.families.onnx.checking.functions import FunctionJudge
from opcov.families.onnx.checking.runtimes import Runtime
from opcov.families.onnx.models.element_types import UNKNOWN_ELEMENT
from opcov.plugin import OpKey
from opcov.plugin.check import (
    Answer,
    Declarations,
    Types,
    Use,
    Verdict,
    blocked,
    is_complete,
    parameter_at,
    unknown,
)

_CAST = OpKey(DEFAULT_DOMAIN, "Cast")
_NARROW, _WIDE = "tensor(float16)", "tensor(float)"
# ONNX Runtime's optimizer takes these out where they change nothing, or are constant.
_REMOVABLE = {OpKey(DEFAULT_DOMAIN, name) for name in ("Dropout", "Identity", "Shape")}


class OnnxJudge(FunctionJudge):
    """One backend of a report about ONNX.

    Attributes:
        runtime: What is known of it beyond its kernels.
    """

    def __init__(self, declarations: Declarations, column: int) -> None:
        super().__init__(declarations, column)
        self.runtime = Runtime.of(declarations, column, self._registered)
        backend = declarations.report.backends[column]
        self._complete = is_complete(backend)
        self._lacks_extensions = UNREAD_EXTENSIONS_TRAIT in backend.traits or not self._complete

    def _decide(self, use: Use) -> Verdict:
        verdict, function = self._by_node(use), context_of(use).function
        if verdict.answer == Answer.BLOCKED and function and function in self._registered:
            return _in_doubt(verdict, f"the backend has a kernel for {self._spell(function)}")
        return verdict

    def _by_node(self, use: Use) -> Verdict:
        context = context_of(use)
        if context.flaw:
            return blocked(use.op, context.flaw)
        if context.unimported and not self.runtime.is_provider:
            return unknown(f"the model imports no opset of {use.op.domain}")
        if self.runtime.is_provider and self.declarations.is_constant(use.op):
            return Verdict(Answer.RUNS)
        if new := UNKNOWN_ELEMENT.search(" ".join(filter(None, (*use.inputs, *use.outputs)))):
            return unknown(f"it has the element type {new[1]}, which is newer than this opcov")
        if self.runtime.opsets and (surplus := self._surplus(use)):
            return blocked(use.op, surplus)
        verdict = super()._decide(use)
        if verdict.answer == Answer.BLOCKED and context.droppable:
            return _in_doubt(verdict, "its branch may be dropped, as the condition may be constant")
        return verdict

    def _surplus(self, use: Use) -> str:
        """Its own ops gain inputs from one release to the next, and keep their opset."""
        schema = self.declarations.signature(use.op, use.opset).schema
        if schema.inputs and use.inputs and not parameter_at(schema.inputs, len(use.inputs) - 1):
            return f"it has {len(use.inputs)} inputs, and the op takes {len(schema.inputs)}"
        return ""

    def _outside_report(self, use: Use) -> Verdict | None:
        verdict = super()._outside_report(use)
        if not (verdict and self.runtime.is_provider):
            return verdict
        if verdict.answer == Answer.BLOCKED and self._lacks_extensions:
            return _in_doubt(verdict, "kernels that were not read may have it earlier")
        if not self._complete:
            return verdict
        row = self.declarations.rows.get(use.op)
        # One of ONNX's ops that is not declared could be a function.
        is_extension = self.runtime.has_extensions and use.op.domain not in ONNX.op_links
        if not row and (is_extension or self.runtime.opsets):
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
        no_op = use.op in _REMOVABLE or (use.op == _CAST and use.inputs == use.outputs)
        if verdict.answer == Answer.BLOCKED and self.runtime.is_provider and no_op:
            return _in_doubt(verdict, "the runtime may optimize the node away")
        return verdict

    def _is_function(self, use: Use) -> bool:
        # A dump of onnxruntime can mark only the functions that this opcov knows of.
        schema = self.declarations.signature(use.op, use.opset).schema
        too_new = use.op.domain == DEFAULT_DOMAIN and schema.since > FUNCTIONS_AS_OF
        return super()._is_function(use) or (too_new and bool(self.runtime.opsets))

    def _widened(self, use: Use, verdict: Verdict) -> Verdict:
        """Judges a node that has no float16 kernel, and could have a float one between casts."""

        def widen(types: Types) -> Types:
            return tuple(_WIDE if type_ == _NARROW else type_ for type_ in types)

        wide = self._by_kernels(use._replace(inputs=widen(use.inputs), outputs=widen(use.outputs)))
        if wide.answer == Answer.BLOCKED or (self.runtime.is_provider and not self.runtime.is_cpu):
            return verdict
        needed = verdict.expands_to | {_CAST}
        # A function is expanded first, and then it is too late for casts round the whole.
        expands = verdict.answer == Answer.BLOCKED and verdict.expands_to
        if _WIDE in use.inputs and not self.declarations.signature(use.op, use.opset).allowed:
            return unknown("it has float16 and float, and no schema says whether they may differ")
        if self.runtime.is_cpu and wide.answer == Answer.RUNS and not expands:
            reason = "the runtime computes float16 in float, between casts"
            return Verdict(Answer.RUNS, reason, expands_to=needed)
        if verdict.answer == Answer.BLOCKED:
            reason = "no kernel takes float16, but the runtime may cast it to float"
            return Verdict(Answer.UNKNOWN, reason, verdict.missing, needed)
        return verdict


def _in_doubt(verdict: Verdict, doubt: str) -> Verdict:
    return dataclasses.replace(
        verdict, answer=Answer.UNKNOWN, reason=f"{verdict.reason}, but {doubt}"
    )
