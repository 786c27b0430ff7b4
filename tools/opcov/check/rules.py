"""What `check` must be told of a kind of model, by the family that reads it."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from opcov.check.verdict import Use
from opcov.model.ops import OpKey
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Conventions

if TYPE_CHECKING:
    from opcov.check.declared import Declarations


class Widening(NamedTuple):
    """A runtime may put casts round a node, to compute in a wider type that it has a kernel for."""

    cast: OpKey
    narrow: str
    wide: str


class ModelRules(NamedTuple):
    """One kind of model.

    Attributes:
        conventions: Its default domain, its constants and how it spells types.
        read_uses: Returns the distinct uses of ops in a model, each with the nodes that make it.
        describe: Names one of those nodes.
        functions: The opset from which an op is a function, for declarations that do not say.
        widening: What a runtime may do that its registry does not show.
    """

    conventions: Conventions
    read_uses: Callable[[Source, "Declarations"], Mapping[Use, Sequence[Any]]]
    describe: Callable[[Any], str]
    functions: Mapping[OpKey, int]
    widening: Widening | None = None
