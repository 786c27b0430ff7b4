"""What can become of something that was read: it lands in a cell that counts, or is left over."""

from collections.abc import Iterable
from typing import NamedTuple

from opcov.model.ops import OpKey
from opcov.proto.facts_pb2 import Origin


class Cause(NamedTuple):
    """Why something counts in no cell. See `Leftover`."""

    problem: str
    remedy: str = ""
    intended: bool = False


class Fate(NamedTuple):
    """Why something is left over, if it is, and the op that it named, if any."""

    cause: Cause | None = None
    op: OpKey | None = None


LANDED = Fate()
# A fact's fate, what to call the fact if that names no op, and where it was read.
Fated = tuple[Fate, str, Origin]

UNDECLARED = Cause(
    "joined no declared op",
    'Declare them, give them aliases, or set `names = "loose"` if only the spelling differs.',
)
OTHER_DOMAIN = Cause(
    "are of domains in which nothing is declared",
    "Give those domains' declarations, correct the domain, or list them in `exclude_ops`.",
)
NO_OP = Cause(
    "joined no op",
    "Give the models that they run as records, or a name pattern with a group `op`, such as "
    "`test_(?P<op>[a-z]+)`.",
)
NO_COLUMN = Cause("name a backend that the report does not have", "Correct the backend.")
NO_BACKEND = Cause("name no backend", "To count them, give the file a backend.")
NO_CASE = Cause("hold no case, and are of no known test", "Run the tests again.")
NOT_RUN = Cause(
    "are run by no test",
    "Put them in a test's data or in a manifest, or give results whose cases name them.",
)
STALE = Cause(
    "match no test",
    "Correct or remove them. If their tests exist, give the records or results that have them.",
)
NO_SUITE = Cause(
    "say that the rest of a suite passes, and no input has that suite",
    "Give its tests as `collected` or, if they are just the records, set `rest_passes`.",
)
NO_MATCH = Cause("match no declared op on any backend", "Correct them, or remove them.")
BAD_TARGET = Cause("stand for an op that is not declared", "Correct them, or declare the op.")
IDLE_ALIAS = Cause("joined nothing", "Remove them, or correct their names.")

PRIVATE = Cause("are of ops that are private or filtered out", intended=True)
UNCOUNTED = Cause("are of ops that are schemaless or of another opset", intended=True)
CUSTOM = Cause("are of custom ops", intended=True)
UNLISTED = Cause("are classes that no table lists", intended=True)
NOT_BORROWED = Cause("are shared, but every backend has a kernel of its own", intended=True)
SEVERAL_OPS = Cause("use several ops, and so test none in particular", intended=True)
OTHER_OPSET = Cause("are of another opset", intended=True)
OTHER_AXES = Cause("have another value on a chosen axis", intended=True)
EXCLUDED = Cause("are in rows that the report excludes", intended=True)
OWN_ROW = Cause("have no op, and are shown with their suite", intended=True)
REPLACED = Cause("were replaced by a newer run", intended=True)
IDLE_DEVICE = Cause("are for a device that ran nothing", intended=True)


def best(fates: Iterable[Fate]) -> Fate:
    """Landing outweighs being left out on purpose, and that outweighs the rest."""
    return min(fates, key=_rank)


def _rank(fate: Fate) -> int:
    if not fate.cause:
        return 0
    return 1 if fate.cause.intended else 2
