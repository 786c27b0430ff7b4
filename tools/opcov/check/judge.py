"""The verdict on one use of an op on one backend."""

import dataclasses
import functools
from collections.abc import Sequence

from opcov.check.declared import Declarations
from opcov.check.kernels import judge_kernels
from opcov.check.observed import Observed
from opcov.check.verdict import Answer, Use, Verdict, blocked, unknown
from opcov.model.coverage import has_near_miss, is_complete, schema_starts_of
from opcov.model.errors import excerpt
from opcov.model.ops import OpKey
from opcov.model.reports import failure_reasons, less_probes
from opcov.proto.report_pb2 import Cell, Row

UNREAD = unknown("this backend's registrations were not read")
DEPRECATED = unknown("the op is deprecated at this opset")

_EXAMPLES = 3


class Judge:
    """One backend of a report. A family whose runtimes decide otherwise derives its own.

    Attributes:
        declarations: What the report says of ops.
        backend: Its name.
    """

    def __init__(self, declarations: Declarations, column: int) -> None:
        self.declarations, self._column = declarations, column
        self._totals = declarations.report.backends[column]
        self.backend, self._read = self._totals.name, self._totals.registrations_read
        self._spell = declarations.spell
        self._registered = {
            op for op, row in declarations.rows.items() if row.cells[column].registrations
        }
        self._verdicts: dict[Use, Verdict] = {}
        self._observed = functools.cache(self._observe)

    def verdict(self, use: Use) -> Verdict:
        """Judges a use by the declarations, the registrations and the tests."""
        if use not in self._verdicts:
            self._verdicts[use] = self._decide(use)
        return self._verdicts[use]

    def with_fallbacks(self, use: Use, others: Sequence["Judge"]) -> Verdict:
        """Judges a use that this backend may hand to the others, in turn."""
        own = self.verdict(use)
        if not others or own.answer == Answer.RUNS or own.taken:
            return own
        other = others[0].with_fallbacks(use, others[1:])
        there = f"on {others[0].backend}: {other.reason}" if other.reason else ""
        if other.answer != Answer.RUNS:
            reason = own.reason if own.reason == other.reason else f"{own.reason}; {there}"
            return dataclasses.replace(own, answer=self._together(own, other), reason=reason)
        moves = "falls back" if own.answer == Answer.BLOCKED else "may fall back"
        reason = "; ".join(filter(None, (f"{moves} to {others[0].backend}: {own.reason}", there)))
        return dataclasses.replace(other, reason=reason, falls_back=True)

    def _together(self, own: Verdict, other: Verdict) -> Answer:
        """Returns the answer for two backends, neither of which is sure to run a use alone."""
        return min(own.answer, other.answer)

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
        if use.custom and not row and is_complete(self._totals):
            return blocked(use.op, "no kernel")
        # The sources of a runtime's kernels can define its own ops.
        if not row or not (row.kind == Row.DECLARED or use.custom or (row.custom and row.schemas)):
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
        cell = less_probes(self._cell(use.op))
        verdict = self._by_registrations(use) if self._read else UNREAD
        seen = self._as_observed(use, verdict) if cell.combinations else None
        verdict = dataclasses.replace(seen, probed=True) if seen else verdict
        if verdict == UNREAD and self._totals.HasField("verified") and not cell.failed:
            return unknown("no probe has tried its types at this opset")
        if verdict.answer == Answer.BLOCKED or not cell.failed:
            return verdict
        tests = f"{cell.failed} of its {cell.passed + cell.failed} tests fail{_examples(cell)}"
        if why := failure_reasons(self.declarations.report, cell):
            tests += f": {', '.join(excerpt(each, 200) for each in why[:_EXAMPLES])}"
        if cell.passed or seen:
            if verdict.answer != Answer.RUNS:
                return verdict
            reason = "; ".join(filter(None, (verdict.reason, tests)))
            return dataclasses.replace(verdict, reason=reason)
        if cell.behind:
            return verdict.kept(f"{tests}, perhaps only for want of a kernel at the newest opset")
        if self._read:
            # A test can fail for an attribute or a tolerance that this node has nothing to do with.
            return verdict.kept(f"{verdict.reason or 'it has a kernel'}, yet {tests}")
        return blocked(use.op, f"known failing tests: {tests}")

    def _as_observed(self, use: Use, claimed: Verdict) -> Verdict | None:
        """What a backend did with such a node outweighs what its registrations say."""
        signature = self.declarations.signature(use.op, use.opset)
        if signature.violation(use.inputs, use.outputs):
            return None
        if not (seen := self._observed(use.op).verdict(use, signature)):
            return None
        if claimed.answer == Answer.BLOCKED and seen.answer != Answer.RUNS:
            if seen.taken:
                return seen
            return dataclasses.replace(claimed, reason=f"{claimed.reason}; {seen.reason}")
        seen = dataclasses.replace(seen, expands_to=claimed.expands_to)
        if claimed.answer == Answer.RUNS or not self._read or seen.answer != Answer.RUNS:
            return dataclasses.replace(seen, body_unknown=claimed.body_unknown)
        if self._by_kernels(use).answer != Answer.BLOCKED:
            return seen
        # By what means it ran is not known, so neither are the kernels that it needs.
        reason = seen.reason or "it has no kernel, but was seen to pass"
        return dataclasses.replace(seen, reason=reason, body_unknown=True)

    def _observe(self, op: OpKey) -> Observed:
        starts = schema_starts_of(self.declarations.rows[op])
        return Observed(self.declarations.report, self._cell(op), starts)

    def _by_registrations(self, use: Use) -> Verdict:
        signature = self.declarations.signature(use.op, use.opset)
        if problem := signature.violation(use.inputs, use.outputs):
            return blocked(use.op, f"type combination: {problem}")
        verdict = self._by_implementation(use)
        if signature.schema.deprecated and verdict.answer == Answer.RUNS:
            return DEPRECATED
        return verdict

    def _by_implementation(self, use: Use) -> Verdict:
        """Judges a node that its schema allows."""
        verdict, cell = self._by_kernels(use), self._cell(use.op)
        if verdict.answer == Answer.RUNS:
            return verdict
        if not cell.registrations and (cell.passed or self.declarations.is_constant(use.op)):
            why = "its tests pass" if cell.passed else "most runtimes need none"
            return unknown(f"no kernel, but {why}; if the backend handles it, list it as built in")
        return verdict

    def _by_kernels(self, use: Use) -> Verdict:
        signature, found = self.declarations.signature(*use[:2]), self._cell(use.op).registrations
        starts = schema_starts_of(self.declarations.rows[use.op])
        verdict = judge_kernels(use, signature, found, starts)
        if verdict.answer == Answer.BLOCKED and self._totals.incomplete:
            return unknown(f"{verdict.reason}, but {self._totals.incomplete[0]}")
        if verdict.answer == Answer.BLOCKED and has_near_miss(self._cell(use.op)):
            return unknown(f"{verdict.reason}, but the sources have a near miss of it")
        return verdict

    def _cell(self, op: OpKey) -> Cell:
        return self.declarations.rows[op].cells[self._column]


def _examples(cell: Cell) -> str:
    names = [name for run in cell.tests if run.failed for name in run.failed_cases or [run.label]]
    more = ", ..." if len(names) > _EXAMPLES else ""
    return f" ({', '.join(names[:_EXAMPLES])}{more})" if names else ""
