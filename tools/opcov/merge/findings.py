"""The findings that show in a finished report, and those of a test's run."""

import copy
from collections.abc import Iterable, Iterator

from opcov.merge.endings import Ending
from opcov.merge.names import Names
from opcov.merge.runs import Run
from opcov.merge.trials import Trial
from opcov.merge.waivers import Waivers
from opcov.model.errors import did_you_mean
from opcov.model.ops import OpKey, spell_op
from opcov.proto.facts_pb2 import Result, Test
from opcov.proto.report_pb2 import Cell, Finding, Report, Row


def unexpected(run: Run, ending: Ending) -> Finding | None:
    """Returns a finding, without its op and backend, if a test did not do as its suite says."""
    if not (run.listed and ending.observed):
        return None
    test = run.named.test
    return _against(run.listed, test.label, ending.target or ending.outcome, ending.reason, "suite")


def unexpected_case(run: Run, trial: Trial) -> Finding | None:
    """The same for one case, which a list or the runner's own mark can expect to fail."""
    case = trial.reported
    listed = case.listed if case and case.HasField("listed") else None
    if case and listed and (finding := _against(listed, case.name, trial.outcome, "", "list")):
        return finding
    if not (case and case.unexpected_pass):
        return None
    origin = copy.deepcopy(next(result.origin for each, result in run.cases if each is case))
    origin.line = case.line
    return Finding(
        kind="unexpected-pass",
        problem=f"{case.name} is marked as an expected failure, but passed",
        remedy="Remove the mark.",
        origins=[origin],
    )


def _against(
    listed: Test, name: str, outcome: Result.Outcome, reason: str, where: str
) -> Finding | None:
    if listed.skipped:
        return None
    if listed.expected_to_fail and outcome in (Result.PASSED, Result.FLAKY):
        kind, problem = "unexpected-pass", f"is in a failing {where}, but passed"
        remedy = "Move it to the passing suite." if where == "suite" else "Take it off the list."
    elif not listed.expected_to_fail and outcome == Result.FAILED:
        state = f"in no failing {where}" if listed.collected else f"in a passing {where}"
        kind, problem = "unexpected-fail", f"is {state}, but {reason or 'failed'}"
        remedy = f"Fix it, or move it to the failing {where}."
    else:
        return None
    return Finding(kind=kind, problem=f"{name} {problem}", remedy=remedy, origins=[listed.origin])


def undeclared(report: Report, declared_domains: set[str], names: Names) -> Iterator[Finding]:
    """Yields a finding for each use of an op that its domain's declarations lack.

    A domain with no declarations at all says nothing of which ops it has.
    """
    for row in report.rows:
        if row.kind != Row.UNDECLARED or row.custom or row.op.domain not in ("", *declared_domains):
            continue
        op, offer = spell_op(row.op, report.conventions), _offer(OpKey.of(row.op), names)
        for cell in row.cells:
            origins = [each.origin for each in cell.registrations]
            origins += [each.origin for each in cell.tests]
            if origins or cell.records:
                verb = "registers" if cell.registrations else "uses"
                yield Finding(
                    kind="undeclared",
                    op=row.op,
                    backend=cell.backend,
                    problem=f"{cell.backend} {verb} {op}, which is not declared",
                    remedy=f"{offer}Declare it, give it an alias, or correct its name or domain.",
                    origins=origins[:1],
                )


def matched_waivers(
    report: Report, waivers: Waivers, declared: Iterable[OpKey]
) -> dict[bytes, bool]:
    """Returns each waiver that matches a cell, serialized, and whether any such cell needs it."""
    if not waivers.all:
        return {}
    tested = {cell.backend for row in report.rows for cell in row.cells if cell.evidence}
    needed: dict[bytes, bool] = {}
    for row in report.rows:
        for cell in row.cells if row.kind != Row.UNDECLARED else ():
            for waiver in cell.waivers:
                key = waiver.SerializeToString()
                needed[key] = needed.get(key, False) or not _fine(cell, cell.backend in tested)
    if report.settings.opsets:
        # An op that does not exist at the chosen opset has no row to show that its waiver is stale.
        for op in set(declared) - {OpKey.of(row.op) for row in report.rows}:
            needed |= {w.SerializeToString(): True for w in waivers.of(op)}
    return needed


def stale_waivers(waivers: Waivers, needed: dict[bytes, bool], names: Names) -> Iterator[Finding]:
    """Yields a finding for each waiver that matches no cell, or none that needs it."""
    for waiver in waivers.all:
        need = needed.get(waiver.SerializeToString())
        if not need:
            why = (
                "matches no declared op on any backend"
                if need is None
                else "matches only what is covered"
            )
            offer = _offer(OpKey("", waiver.op), names)
            yield Finding(
                kind="stale-waiver",
                problem=f"the waiver of {waiver.op} {why}",
                remedy="Remove it." if need is not None else f"{offer}Correct it, or remove it.",
                origins=[waiver.origin],
            )


def _offer(op: OpKey, names: Names) -> str:
    return did_you_mean(names.near(op), op.name)


def _fine(cell: Cell, backend_has_tests: bool) -> bool:
    """Tells whether a cell is as good as its backend's cells can be."""
    if backend_has_tests:
        return bool(cell.passed) and not (cell.failed or cell.flaky)
    return cell.registered
