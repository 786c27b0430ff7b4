"""Rules that rewrite the names of ops, as in `(.+)Op -> \\1`."""

import functools
import re
from typing import NamedTuple

from opcov.model.errors import excerpt
from opcov.model.ops import OpKey
from opcov.model.options import check_regex


class RenameRule(NamedTuple):
    """A regex for a whole name, and the name that it becomes, which can have a domain."""

    regex: re.Pattern[str]
    replacement: str

    def apply(self, op: OpKey) -> OpKey | None:
        """Returns the new name, with a domain only if the rule gives one, or else None."""
        if found := self.regex.fullmatch(op.name) or self.regex.fullmatch(str(op)):
            renamed = OpKey.parse(found.expand(self.replacement))
            return renamed if renamed.name else None
        return None


@functools.cache
def parse_rule(text: str) -> RenameRule:
    """Reads `REGEX -> NAME`, or raises `ValueError`."""
    regex, _, replacement = (part.strip() for part in text.rpartition("->"))
    if not (regex and replacement):
        raise ValueError(f"{excerpt(text)} needs a regex and a name, joined by ->")
    check_regex(regex)
    rule = RenameRule(re.compile(regex), replacement)
    try:
        rule.regex.sub(replacement, "")
    except (re.error, IndexError) as error:
        raise ValueError(f"{excerpt(replacement)} does not fit its regex: {error}") from error
    return rule


def check_family(glob: str) -> None:
    """Raises `ValueError` unless a glob of `stands_for` has a place for the name."""
    if "{op}" not in glob:
        raise ValueError(f"{excerpt(glob)} needs {{op}}, where the name goes")
