"""The report as one HTML file that needs no network. `assets/data.js` reads the data in it."""

import collections
import html
import json
from collections.abc import Iterable, Mapping
from typing import Any

from opcov.model.data_types import DataTypes
from opcov.model.errors import CONTROL, place, printable
from opcov.model.reports import COMPUTES_TRAIT, counted_rows, state_name
from opcov.model.types import Spelling
from opcov.proto.report_pb2 import Backend, Finding, Report, Row
from opcov.render import case_shares, cell_text, leftovers, links, scope, wording
from opcov.render.html import appendix, cell_looks, marks, markup, models, summary
from opcov.render.html.cell_looks import Look, Remark, Standing
from opcov.render.html.details import Details, Item, Section
from opcov.render.html.models import CheckedModels
from opcov.render.html.shared_cells import Numbering, SharedCells, SharedRow

# They become one module, in this order, so each can use what those before it define.
_SCRIPTS = """data axes elements view search filter controls summary legend rows heights grid
combinations tables details verdicts main""".split()
_UNCOUNTED = {Row.UNDECLARED: "not declared", Row.SCHEMALESS: "no schema"}
# The states that only a part of a cell can have.
_STATES_OF_TYPES = {
    "runs": ("runs", "No kernel takes the type, but the runtime computes it in another."),
    "inapplicable": ("not applicable", "The op's schema does not allow the type for its data."),
}
_OF_MODELS = "A row stands for the nodes of one op, opset and type, and shows the worst verdict."
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))


def render(report: Report, checked: CheckedModels | None = None) -> str:
    """Spells the page, with the verdicts on some models if they are given."""
    settings = report.settings
    title = settings.title or "Operator coverage"
    matrix, lists = _data(report, checked)
    return markup.page(
        "page.html",
        "style.css",
        plain_title=html.escape(markup.plain(title)),
        title=title,
        introduction=settings.introduction.strip(),
        command=html.escape(settings.command or "opcov report"),
        matrix=matrix,
        lists=lists,
        script="\n".join(markup.asset(f"{name}.js") for name in _SCRIPTS),
    )


def _data(report: Report, checked: CheckedModels | None) -> tuple[str, str]:
    """Returns the JSON that the summary, the filters and the matrix need, and then the lists.

    Those are JSON lines, so that the page parses only what a reader opens. The first has what rows
    share, the second the lists below the matrix, and each later one a row's.
    """
    words = wording.of(report)
    details = Details(report, words)
    shared, texts = SharedCells(report, words, details), Numbering[str]()
    counted = {row.kind for row in counted_rows(report)}
    verified, slots = summary.Verified(report), Numbering[marks.Slot]()
    spelling = Spelling(report.conventions)
    backends = list(map(_backend, report.backends, markup.backend_titles(report)))
    casts = any(each["computes"] for each in backends)
    rows: list[dict[str, Any]] = []
    lines = [_json(_sections(appendix.sections(report, details), texts))]
    for index, row in enumerate(report.rows):
        own = shared.of_row(row)
        findings = details.findings(row)
        rows.append(
            _row(report, row, own) | {"counted": row.kind in counted, "findings": sorted(findings)}
        )
        if casts and (not row.schemas or DataTypes(row.schemas[-1], spelling).is_fed()):
            rows[-1]["isFed"] = True
        lists = _lists(report, row, own, findings, details, texts)
        if tried := marks.combinations(report, row, spelling):
            lists["combinations"] = {
                column: [_tried(each, slots, texts) for each in groups]
                for column, groups in tried.items()
            }
        if checked:
            opset, type_, verdicts, lists["nodes"] = checked.uses[index]
            rows[-1]["use"] = {"opset": opset or None, "type": type_, "verdicts": verdicts}
            at = f"{words.opset} {opset}" if opset else ""
            rows[-1]["caption"] = " · ".join(filter(None, (row.op.domain, at, type_)))
        elif tallies := verified.of_row(row):
            rows[-1]["verified"] = tallies
        lines.append(_json(lists))
    tables = {
        "items": [_item(item, texts) for item in shared.items],
        "files": [(place(each), details.url(each), each.generated) for each in shared.files],
        "slots": list(slots),
        "texts": list(texts),
    }
    used_types = {name for typing in shared.typings for group in typing for name in group}
    used_types.update(each.type for each in (checked.uses if checked else ()) if each.type)
    axes = collections.defaultdict(set)
    for axis, value in (pair for pairs, _ in shared.variants for pair in pairs):
        axes[axis].add(value)
    matrix = {
        "backends": backends,
        "domains": _domains(report, has_picker=not checked),
        "shares": [] if checked else summary.kinds(report),
        "verified": list(verified.tallies),
        "scope": _OF_MODELS if checked else scope.of(report),
        "verdicts": checked and [each._asdict() for each in checked.headlines],
        "doubts": leftovers.beside_percentages(report),
        "notJoined": appendix.NOT_JOINED,
        "words": _words(words),
        "rows": rows,
        **_looks(shared),
        "types": case_shares.types_in_order(report, used_types),
        "axes": [
            (axis, case_shares.in_order(axes[axis]))
            for axis in case_shares.in_order(() if checked else axes)
        ],
        "variants": list(shared.variants),
        "caseShares": case_shares.of(report) if shared.variants and not checked else None,
    }
    return _json(matrix), "\n".join([_json(tables), *lines])


