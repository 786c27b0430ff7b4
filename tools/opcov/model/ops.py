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


def parse_op(text: str) -> Op:
    """Reads `Name` or `domain:Name`. A name such as `aten::add` has no domain."""
    domain, colon, name = text.partition(":")
    if not colon or name.startswith(":"):
        return Op(name=text)
    return Op(domain=domain, name=name)
