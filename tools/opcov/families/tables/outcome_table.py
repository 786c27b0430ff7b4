"""Tables of outcomes: CSV with a row for each case."""

import itertools
from collections.abc import Iterable

from opcov.families.tables import CLAIMS, COLUMNS, OUTCOMES
from opcov.plugin import (
    DOMAIN,
    Facts,
    OpKey,
    Options,
    Result,
    Source,
    backends_in,
    choose_among,
    excerpt,
    tables,
)
from opcov.plugin.results import MAX_MESSAGE, Gathering, Kind, cases

# Our columns, and the headings that each is known by.
_HEADINGS = {
    "outcome": ("outcome", "result", "status"),
    "op": ("op", "operator"),
    "name": ("name", "case", "test"),
    "backend": ("backend",),
    "reason": ("reason", "message"),
    "types": cases.TYPE_KEYS,
    "opset": ("opset",),
    "domain": ("domain",),
}
_WORDS = {
    **dict.fromkeys("passed pass ok success yes true supported xpass".split(), Result.PASSED),
    **dict.fromkeys("failed fail failure error no false unsupported xfail".split(), Result.FAILED),
    **dict.fromkeys("skipped skip".split(), Result.NO_RESULT),
    "flaky": Result.FLAKY,
}


def recognizes(source: Source, options: Options) -> bool:
    """Tells it from other CSV. Many a table has a name and a status, so a search asks for more."""
    subjects = [*_headings("op", options), *_headings("name", options)]
    if source.searched and not options[COLUMNS]:
        subjects.remove("name")
    pairs = itertools.product(_headings("outcome", options), subjects)
    return any(tables.has_header(source, pair) for pair in pairs)


def read(source: Source, options: Options) -> Facts:
    """Counts each row for its op. One with no op is a case, which joins a record by its name."""
    rows, columns = _open(source, options)
    words = _WORDS | {
        word.strip().lower(): _WORDS[to] for word, to in options[OUTCOMES].items() if to
    }
    gathering = Gathering(source, claims=options[CLAIMS])
    result = Result(origin=source.origin())
    for line, values in rows.records():
        if not (row := rows.row(line, values, [columns["outcome"]])):
            continue
        own = {column: row[heading] for column, heading in columns.items()}
        if (outcome := words.get(own["outcome"].lower())) is None:
            raise row.error(
                f"the outcome {excerpt(own['outcome'])} is not known",
                "Say what it means, as in --outcome WORD=passed, or with `outcomes`.",
            )
        if own["opset"] and not cases.keyed_opset(own):
            raise row.error(f"the opset is {excerpt(own['opset'])}", "Write a whole number.")
        reason = "" if outcome == Result.PASSED else own["reason"][:MAX_MESSAGE]
        if own["op"]:
            name = own["name"] or " ".join(filter(None, (own["types"], own["opset"])))
            op = OpKey.parse(own["op"], own["domain"] or options[DOMAIN])
            details = cases.keyed_opset(own), cases.keyed_types(own), reason
            number = cases.case_id(cases.whole_name(cases.row_group(*details[:2]), name))
            for backend in _backends(row, own["backend"] or options.backend):
                gathering.group(Kind(op, backend, outcome, *details)).add(name, number, line)
        elif own["name"]:
            keys = cases.keys_of((key, own[key]) for key in ("backend", "types", "opset"))
            result.cases.add(name=own["name"], outcome=outcome, reason=reason, keys=keys, line=line)
        else:
            raise row.error("the row names no op and no case", "Fill one in, or remove the row.")
    facts = Facts(outcomes=gathering.facts(), results=[result] if result.cases else [])
    if not facts.ListFields():
        raise source.error(0, "the table has no rows", "Run the tests again.")
    return facts


def _headings(column: str, options: Options) -> Iterable[str]:
    given = options[COLUMNS].get(column)
    return tables.column_names([given]) if given else _HEADINGS[column]


def _open(source: Source, options: Options) -> tuple[tables.Table, dict[str, str]]:
    """Returns the table, and the heading of each of our columns that it has."""
    remedy = "Name the columns, as in --column outcome=HEADING, or with `columns`."
    for column in options[COLUMNS].keys() - _HEADINGS.keys():
        problem = f"a table of outcomes has no column {excerpt(column)}"
        raise source.error(0, problem, choose_among(column, _HEADINGS))
    found = [each for each in _headings("outcome", options) if tables.has_header(source, [each])]
    if not found:
        source.text()  # It says so if the cause is the encoding.
        wanted = " or ".join(_headings("outcome", options))
        raise source.error(1, f"found no header with a column {wanted}", remedy)
    rows = tables.Table(source, found[:1])
    columns = {
        column: next((each for each in _headings(column, options) if each in rows.header), "")
        for column in _HEADINGS
    }
    for column, heading in options[COLUMNS].items():
        if not columns[column]:
            problem = f"there is no column {excerpt(heading)}"
            raise source.error(1, problem, choose_among(heading, rows.header))
    if not (columns["op"] or columns["name"]):
        raise source.error(1, "no column names the op or the case", remedy)
    if not options[COLUMNS]:
        rows.ignore_all_but([heading or column for column, heading in columns.items()])
    return rows, columns


def _backends(row: tables.TableRow, text: str) -> Iterable[str]:
    if not (found := backends_in(text)):
        raise row.error(
            "the row names no backend",
            "Add a column `backend`, or give the file one (`backend = ...`, or BACKEND=FILE).",
        )
    return found
