"""Op names and domains."""

import fnmatch
from collections.abc import Iterable
from typing import NamedTuple

from opcov.proto.facts_pb2 import Conventions, Op


class OpKey(NamedTuple):
    """An `Op` that can be sorted and used as a key."""

    domain: str
    name: str

    @classmethod
    def of(cls, op: Op) -> "OpKey":
        """Returns the key of a message."""
        return cls(op.domain, op.name)

    @classmethod
    def parse(cls, text: str, domain: str = "") -> "OpKey":
        """Reads `domain:Name`, or `Name` in the given domain. `aten::add` is all a name."""
        own_domain, colon, name = text.partition(":")
        if not colon or name.startswith(":"):
            return cls(domain, text)
        return cls(own_domain or domain, name)

    def message(self) -> Op:
        """Returns the message of this key."""
        return Op(domain=self.domain, name=self.name)

    def __str__(self) -> str:
        return f"{self.domain}:{self.name}" if self.domain else self.name


def qualified(op: Op | OpKey, conventions: Conventions) -> OpKey:
    """Returns an op in its own domain or, if it has none, in the default one."""
    return OpKey(op.domain or conventions.default_domain, op.name)


def without_prefix(op: OpKey, prefix: str) -> OpKey:
    """Takes some text off the start of an op's name, unless that is all of it."""
    return OpKey(op.domain, op.name.removeprefix(prefix) or op.name)


def globs_matching(globs: Iterable[str], *ops: OpKey) -> list[str]:
    """Returns the globs that match one of some ops, with its domain or without."""
    names = {name for op in ops for name in (op.name, str(op))}
    return [glob for glob in globs if any(fnmatch.fnmatchcase(name, glob) for name in names)]


def spell_op(op: Op | OpKey, conventions: Conventions) -> str:
    """Spells an op for people: `domain:Name`, less the default domain."""
    return op.name if op.domain in ("", conventions.default_domain) else f"{op.domain}:{op.name}"
