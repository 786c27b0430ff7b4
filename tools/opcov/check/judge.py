"""The verdict on one use of an op on one backend."""

import dataclasses
from collections.abc import Sequence

from opcov.check.declared import Declarations, Signature
from opcov.check.kernels import judge_kernels
from opcov.check.verdict import Answer, Use, Verdict, blocked, unknown
from opcov.model.coverage import is_complete
from opcov.model.errors import excerpt
from opcov.model.ops import OpKey, qualified
from opcov.model.reports import failure_reasons
from opcov.proto.facts_pb2 import Expansion
from opcov.proto.report_pb2 import Cell, Row

UNREAD = unknown("this backend's registrations were not read")

_MAX_EXPANSION_DEPTH = 20
_EXAMPLES = 3


class Judge:
    """One backend of a report. A family whose runtimes decide otherwise derives its own.

    Attributes:
        declarations: What the report says of ops.
        backend: Its name.
    """

    def __init__(self, declarations: Declarations, column: int) -> None:
        self.declarations, self._column = declarations, column
        self.backend = declarations.report.backends[column].name
        self._read = declarations.report.backends[column].registrations_read
        self._incomplete = declarations.report.backends[column].incomplete
        self._spell = declarations.spell
        self._registered = {
            op for op, row in declarations.rows.items() if row.cells[column].registrations
        }
        self._tables_only = all(
            each.types_unknown or not each.types
            for op in self._registered
            for each in self._cell(op).registrations
        )
        self._verdicts: dict[Use, Verdict] = {}
        self._expanding = 0

    def verdict(self, use: Use) -> Verdict:
        """Judges a use by the declarations, the registrations and the tests."""
        if use not in self._verdicts:
            self._verdicts[use] = unknown("its function body uses the op itself")
            verdict = self._decide(use)
            if (
                verdict.answer == Answer.BLOCKED
                and use.function
                and use.function in self._registered
            ):
                function = self._spell(use.function)
                reason = f"{verdict.reason}, but the backend has a kernel for {function}"
                verdict = dataclasses.replace(verdict, answer=Answer.UNKNOWN, reason=reason)
            self._verdicts[use] = verdict
        return self._verdicts[use]

    def with_fallbacks(self, use: Use, others: Sequence["Judge"]) -> Verdict:
        """Judges a use that this backend may hand to the others, in turn."""
        own = self.verdict(use)
        if not others or (own.answer == Answer.RUNS and not own.expands_to):
            return own
        other = others[0].with_fallbacks(use, others[1:])
        if own.answer == Answer.RUNS:
            # A function is expanded only if no backend has a kernel for it.
            if others[0]._by_own_kernel(use):
                reason = f"falls back to {others[0].backend}: it would have to be expanded"
                return dataclasses.replace(other, reason=reason, falls_back=True)
            return own
        there = f"on {others[0].backend}: {other.reason}" if other.reason else ""
        if other.answer != Answer.RUNS:
            reason = own.reason if own.reason == other.reason else f"{own.reason}; {there}"
            # The backends can share out the body of a function.
            shared = own.expands_to and other.expands_to and own.missing.isdisjoint(other.missing)
            answer = Answer.UNKNOWN if shared else min(own.answer, other.answer)
            return dataclasses.replace(own, answer=answer, reason=reason)
        moves = "falls back" if own.answer == Answer.BLOCKED else "may fall back"
        reason = "; ".join(filter(None, (f"{moves} to {others[0].backend}: {own.reason}", there)))
        return dataclasses.replace(other, reason=reason, falls_back=True)

    def _by_own_kernel(self, use: Use) -> bool:
        runs = self.verdict(use).answer == Answer.RUNS
        return runs and self._by_kernels(use).answer == Answer.RUNS

    def _decide(self, use: Use) -> Verdict:
        return self._outside_report(use) or self._with_tests(use)

    def _outside_report(self, use: Use) -> Verdict | None:
        """Says why the report does not speak of a use, if it does not."""
        domain = use.op.domain
        chosen = self.declarations.chosen.get(domain, use.opset)
        newest = self.declarations.newest.get(domain, use.opset)
        row = self.declarations.rows.get(use.op)
        if not use.opset:
            return unknown(f"the model imports no opset of {domain}")
        if chosen != use.opset:
            return unknown(f"the report was made for opset {chosen} alone")
        if use.custom and not row and is_complete(self.declarations.report.backends[self._column]):
            return blocked(use.op, "no kernel")
        if not row or (row.kind != Row.DECLARED and not use.custom):
            return unknown("the report does not declare this op")
        if use.opset > newest:
            return unknown(f"the declarations stop at opset {newest}")
        if row.schemas and use.opset < (first := min(schema.since for schema in row.schemas)):
            early = row.cells[self._column].registrations
            if not self._read or any(each.versions.start <= use.opset for each in early):
                return unknown(f"the op is declared only from opset {first}")
            return blocked(use.op, f"opset out of range: the op exists from opset {first}")
        return None

    def _with_tests(self, use: Use) -> Verdict:
        cell = self._cell(use.op)
        verdict = self._by_registrations(use) if self._read else UNREAD
        if verdict.answer == Answer.BLOCKED or not cell.failed:
            return verdict
        tests = f"{cell.failed} of its {cell.passed + cell.failed} tests fail{_examples(cell)}"
        if why := failure_reasons(self.declarations.report, cell):
            tests += f": {', '.join(excerpt(each, 200) for each in why[:_EXAMPLES])}"
        if cell.passed:
            if verdict.answer != Answer.RUNS:
                return verdict
            reason = "; ".join(filter(None, (verdict.reason, tests)))
            return dataclasses.replace(verdict, reason=reason)
        if cell.behind:
            reason = f"{tests}, perhaps only for want of a kernel at the newest opset"
            return dataclasses.replace(verdict, answer=Answer.UNKNOWN, reason=reason)
        if self._read:
            # A test can fail for an attribute or a tolerance that this node has nothing to do with.
            reason = f"{verdict.reason or 'it has a kernel'}, yet {tests}"
            return dataclasses.replace(verdict, answer=Answer.UNKNOWN, reason=reason)
        return blocked(use.op, f"known failing tests: {tests}")

    def _by_registrations(self, use: Use) -> Verdict:
        signature = self.declarations.signature(use.op, use.opset)
        if problem := signature.violation(use.inputs, use.outputs):
            return blocked(use.op, f"type combination: {problem}")
        verdict = self._by_implementation(use)
        if signature.schema.deprecated and (
            verdict.answer == Answer.RUNS or self._is_function(use)
        ):
            return unknown("the op is deprecated at this opset")
        return verdict

    def _is_function(self, use: Use) -> bool:
        return self.declarations.is_function(use.op, use.opset)

    def _by_implementation(self, use: Use) -> Verdict:
        """Judges a node that its schema allows."""
        verdict, cell = self._by_kernels(use), self._cell(use.op)
        if verdict.answer == Answer.RUNS:
            return verdict
        if self._is_function(use):
            return self._as_function(use, self.declarations.signature(use.op, use.opset), verdict)
        if not cell.registrations and (cell.passed or self.declarations.is_constant(use.op)):
            why = "its tests pass" if cell.passed else "most runtimes need none"
            return unknown(f"no kernel, but {why}; if the backend handles it, list it as built in")
        return verdict

    def _by_kernels(self, use: Use) -> Verdict:
        row, signature = self.declarations.rows[use.op], self.declarations.signature(*use[:2])
        verdict = judge_kernels(
            use, signature, row, self._cell(use.op), tables_only=self._tables_only
        )
        if verdict.answer == Answer.BLOCKED and self._incomplete:
            return unknown(f"{verdict.reason}, but {self._incomplete[0]}")
        return verdict

    def _as_function(self, use: Use, signature: Signature, kernels: Verdict) -> Verdict:
        """Judges a function, for which no kernel is sure, by the ops that it expands to."""
        expansions = signature.schema.expansions
        if all(op.domain != use.op.domain for op in self._registered):
            return unknown(f"it is a function, but the backend has no op of {use.op.domain}")
        if not expansions or self._expanding == _MAX_EXPANSION_DEPTH:
            lacking = unknown(f"{kernels.reason}; it is a function, but the report lacks its body")
            probe = self.declarations.probe
            verdict = (probe(use) if probe else None) or lacking
            return dataclasses.replace(verdict, body_unknown=True)
        usable = [expansion for expansion in expansions if expansion.opset <= use.opset]
        if not usable:
            return kernels
        body = max(usable, key=lambda expansion: expansion.opset)
        bound = signature.bind(use.inputs, use.outputs)
        self._expanding += 1
        steps = [
            self._step(step, use, {name: bound.get(name, "") for name in signature.allowed})
            for step in body.steps
        ]
        self._expanding -= 1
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
            if use.retyped or written == "?":
                return "" if written else None
            return bound.get(written, self.declarations.spelling.canonical(written) or None)

        op = qualified(step.op, self.declarations.conventions)
        opset = use.opset if op.domain == use.op.domain else 0
        verdict = self.verdict(
            Use(op, opset, tuple(map(resolve, step.inputs)), tuple(map(resolve, step.outputs)))
        )
        if step.sometimes and verdict.answer == Answer.BLOCKED:
            reason = f"{verdict.reason} (only some forms of the function use it)"
            return op, dataclasses.replace(verdict, answer=Answer.UNKNOWN, reason=reason)
        return op, verdict

    def _cell(self, op: OpKey) -> Cell:
        return self.declarations.rows[op].cells[self._column]


def _examples(cell: Cell) -> str:
    names = [name for run in cell.tests if run.failed for name in run.failed_cases or [run.label]]
    more = ", ..." * (len(names) > _EXAMPLES)
    return f" ({', '.join(names[:_EXAMPLES])}{more})" if names else ""
