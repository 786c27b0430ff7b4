"""The report as one HTML file that needs no network. `assets/data.js` reads the data in it."""

import collections
import html
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from opcov.model.errors import CONTROL, place, printable
from opcov.model.reports import counted_rows, state_name
from opcov.proto import report_pb2
from opcov.proto.report_pb2 import Finding, Report, Row
from opcov.render import case_shares, cell_text, leftovers, links, wording
from opcov.render.html import appendix, cell_looks, markup, summary
from opcov.render.html.cell_looks import Look, Remark
from opcov.render.html.details import Details, Item, Section
from opcov.render.html.shared_cells import Numbering, SharedCells, SharedRow

# They become one module, in this order, so each can use what those before it define.
_SCRIPTS = """data axes elements view filter controls summary legend rows heights grid tables
details main""".split()
_UNCOUNTED = {Row.UNDECLARED: "not declared", Row.SCHEMALESS: "no schema"}
_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))


def render(report: Report) -> str:
    """Spells the page."""
    settings = report.settings
    title = settings.title or "Operator coverage"
    matrix, lists = _data(report)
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


def _data(report: Report) -> tuple[str, str]:
    """Returns the JSON that the summary, the filters and the matrix need, and then the lists.

    Those are JSON lines, so that the page parses only what a reader opens. The first has what rows
    share, the second the lists below the matrix, and each later one a row's.
    """
    words = wording.of(report)
    details = Details(report, words)
    shared, texts = SharedCells(report, words, details), Numbering[str]()
    counted = {row.kind for row in counted_rows(report)}
    rows: list[dict[str, Any]] = []
    lines = [_json(_sections(appendix.sections(report, details), texts))]
    for row in report.rows:
        own = shared.of_row(row)
        findings = details.findings(row)
        rows.append(
            _row(report, row, own) | {"counted": row.kind in counted, "findings": sorted(findings)}
        )
        lines.append(_json(_lists(report, row, own, findings, details, texts)))
    tables = {
        "items": [_item(item, texts) for item in shared.items],
        "files": [(place(each), details.url(each), each.generated) for each in shared.files],
        "texts": list(texts),
    }
    used_types = {name for typing in shared.typings for group in typing for name in group}
    axes = collections.defaultdict(set)
    for axis, value in (pair for pairs, _ in shared.variants for pair in pairs):
        axes[axis].add(value)
    matrix = {
        "backends": [
            {"name": each.name, "markup": title, "text": markup.plain(title), "claims": each.claims}
            for each, title in zip(report.backends, markup.backend_titles(report), strict=True)
        ],
        "domains": _domains(report, shared, [row["profiles"] for row in rows]),
        "summary": summary.overall(report),
        "doubts": leftovers.beside_percentages(report),
        "notJoined": appendix.NOT_JOINED,
        "words": _words(words),
        "rows": rows,
        **_looks(shared),
        "types": case_shares.types_in_order(report, used_types),
        "axes": [(axis, case_shares.in_order(axes[axis])) for axis in case_shares.in_order(axes)],
        "variants": list(shared.variants),
        "caseShares": case_shares.of(report) if shared.variants else None,
    }
    return _json(matrix), "\n".join([_json(tables), *lines])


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
    ]


def _looks(shared: SharedCells) -> dict[str, object]:
    looks, sentences = Numbering[Look](), Numbering[str]()
    notes = Numbering[tuple[Remark, ...]]()
    standings = Numbering[tuple[report_pb2.State, bool, bool]]()
    timelines = [
        (looks[line.overall], line.versions, [(opset, looks[look]) for opset, look in line.steps])
        for line in shared.timelines
    ]
    return {
        "typings": list(shared.typings),
        "profiles": list(shared.profiles),
        "timelines": timelines,
        "looks": [
            (
                *(state_name(look.state), sentences[look.sentence], look.passed, look.failed),
                *(look.registered or look.behind, notes[look.notes]),
                cell_looks.support(look.state, behind=look.behind),
                standings[look.state, look.registered, look.behind],
            )
            for look in looks
        ],
        "sentences": list(sentences),
        "notes": list(notes),
        "outcomes": [cell_looks.outcomes(*standing) for standing in standings],
    }


def _words(words: wording.Wording) -> dict[str, object]:
    return {
        "row": words.row,
        "column": words.column,
        "opset": words.opset,
        "registrations": words.registrations,
        "score": words.score,
        "caseShares": words.case_shares,
        "notes": words.notes,
        "states": {
            state_name(state): {"label": words.label(state), "meaning": meaning}
            for state, meaning in words.states.items()
        },
    }


def _domains(report: Report, shared: SharedCells, profiles: Sequence[list[int]]) -> list[object]:
    counted: dict[str, list[list[int]]] = {
        row.op.domain: [] for row in report.rows if row.kind != Row.TEST
    }
    overall = [timeline for timeline, _ in shared.profiles]
    for row, cells in zip(report.rows, profiles, strict=True):
        if row.kind == Row.DECLARED:
            counted[row.op.domain].append([overall[profile] for profile in cells])

    def columns(rows: Sequence[list[int]]) -> list[collections.Counter[int]]:
        found = list(map(collections.Counter, zip(*rows, strict=True)))
        return found or [collections.Counter() for _ in report.backends]

    every = columns([row for rows in counted.values() for row in rows])
    opsets, timelines = cell_looks.opsets(report), list(shared.timelines)
    found: list[object] = []
    for domain, rows in counted.items():
        summaries = {}
        if domain in opsets and rows:
            summaries = summary.by_opset(report, timelines, columns(rows), every, opsets[domain])
        found.append({"name": domain, "opsets": opsets.get(domain, []), "summaries": summaries})
    return found


def _json(value: object) -> str:
    """Spells a value on one line, with nothing in it that could end a script element."""
    text = _ENCODER.encode(value).replace("<", "\\u003c")
    # The page shows a control character as its escape, whose backslash JSON doubles.
    return text if text.isascii() else CONTROL.sub(lambda found: "\\" + printable(found[0]), text)
