"""The findings of tests that did not do as expected."""

import collections
from collections.abc import Iterable, Iterator

from opcov.merge.cases.case import FAILED, PASSES, Case
from opcov.merge.cases.combinations import CountedProbe
from opcov.model import combinations
from opcov.model.ops import OpKey
from opcov.model.reasons import cleaned
from opcov.proto.facts_pb2 import Result
from opcov.proto.report_pb2 import CombinationGroup, Finding

# What a probe did, by how its reason starts.
_DEEDS = {"crash": "crashes", "hang": "hangs", "out of memory": "runs out of memory"}


def of_target(whole: Case, outcome: "Result.Outcome") -> Iterator[Finding]:
    """Yields a finding if a Bazel target did not end as its suite says."""
    if whole.listed and (found := _against(whole.listed, outcome, whole.reason, "suite")):
        yield _finding(whole, whole.label, *found, whole.listed)


def of_case(case: Case) -> Iterator[Finding]:
    """The same for one case, which a list or the runner's own mark can expect to fail."""
    listed = case.listed if case.listed and case.listed.name else None
    if listed and (found := _against(listed, case.outcome, "", "list")):
        yield _finding(case, case.name, *found, listed)
    elif case.unexpected_pass:
        problem = "is marked as an expected failure, but passed"
        yield _finding(case, case.name, "unexpected-pass", problem, "Remove the mark.", case)


def of_probes(op: OpKey, backend: str, probes: Iterable[CountedProbe]) -> Iterator[Finding]:
    """Yields one finding for all of a cell's probes that fail in one way."""
    alike: dict[tuple[str, str], list[CountedProbe]] = collections.defaultdict(list)
    for probe in probes:
        if probe.outcome != FAILED:
            continue
        if probe.case.probed == CombinationGroup.REFUSED:
            alike["refused", "is registered, but refused"].append(probe)
        else:
            deed = _DEEDS.get(probe.case.reason.partition(":")[0], "gives a wrong answer")
            alike["wrong-answer", deed].append(probe)
    for (kind, deed), own in alike.items():
        first = own[0].case
        where = combinations.spell_some(combinations.grouped(each.combination for each in own))
        why = cleaned(first.reason).rstrip(".")
        problem = f"{deed}, for {where}" + (f" ({why})" if why else "")
        remedy = "Fix it" if kind == "wrong-answer" else "Fix it, or register less"
        remedy += f". One of the probes is `{first.name}`." if first.name else "."
        finding = _finding(first, op.name, kind, problem, remedy, first)
        finding.op.CopyFrom(op.message())
        opsets = ", ".join(map(str, sorted({probe.combination.opset for probe in own} - {0})))
        finding.backend, finding.subject = backend, f"{deed} {opsets}".strip()
        yield finding


def _against(
    listed: Case, outcome: "Result.Outcome", reason: str, where: str
) -> tuple[str, str, str] | None:
    """Returns the kind, the problem and the remedy."""
    if listed.outcome == Result.FAILED and outcome in PASSES:
        remedy = "Move it to the passing suite." if where == "suite" else "Take it off the list."
        return "unexpected-pass", f"is in a failing {where}, but passed", remedy
    if listed.outcome == Result.PASSED and outcome == Result.FAILED:
        state = f"in no failing {where}" if listed.collected else f"in a passing {where}"
        problem = f"is {state}, but {reason or 'failed'}"
        return "unexpected-fail", problem, f"Fix it, or move it to the failing {where}."
    return None


def _finding(case: Case, name: str, kind: str, problem: str, remedy: str, cause: Case) -> Finding:
    origin = cause.entry.origin()
    origin.line = cause.line or origin.line
    finding = Finding(kind=kind, problem=f"{name} {problem}", remedy=remedy, origins=[origin])
    finding.backend = case.backend
    finding.op.SetInParent()
    if case.ops:
        finding.op.CopyFrom(case.ops[0].message())
    return finding
