"""The data that the HTML page embeds, which `assets/data.js` reads."""

import functools
import json
import string
from collections.abc import Hashable, Iterable, Sequence
from typing import Generic, TypeVar

from opcov.model import types
from opcov.model.reports import state_name
from opcov.proto.report_pb2 import Report, Row
from opcov.render import cell_text, leftovers, links
from opcov.render.html import cell_looks, summary, titles
from opcov.render.html.cell_looks import Look, Timeline
from opcov.render.html.details import Details, Item, Section

_Value = TypeVar("_Value", bound=Hashable)

_UNCOUNTED = {Row.UNDECLARED: "not declared", Row.SCHEMALESS: "no schema"}


class _Table(Generic[_Value]):
    """Numbers distinct values, so that the page holds each once."""

    def __init__(self) -> None:
        self.numbers: dict[_Value, int] = {}

    def __call__(self, value: _Value) -> int:
        return self.numbers.setdefault(value, len(self.numbers))


def matrix(report: Report, details: Details) -> str:
    """Returns what the summary, the filters and the matrix need, as JSON."""
    spelling = types.Spelling(report.conventions)
    order = {name: index for index, name in enumerate(spelling.element_types)}
    timelines = [
        [
            cell_looks.timeline(row, *pair, spelling)
            for pair in zip(row.cells, report.backends, strict=True)
        ]
        for row in report.rows
    ]
    timeline_table, look_table, type_table = _Table[Timeline](), _Table[Look](), _Table[Hashable]()
    rows = [
        {
            **_row(report, row),
            "cells": list(map(timeline_table, cells)),
            "findings": [i for i, cell in enumerate(row.cells) if details.findings(row, cell)],
        }
        for row, cells in zip(report.rows, timelines, strict=True)
    ]
    steps = [
        [look_table(line.overall), [(opset, look_table(look)) for opset, look in line.steps]]
        for line in timeline_table.numbers
    ]
    looks = [
        look._asdict() | {"state": state_name(look.state), "types": type_table(look.types)}
        for look in look_table.numbers
    ]
    type_names = {name for look in look_table.numbers for name in look.types}
    return _json(
        {
            "backends": [
                {"name": backend.name, "markup": title, "text": titles.plain(title)}
                for backend, title in zip(
                    report.backends, titles.backend_titles(report), strict=True
                )
            ],
            "domains": _domains(report, timelines),
            "summary": summary.overall(report),
            "doubts": leftovers.beside_percentages(report),
            "rows": rows,
            "timelines": steps,
            "looks": looks,
            "typeSets": list(type_table.numbers),
            "types": sorted(type_names, key=lambda n: (order.get(n, len(order)), n)),
            "states": {state_name(state): text for state, text in cell_text.MEANINGS.items()},
            "notes": cell_looks.NOTE_MEANINGS,
            "testsSetAside": cell_looks.TESTS_SET_ASIDE,
        }
    )


def lists(report: Report, details: Details) -> str:
    """Returns JSON lines, so that the page parses only the row that a reader opens.

    The first line is the table of texts, the second the report's own lists, and each later one a
    row's lists followed by those of its cells.
    """
    texts = _Table[str]()

    @functools.cache
    def text(value: str) -> object:
        # Places and URLs differ mostly in the line number at their end.
        stem = value.rstrip(string.digits)
        return texts(stem) if stem == value else (texts(stem), value[len(stem) :])

    def item(whole: Item) -> list[object]:
        places = [list(map(text, place)) for place in whole.places]
        packed = [text(whole.text), places, [*map(text, whole.remarks)], [*map(text, whole.names)]]
        return packed if whole.spans is None else [*packed, whole.spans]

    def sections(found: Iterable[Section]) -> list[object]:
        return [[text(heading), *map(item, items)] for heading, items in found]

    lines = [_json(sections(details.of_report()))]
    for row in report.rows:
        cells = (details.of_cell(row, cell) for cell in row.cells)
        lines.append(_json([sections(details.of_row(row)), *map(sections, cells)]))
    return "\n".join([_json(list(texts.numbers)), *lines])


def _row(report: Report, row: Row) -> dict[str, object]:
    if row.kind == Row.TEST:
        domain, caption = None, ("tests with no single op", row.suite)
    else:
        domain, caption = (
            row.op.domain,
            ("custom" if row.custom else _UNCOUNTED.get(row.kind, ""), row.op.domain),
        )
    return {
        "name": row.op.name,
        "kind": row.kind,
        "domain": domain,
        "suite": row.suite,
        "since": row.schemas[0].since if row.schemas else 0,
        "caption": " · ".join(filter(None, (*caption, cell_text.schemas(row)))),
        "url": titles.href(links.op_url(row, report)),
    }


def _domains(report: Report, timelines: Sequence[Sequence[Timeline]]) -> list[object]:
    counted: dict[str, list[Sequence[Timeline]]] = {
        row.op.domain: [] for row in report.rows if row.kind != Row.TEST
    }
    for row, cells in zip(report.rows, timelines, strict=True):
        if row.kind == Row.DECLARED:
            counted[row.op.domain].append(cells)
    opsets = cell_looks.opsets(report)
    return [
        {
            "name": domain,
            "opsets": opsets.get(domain, []),
            "summaries": summary.by_opset(report, rows, opsets.get(domain, [])),
        }
        for domain, rows in counted.items()
    ]


def _json(value: object) -> str:
    """Spells a value on one line, with nothing in it that could end a script element."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
