"""The HTML page of a report, cut down to what some models use, with the verdicts on top."""

import collections
import html
from collections.abc import Sequence

from opcov.check.model_verdict import ModelVerdict, Outcome
from opcov.check.verdict import Answer, Use, Verdict
from opcov.model.data_types import OpDataTypes
from opcov.model.ops import OpKey, qualified
from opcov.model.types import Spelling
from opcov.proto.report_pb2 import Cell, Report, Row
from opcov.render.html import page
from opcov.render.html.models import BAD_INPUT, STATES, CheckedModels, Headline, Usage

_STATES = dict(zip(Answer, STATES, strict=False))

# An op, its opset, and the type of its data.
_Key = tuple[OpKey, int, str]
_Judged = list[tuple[ModelVerdict, Use]]


def render(report: Report, outcomes: Sequence[Outcome]) -> str:
    """Spells the page. It has a row for each op, opset and type, and the worst come first."""
    names = list(dict.fromkeys(each.backend for each in outcomes))
    columns = [[each.name for each in report.backends].index(name) for name in names]
    models = list(dict.fromkeys(each.model for each in outcomes))
    rows = {qualified(r.op, report.conventions): r for r in report.rows if r.kind != Row.TEST}
    found = _by_key(outcomes, rows, Spelling(report.conventions))
    cut = Report(
        settings=report.settings,
        conventions=report.conventions,
        reasons=report.reasons,
        backends=[report.backends[at] for at in columns],
    )
    cut.settings.title = f"{len(models)} models" if models[1:] else html.escape(models[0])
    cut.settings.introduction = ""
    cut.settings.command = "opcov check --format html"
    uses = []
    for op, opset, type_ in sorted(found, key=lambda key: (-_worst(found[key]).answer, key)):
        whole, row = rows.get(op) or _undeclared(op, report), cut.rows.add()
        row.CopyFrom(whole)
        del row.cells[:]
        row.cells.extend(whole.cells[at] for at in columns)
        judged = found[op, opset, type_]
        by_column = [[each for each in judged if each[0].backend == name] for name in names]
        nodes = [_nodes(own, by_model=len(models) > 1) for own in by_column]
        uses.append(Usage(opset, type_ or None, list(map(_shown, by_column)), nodes))
    used = {OpKey.of(row.op) for row in cut.rows}
    cut.findings.extend(
        each
        for each in report.findings
        if OpKey.of(each.op) in used and each.backend in ("", *names)
    )
    # A model that cannot be read is so on every backend.
    told = (each for each in outcomes if isinstance(each, ModelVerdict) or each.backend == names[0])
    headlines = [_headline(each, names.index(each.backend)) for each in told]
    headlines.sort(key=lambda each: (-[*STATES].index(each.state), not each.reasons))
    return page.render(cut, CheckedModels(headlines, uses))


def _by_key(
    outcomes: Sequence[Outcome], rows: dict[OpKey, Row], spelling: Spelling
) -> dict[_Key, _Judged]:
    found = collections.defaultdict(list)
    for whole in (each for each in outcomes if isinstance(each, ModelVerdict)):
        for use in whole.verdicts:
            schemas = rows[use.op].schemas if use.op in rows else []
            data = OpDataTypes(schemas, spelling).at(use.opset)
            found[use.op, use.opset, data.of_node(use.inputs, use.outputs)].append((whole, use))
    return found


def _undeclared(op: OpKey, report: Report) -> Row:
    row = Row(kind=Row.UNDECLARED, cells=[Cell(backend=each.name) for each in report.backends])
    row.op.domain, row.op.name = op
    return row


def _worst(judged: _Judged) -> Verdict:
    verdicts = (whole.verdicts[use] for whole, use in judged)
    return max(verdicts, key=lambda verdict: (verdict.answer, verdict.falls_back, verdict.reason))


def _shown(judged: _Judged) -> tuple[str, str, str]:
    verdict = _worst(judged)
    state, reason = _STATES[verdict.answer], verdict.reason
    if not reason:
        return state, STATES[state], ""
    remark = "with a fallback" if verdict.falls_back else "with a caveat"
    return state, f"{reason[0].upper()}{reason[1:]}.", remark * (verdict.answer == Answer.RUNS)


def _nodes(judged: _Judged, *, by_model: bool) -> list[str]:
    answer = _worst(judged).answer
    return [
        f"{whole.model}: {node}" if by_model else node
        for whole, use in judged
        if whole.verdicts[use].answer == answer
        for node in whole.nodes.get(use, ())
    ]


def _headline(outcome: Outcome, column: int) -> Headline:
    if isinstance(outcome, ModelVerdict):
        reasons = list(map(outcome.sentence, outcome.reasons()))
        return Headline(outcome.model, column, _STATES[outcome.answer], reasons)
    return Headline(outcome.model, column, BAD_INPUT, [outcome.error.problem])
