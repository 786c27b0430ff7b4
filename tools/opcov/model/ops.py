"""Op names and domains."""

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


def spell_op(op: Op | OpKey, conventions: Conventions) -> str:
    """Spells an op for people: `domain:Name`, less the default domain."""
    return op.name if op.domain in ("", conventions.default_domain) else f"{op.domain}:{op.name}"
