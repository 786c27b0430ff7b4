"""Gathers a table of claims into cases, one for all the rows that are alike."""

import array
import dataclasses
from collections.abc import Iterable, Mapping

from opcov.proto.facts_pb2 import Origin, Result


@dataclasses.dataclass(slots=True)
class ClaimedRows:
    """The rows that differ only in their names.

    Attributes:
        name: That of the first, which stands for them all.
        ids: The `case_id` of each.
    """

    keys: Mapping[str, str]
    outcome: "Result.Outcome"
    reason: str
    name: str
    line: int
    ids: "array.array[int]" = dataclasses.field(default_factory=lambda: array.array("L"))


def claims_result(claims: Iterable[ClaimedRows], origin: Origin) -> Result:
    """Returns a case for each. Rows of one name all count, and have one id."""
    result = Result(origin=origin, claims=True)
    for claim in claims:
        result.cases.add(
            name=claim.name,
            outcome=claim.outcome,
            keys=claim.keys,
            reason=claim.reason,
            line=claim.line,
            count=len(claim.ids),
            ids=sorted(set(claim.ids)),
        )
    return result
