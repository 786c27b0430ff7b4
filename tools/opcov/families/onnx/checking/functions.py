"""The verdict on an op that ONNX defines as a function, which a runtime can expand."""

import dataclasses
from collections.abc import Sequence

from opcov.families.onnx import FUNCTION_SINCE
from opcov.families.onnx.checking.inference import context_of
from opcov.plugin import OPEN, Expansion, OpKey, check, qualified
from opcov.plugin.check import Answer, Declarations, Judge, Use, Verdict, unknown

_MAX_EXPANSION_DEPTH = 20


class FunctionJudge(Judge):
    """A backend that runs a function for which it has no kernel as the ops of its body."""

    def __init__(self, declarations: Declarations, column: int) -> None:
        super().__init__(declarations, column)
        self._expanding: list[Use] = []
        self._domains_that_mark_functions = {
            op.domain
            for op, row in declarations.rows.items()
            if any(c.function for c in row.cells) or any(s.function for s in row.schemas)
        }

    def with_fallbacks(self, use: Use, others: Sequence[Judge]) -> Verdict:
        """A function is expanded only if no backend has a kernel for it."""
        own = self.verdict(use)
        if others and own.answer == Answer.RUNS and own.expands_to:
            first = others[0]
            if first.verdict(use).answer == Answer.RUNS == first._by_kernels(use).answer:
                reason = f"falls back to {first.backend}: it would have to be expanded"
                there = first.with_fallbacks(use, others[1:])
                return dataclasses.replace(there, reason=reason, falls_back=True)
        return super().with_fallbacks(use, others)

    def _together(self, own: Verdict, other: Verdict) -> Answer:
        """Two backends can share out the body of a function."""
        if own.expands_to and other.expands_to and own.missing.isdisjoint(other.missing):
            return Answer.UNKNOWN
        return super()._together(own, other)

    def _is_function(self, use: Use) -> bool:
        """Where the declarations of a domain mark no function, ONNX's known ones count."""
        if self._totals.no_functions:
            return False
        schema = self.declarations.signature(use.op, use.opset).schema
        if schema.type_constraints or use.op.domain in self._domains_that_mark_functions:
            return schema.function if schema.since else self._cell(use.op).function
        return use.opset >= FUNCTION_SINCE.get(use.op, OPEN)

    def _by_implementation(self, use: Use) -> Verdict:
        if not self._is_function(use):
            return super()._by_implementation(use)
        if self.declarations.signature(use.op, use.opset).schema.deprecated:
            return check.DEPRECATED
        kernels = self._by_kernels(use)
        return kernels if kernels.answer == Answer.RUNS else self._as_function(use, kernels)

    def _as_function(self, use: Use, kernels: Verdict) -> Verdict:
        """Judges a function, for which no kernel is sure, by the ops that it expands to."""
        signature = self.declarations.signature(use.op, use.opset)
        expansions = signature.schema.expansions
        if all(op.domain != use.op.domain for op in self._registered):
            return unknown(f"it is a function, but the backend has no op of {use.op.domain}")
        if not expansions or len(self._expanding) == _MAX_EXPANSION_DEPTH:
            lacking = unknown(f"{kernels.reason}; it is a function, but the report lacks its body")
            probe = self.declarations.probe
            verdict = (probe(use) if probe else None) or lacking
            return dataclasses.replace(verdict, body_unknown=True)
        usable = [expansion for expansion in expansions if expansion.opset <= use.opset]
        if not usable:
            return kernels
        body = max(usable, key=lambda expansion: expansion.opset)
        bound = dict.fromkeys(signature.allowed, "") | signature.bind(use.inputs, use.outputs)
        self._expanding.append(use)
        steps = [self._step(step, use, bound) for step in body.steps]
        self._expanding.pop()
        needed = frozenset().union(*({op} | verdict.expands_to for op, verdict in steps))
        answer = max((verdict.answer for _, verdict in steps), default=Answer.RUNS)
        changed = [
            self._spell(op)
            for op, _ in steps
            if self.declarations.signature(op, use.opset).schema.since > body.opset
        ]
        if answer == Answer.RUNS and changed:
            # A runtime can refuse such a body, unless it is built for each node.
            stale = f"its body is for opset {body.opset}, and {changed[0]} has changed since"
            return Verdict(Answer.UNKNOWN, f"{kernels.reason}; {stale}", expands_to=needed)
        if answer == Answer.RUNS:
            return Verdict(answer, "it relies on the runtime to expand it", expands_to=needed)
        op, worst = next(step for step in steps if step[1].answer == answer)
        missing = frozenset().union(*(v.missing for _, v in steps if v.answer == Answer.BLOCKED))
        return Verdict(
            min(answer, kernels.answer),
            f"{kernels.reason}; as a function it expands to {self._spell(op)}: {worst.reason}",
            kernels.missing if use.op in self._registered else missing,
            needed,
        )

    def _step(self, step: Expansion.Step, use: Use, bound: dict[str, str]) -> tuple[OpKey, Verdict]:
        def resolve(written: str) -> str | None:
            if context_of(use).retyped or written == "?":
                return "" if written else None
            return bound.get(written, self.declarations.spelling.canonical(written) or None)

        op = qualified(step.op, self.declarations.conventions)
        opset = use.opset if op.domain == use.op.domain else 0
        inner = Use(op, opset, tuple(map(resolve, step.inputs)), tuple(map(resolve, step.outputs)))
        if inner in self._expanding:
            return op, unknown("its function body uses the op itself")
        verdict = self.verdict(inner)
        if step.sometimes and verdict.answer == Answer.BLOCKED:
            reason = f"{verdict.reason} (only some forms of the function use it)"
            return op, verdict.doubted(reason)
        return op, verdict