def _backend(backend: Backend, title: str) -> dict[str, object]:
    return {
        "name": backend.name,
        "markup": title,
        "text": markup.plain(title),
        "claims": backend.claims,
        "computes": sorted(
            (name.removeprefix(COMPUTES_TRAIT), wider)
            for name, wider in backend.traits.items()
            if name.startswith(COMPUTES_TRAIT)
        ),
    }


def _row(report: Report, row: Row, own: SharedRow) -> dict[str, Any]:
    if row.kind == Row.TEST:
        caption = row.suite, "test" if report.rows[0].kind != Row.TEST else ""
    else:
        caption = "custom" if row.custom else _UNCOUNTED.get(row.kind, ""), row.op.domain
    return {
        "name": row.op.name,
        "kind": row.kind,
        "domain": None if row.kind == Row.TEST else row.op.domain,
        "suite": row.suite,
        "since": row.schemas[0].since if row.schemas else 0,
        "caption": " · ".join(filter(None, (*caption, cell_text.schemas(row)))),
        "url": markup.href(links.op_url(row, report)),
        "types": own.types,
        "profiles": own.profiles,
        "typings": own.typings,
        "variants": own.variants,
    }


def _lists(
    report: Report,
    row: Row,
    own: SharedRow,
    findings: Mapping[int, list[Finding]],
    details: Details,
    texts: Numbering[str],
) -> dict[str, object]:
    cells = {
        column: _sections(details.of_cell(row.cells[column], findings.get(column, ())), texts)
        for column in sorted({*own.listing, *findings})
    }
    return {
        "schemas": [
            (each.since, each.deprecated, markup.href(links.schema_url(row, each.since, report)))
            for each in row.schemas
        ],
        "row": _sections(details.of_row(row), texts),
        "cells": cells,
        "kernels": own.kernels,
        "tests": own.tests,
    }


def _sections(found: Iterable[Section], texts: Numbering[str]) -> list[object]:
    return [[texts[heading], *(_item(item, texts) for item in items)] for heading, items in found]


def _item(item: Item, texts: Numbering[str]) -> list[object]:
    return [
        texts[item.text],
        [texts[remark] for remark in item.remarks],
        [[texts[part] for part in name] for name in item.names],
        [[texts[part] for part in link] for link in item.places],
        item.spans,
        texts[item.types],
        texts[item.remedy],
    ]


def _tried(tried: marks.Tried, slots: Numbering[marks.Slot], texts: Numbering[str]) -> list[object]:
    return [
        texts[tried.mark],
        tried.opsets,
        [slots[slot] for slot in tried.slots],
        [texts[each] for each in tried.axes],
        texts[tried.reason],
        [texts[part] for part in tried.command] or 0,
    ]


def _looks(shared: SharedCells) -> dict[str, object]:
    looks, sentences = Numbering[Look](), Numbering[str]()
    notes = Numbering[tuple[Remark, ...]]()
    standings = Numbering[Standing]()
    timelines = [
        (looks[line.overall], line.versions, [(opset, looks[look]) for opset, look in line.steps])
        for line in shared.timelines
    ]
    return {
        "typings": list(shared.typings),
        "profiles": list(shared.profiles),
        "timelines": timelines,
        "looks": [
            (standings[standing], sentences[sentence], passed, failed, notes[remarks])
            for standing, sentence, passed, failed, remarks in looks
        ],
        "sentences": list(sentences),
        "notes": list(notes),
        "standings": list(map(_standing, standings)),
    }


def _standing(standing: Standing) -> dict[str, object]:
    behind = ("behind",) if standing.behind else ()
    return {
        "state": state_name(standing.state),
        "registered": standing.registered or standing.behind,
        "support": cell_looks.support(standing.state, behind=standing.behind),
        "shares": standing.shares,
        "kernel": standing.kernel,
        "marks": standing.marks + behind or [standing.kernel],
        "outcomes": cell_looks.outcomes(standing),
    }


def _words(words: wording.Wording) -> dict[str, object]:
    states = {state_name(state): (words.label(state), text) for state, text in words.states.items()}
    states |= {state: (state.replace("-", " "), text) for state, text in models.STATES.items()}
    return {
        "row": words.row,
        "column": words.column,
        "opset": words.opset,
        "registrations": words.registrations,
        "score": words.score,
        "caseShares": words.case_shares,
        "notes": words.notes,
        "states": {
            state: {"label": label, "meaning": meaning}
            for state, (label, meaning) in (states | _STATES_OF_TYPES).items()
        },
        "marks": {name: mark._asdict() for name, mark in marks.MARKS.items()},
        "namesColumn": words.kind != wording.ReportKind.RECORDS,
    }


def _domains(report: Report, *, has_picker: bool) -> list[object]:
    opsets = cell_looks.opsets(report) if has_picker else {}
    names = dict.fromkeys(row.op.domain for row in report.rows if row.kind != Row.TEST)
    return [{"name": name, "opsets": opsets.get(name, [])} for name in names]


def _json(value: object) -> str:
    """Spells a value on one line, with nothing in it that could end a script element."""
    text = _ENCODER.encode(value).replace("<", "\\u003c")
    # The page shows a control character as its escape, whose backslash JSON doubles.
    return text if text.isascii() else CONTROL.sub(lambda found: "\\" + printable(found[0]), text)
