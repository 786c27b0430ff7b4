"""Op names and domains."""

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


def parse_op(text: str) -> Op:
    """Reads `Name` or `domain:Name`. A name such as `aten::add` has no domain."""
    domain, colon, name = text.partition(":")
    if not colon or name.startswith(":"):
        return Op(name=text)
    return Op(domain=domain, name=name)
