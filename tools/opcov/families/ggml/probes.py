"""The probes of `test-backend-ops`: each row asks whether a backend supports one use of an op."""

import collections
import functools
import operator
import re

from opcov.plugin import Facts, Options, Result, Source, tables
from opcov.plugin.results import ClaimedRows, case_id, claims_result

_REQUIRED = "backend_name", "op_name", "test_mode", "supported"
_NOT_OPS = "CONTEXT_ERROR", "BUILD_ERROR"
# Some parameters that are called a type, such as `pool_type=avg`, are not one.
_TYPE = re.compile(r"type\w*=((?:b?f|i|[it]?q|[a-z]+fp)[0-9]\w*)")


def recognizes(source: Source, options: Options) -> bool:
    """Tells it from other CSV."""
    return tables.has_header(source, [*_REQUIRED, "op_params"])


def read(source: Source, options: Options) -> Facts:
    """Reads the rows as claims of support. A backend that the user gives replaces the file's."""
    rows = tables.CsvFile(source, [*_REQUIRED, "op_params"])
    width, at = len(rows.header), rows.header.index("op_params")
    telling = [*_REQUIRED, *{"backend_reg_name"}.intersection(rows.header)]
    telling_of = operator.itemgetter(*map(rows.header.index, telling))
    # There are many rows of few kinds, so only the first of each is checked.
    kinds: dict[object, tuple[ClaimedRows, dict[str, ClaimedRows]]] = {}
    left_out: dict[str, list[int]] = collections.defaultdict(list)
    for line, values in rows.records():
        key = telling_of(values) if len(values) == width else line
        if (known := kinds.get(key)) is None:
            if _is_a_log(values, width):
                left_out["it is a line of the program's log"].append(line)
                continue
            if not (row := rows.row(line, values, _REQUIRED)):
                continue
            if why := _not_a_claim(row):
                left_out[why].append(line)
                continue
            known = kinds[key] = _kind(row, options), {}
            values += [""] * (width - len(values))
        name, number, types = _probe(values[at])
        if (claim := known[1].get(types)) is None:
            kind = known[0]
            keys = {**kind.keys, "types": types} if types else kind.keys
            claim = known[1][types] = ClaimedRows(keys, kind.outcome, kind.reason, name, line)
        claim.ids.append(number)
    if not kinds:
        raise source.error(
            0,
            "no row is a probe of support",
            "Save the output of `test-backend-ops support --output csv`.",
        )
    claims = (claim for _, by_types in kinds.values() for _, claim in sorted(by_types.items()))
    facts = Facts(results=[claims_result(claims, source.origin())])
    for why, lines in left_out.items():
        source.omit(lines[0], why, count=len(lines), intended=True)
    return facts


@functools.cache
def _probe(parameters: str) -> tuple[str, int, str]:
    """Every backend is asked much the same, so this is kept from file to file."""
    name = parameters.strip()
    return name, case_id(name), _distinct(*_TYPE.findall(name))


@functools.cache
def _distinct(*types: str) -> str:
    return ",".join(sorted(set(types)))


def _kind(row: tables.TableRow, options: Options) -> ClaimedRows:
    """Returns all that a row says but its parameters."""
    backend = options.backend or row["backend_reg_name"] or row["backend_name"]
    keys = {"op": row["op_name"], "backend": backend}
    if row.flag("supported"):
        return ClaimedRows(keys, Result.PASSED, "", "", 0)
    return ClaimedRows(keys, Result.FAILED, "is not supported", "", 0)


def _is_a_log(values: list[str], width: int) -> bool:
    """A backend's name is one word, so this is no row that was cut short."""
    return len(values) not in (0, width) and bool(re.search(r"\S[\s:]", values[0].strip()))


def _not_a_claim(row: tables.TableRow) -> str:
    if row["test_mode"].lower() != "support":
        return f"its test_mode is {row['test_mode']}"
    return f"{row['op_name']} is not an op" if row["op_name"] in _NOT_OPS else ""
