"""What the readers of registrations in source code share."""

from collections.abc import Mapping

from opcov.model import types, versions
from opcov.model.errors import excerpt
from opcov.proto.facts_pb2 import Condition, Op, Origin, Registration
from opcov.readers.options import OPEN_ENDS, ReadOptions
from opcov.syntax.c_logic import Context


def registration(fields: Mapping[str, str], origin: Origin, options: ReadOptions) -> Registration:
    """Reads the fields `op` and `backend`, and any of `domain`, `start`, `end` and `types`.

    Raises:
        ValueError: The versions or the types cannot be read.
    """
    found = Registration(
        op=Op(domain=fields.get("domain") or options.domain, name=fields["op"]),
        backend=fields["backend"],
        matching=OPEN_ENDS.get(options.open_end, Registration.UNSTATED),
        types=types.parse(fields.get("types", "")),
        origin=origin,
    )
    start, end = fields.get("start", ""), fields.get("end", "")
    if start:
        found.versions.CopyFrom(versions.parse_range(start, end))
    elif end:
        raise ValueError(f"the version range ends at {excerpt(end)} but has no start")
    return found


def conditions(context: Context) -> list[Condition]:
    """Returns the open branches that a registration is in."""
    return [
        Condition(text=branch.text, conditional=branch.conditional, branch=branch.number)
        for branch in context.branches
    ]
