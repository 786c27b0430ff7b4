"""The probes of `test-backend-ops`: each row asks whether a backend supports one use of an op."""

import collections
import functools
import operator
import re

from opcov.plugin import Facts, OpKey, Options, Result, Source, tables
from opcov.plugin.results import Gathering, Group, Kind, case_id

_REQUIRED = "backend_name", "op_name", "test_mode", "supported"
_NOT_OPS = "CONTEXT_ERROR", "BUILD_ERROR"
# Some parameters that are called a type, such as `pool_type=avg`, are not one.
_TYPE = re.compile(r"type\w*=((?:b?f|i|[it]?q|[a-z]+fp)[0-9]\w*)")


def recognizes(source: Source, options: Options) -> bool:
    """Tells it from other CSV."""
    return tables.has_header(source, [*_REQUIRED, "op_params"])


def read(source: Source, options: Options) -> Facts:
    """Reads the rows as claims of support. A backend that the user gives replaces the file's."""
    rows = tables.Table(source, [*_REQUIRED, "op_params"])
    width, at = len(rows.header), rows.header.index("op_params")
    telling = [*_REQUIRED, *{"backend_reg_name"}.intersection(rows.header)]
    telling_of = operator.itemgetter(*map(rows.header.index, telling))
    gathering = Gathering(source, claims=True, named=True)
    # There are many rows of few kinds, so only the first of each is checked. Each has its groups.
    kinds: dict[object, tuple[Kind, dict[tuple[str, ...], Group]]] = {}
    left_out: dict[str, list[int]] = collections.defaultdict(list)
    for line, values in rows.records():
        key = telling_of(values) if len(values) == width else line
        if (known := kinds.get(key)) is None:
            if not (row := rows.row(line, values, _REQUIRED)):
                continue
            if why := _not_a_claim(row):
                left_out[why].append(line)
                continue
            known = kinds[key] = _kind(row, options), {}
            values += [""] * (width - len(values))
        name, number, types = _probe(values[at])
        if (group := known[1].get(types)) is None:
            group = known[1][types] = gathering.group(known[0]._replace(types=types))
        if group.room:
            group.add(name, number, line)
        else:
            group.ids.append(number)
    facts = Facts(outcomes=gathering.facts())
    if not facts.outcomes:
        raise source.error(
            0,
            "no row is a probe of support",
            "Save the output of `test-backend-ops support --output csv`.",
        )
    for why, lines in left_out.items():
        source.omit(lines[0], why, count=len(lines), intended=True)
    return facts


@functools.lru_cache(maxsize=2**16)
def _probe(parameters: str) -> tuple[str, int, tuple[str, ...]]:
    """Every backend is asked much the same, so this is kept from file to file."""
    name = parameters.strip()
    return name, case_id(name), _distinct(*_TYPE.findall(name))


@functools.lru_cache(maxsize=2**12)
def _distinct(*types: str) -> tuple[str, ...]:
    return tuple(sorted(set(types)))


def _kind(row: tables.TableRow, options: Options) -> Kind:
    op = OpKey("", row["op_name"])
    backend = options.backend or row["backend_reg_name"] or row["backend_name"]
    if row.flag("supported"):
        return Kind(op, backend, Result.PASSED)
    return Kind(op, backend, Result.FAILED, reason="is not supported")


def _not_a_claim(row: tables.TableRow) -> str:
    if row["test_mode"].lower() != "support":
        return f"its test_mode is {row['test_mode']}"
    return f"{row['op_name']} is not an op" if row["op_name"] in _NOT_OPS else ""
