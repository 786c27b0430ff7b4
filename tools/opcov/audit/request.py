"""What a user can say of a table. Each is a flag, a key of `[[audit]]` and a rule's attribute."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from opcov.model.options import Option

MEANINGS = ("yes", "partial", "some", "no", "nothing")
NO_BACKEND = "nothing"
# Any other page is in Markdown.
RST_SUFFIXES = (".rst", ".rest", ".rst.txt")

COLUMNS = Option[Mapping[str, str]](
    "columns",
    "The backend that each column is about, by its header, or `nothing`. By "
    "default, the one that it names.",
    {},
    flag="column",
    metavar="HEADER=BACKEND",
)
MARKS = Option[Mapping[str, str]](
    "marks",
    "What each of your own marks claims: `yes`, `partial`, `some` (either), `no` or `nothing`.",
    {},
    flag="mark",
    metavar="MARK=CLAIM",
    check=Option("", "", "", choices=MEANINGS).accept,
)
IGNORE = Option[tuple[str, ...]](
    "ignore", "Globs for rows and ops to leave unchecked.", (), metavar="GLOB"
)
ONLY_SUPPORTED = Option(
    "only_supported", "An op needs a row only if one of the table's backends has it.", False
)
STRICT = Option("strict", "Fail if a claim could not be checked, as is the default.", True)

OPTIONS: Sequence[Option[Any]] = (COLUMNS, MARKS, IGNORE, ONLY_SUPPORTED, STRICT)


@dataclasses.dataclass(frozen=True)
class AuditRequest:
    """The value of each option."""

    columns: Mapping[str, str]
    marks: Mapping[str, str]
    ignore: Sequence[str]
    only_supported: bool
    strict: bool
