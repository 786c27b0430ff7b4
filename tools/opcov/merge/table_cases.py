"""The rows of a table of outcomes as cases, which lists of tests can name."""

import collections
from collections.abc import Sequence

from opcov.model import cases
from opcov.proto.facts_pb2 import Outcomes, Result


def as_cases(tables: Sequence[Outcomes]) -> tuple[list[Outcomes], list[Result]]:
    """Returns the tables of claims, which keep few names, and the others as results."""
    results = [
        Result(backend=table.backend, origin=table.origin, cases=_cases(table))
        for table in tables
        if not table.claims
    ]
    return [table for table in tables if table.claims], results


def _cases(table: Outcomes) -> list[Result.Case]:
    found, seen = [], collections.Counter[tuple[str, str]]()
    for rows in table.groups:
        group = cases.row_group(rows.opset, rows.types)
        stated = {"op": table.op.name, "domain": table.op.domain, "types": ",".join(rows.types)}
        keys = cases.keys_of([*stated.items(), ("opset", str(rows.opset or ""))])
        for name, line in zip(rows.names, rows.lines, strict=False):
            found.append(
                Result.Case(
                    name=name,
                    group=group,
                    outcome=rows.outcome,
                    keys=keys,
                    reason=rows.reason,
                    line=line,
                    unavailable=rows.unavailable,
                    ordinal=seen[group, name],
                )
            )
            seen[group, name] += 1
    return found
