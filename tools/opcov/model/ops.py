"""Op names and domains."""

from collections.abc import Sequence
from typing import NamedTuple

from opcov.proto.facts_pb2 import Op

DEFAULT_DOMAIN = "ai.onnx"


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
        return self.name if self.domain in ("", DEFAULT_DOMAIN) else f"{self.domain}:{self.name}"


def tell_namesakes_apart(ops: Sequence[Op]) -> None:
    """Gives the default domain to each op with none that one file also names with a domain."""
    qualified = {op.name for op in ops if op.domain}
    for op in ops:
        if not op.domain and op.name in qualified:
            op.domain = DEFAULT_DOMAIN
