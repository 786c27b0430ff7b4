"""Tables of outcomes: CSV with a row for each case."""

import itertools
import re
from collections.abc import Iterable

from opcov.families.tables import CLAIMS, COLUMNS, OUTCOMES
from opcov.families.tables.outcome_words import REFUSED, UNJUDGED, OutcomeWords
from opcov.plugin import DOMAIN, Facts, Options, Result, Source, choose_among, excerpt, tables
from opcov.plugin.results import MAX_MESSAGE, cases

# Our columns, and the headings that each is known by.
_HEADINGS = {
    "outcome": ("outcome", "result", "status"),
    "op": ("op", "operator"),
    "name": ("name", "case", "test"),
    "backend": ("backend",),
    "reason": ("reason", "message"),
    "types": ("types", "dtype", "type"),
    "opset": ("opset",),
    "domain": ("domain",),
}
_KEYS = "op", "backend", "types", "opset", "domain"
# How the header of `opcov probe` starts, and how the reason of each of its failures does.
_OF_PROBES = re.compile(r"name,backend,domain,op,(?:opset,)?types,outcome,reason\b")
_WRONG = "wrong answer", "crash", "hang", "out of memory"
_NO_AXES = "suite", "src", "source"
# Beside a pass, a column of one of these names must be empty, zero or false.
_OF_TROUBLE = re.compile(
    r"(?:is_|was_|num_|n_)?(?:x?fail(?:ed|ures?)?|errors|crash(?:ed)?|timed?_?out|skip(?:ped)?"
    r"|disabled|not_?run|exit_?(?:code|status)|return_?code|signal)"
)
# And one of these must not be.
_OF_SUCCESS = re.compile(r"(?:is_|was_)?(?:pass(?:ed)?|ok|success|supported|correct|ran|executed)")
_NOTHING = "0", "0.0", "false", "no", "n", "none", "-"
# No column may hold one of these.
_TROUBLE = re.compile(
    r"(?i)(?:x?fail(?:ed|ure)?|error|fatal|crash(?:ed)?|timed?[ _]?out|skip(?:ped)?)(?:\(.*)?"
)


def recognizes(source: Source, options: Options) -> bool:
    """Tells it from other CSV. Many a table has a name and a status, so a search asks for more."""
    subjects = [*_headings("op", options), *_headings("name", options)]
    if source.searched and not options[COLUMNS]:
        subjects.remove("name")
    pairs = itertools.product(_headings("outcome", options), subjects)
    return any(tables.has_header(source, pair) for pair in pairs)


def read(source: Source, options: Options) -> Facts:
    """Reads a case from each row. Any further columns are its keys, and can be axes."""
    rows, columns = _open(source, options)
    try:
        words = OutcomeWords(options[OUTCOMES])
    except ValueError as error:
        raise source.error(0, f"an outcome's pattern {error}", "Correct it.") from error
    outcome_at = rows.header.index(columns["outcome"])
    further = [each for each in rows.header if each and each not in columns.values()]
    doubting = [] if "outcome" in options[COLUMNS] else further
    keyed = {key: columns[key] for key in _KEYS if columns[key]}
    # Beside `dtype`, a column `type` must not pass for the element type, nor be lost.
    keyed |= {f"other_{h}" if h in cases.KEYS else h: h for h in further if h not in _NO_AXES}
    defaults = {"domain": options[DOMAIN]} if options[DOMAIN] else {}
    # A name can start with `#`, but no op or domain does.
    has_comments = rows.header[0] in (columns["op"], columns["domain"])
    facts = Facts()
    result = facts.results.add(origin=source.origin(), claims=options[CLAIMS])
    for line, values in rows.records():
        said = values[outcome_at].strip() if outcome_at < len(values) else ""
        is_whole = not has_comments and bool(words.read(said))
        if not (row := rows.row(line, values, [columns["outcome"]], is_whole=is_whole)):
            continue
        if not (ended := words.read(row[columns["outcome"]])):
            raise row.error(
                f"the outcome {excerpt(row[columns['outcome']])} is not known",
                "Say what it means, as in --outcome WORD=passed or --outcome 'START*=failed', or "
                "with `outcomes`.",
            )
        outcome, reason = ended
        keys = defaults | {key: row[heading] for key, heading in keyed.items() if row[heading]}
        if "opset" in keys and not cases.opset_in(keys["opset"]):
            raise row.error(f"the opset is {excerpt(keys['opset'])}", "Write a whole number.")
        if not ((name := row[columns["name"]]) or "op" in keys):
            raise row.error("the row names no op and no case", "Fill one in, or remove the row.")
        if outcome == Result.PASSED:
            _check_pass(row, columns["outcome"], doubting, words)
        elif row[columns["reason"]] and columns["reason"] != columns["outcome"]:
            reason = ": ".join(filter(None, (reason, row[columns["reason"]])))
        reason = "" if outcome == Result.PASSED else reason[:MAX_MESSAGE]
        group = row["suite"] if "suite" in further else ""
        case = result.cases.add(
            name=name, group=group, outcome=outcome, reason=reason, keys=keys, line=line
        )
        if (word := said.lower()) in words.of_probes:
            if not options[CLAIMS]:
                case.refused, case.unjudged, result.probes = word == REFUSED, word == UNJUDGED, True
            elif word == REFUSED:
                case.outcome = Result.FAILED
    if not result.cases:
        raise source.error(0, "the table has no rows", "Run the tests again.")
    if _OF_PROBES.match(",".join(rows.header)) and not options[CLAIMS]:
        result.probes = result.probes or all(map(_could_be_probe, result.cases))
        if result.probes:
            result.axes.extend(key for key in keyed if key not in _KEYS)
    return facts


def _could_be_probe(case: Result.Case) -> bool:
    if case.outcome == Result.FAILED:
        return case.reason.startswith(_WRONG)
    return case.outcome == Result.PASSED and "op" in case.keys


def _check_pass(
    row: tables.TableRow, said: str, others: Iterable[str], words: OutcomeWords
) -> None:
    """Refuses a pass that another column contradicts."""
    for heading in others:
        if not (value := row[heading]):
            continue
        if heading in _HEADINGS["outcome"]:
            ended = words.read(value)
            agrees = ended[0] == Result.PASSED if ended else not value[0].isalpha()
        elif _OF_TROUBLE.fullmatch(heading):
            agrees = value.lower() in _NOTHING
        elif _OF_SUCCESS.fullmatch(heading) and value.lower() in _NOTHING:
            agrees = False
        else:
            agrees = not _TROUBLE.fullmatch(value)
        if not agrees:
            raise row.error(
                f"the outcome is ambiguous: `{said}` is {excerpt(row[said])}, and `{heading}` is "
                f"{excerpt(value)}",
                "Say which column has it, as in --column outcome=HEADING, or with `columns`.",
            )


def _headings(column: str, options: Options) -> Iterable[str]:
    given = options[COLUMNS].get(column)
    return tables.column_names([given]) if given else _HEADINGS[column]


def _open(source: Source, options: Options) -> tuple[tables.CsvFile, dict[str, str]]:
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
    rows = tables.CsvFile(source, found[:1])
    # pandas and R write the numbers or the names of the rows under no heading.
    rows.header[0] = rows.header[0] or "#"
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
    return rows, columns
