"""What `check` must be told of a kind of model, by the family that reads it.

A family lists `MODELS = [(FORMAT, lazy(MODULE, "rules"))]`, where the function returns its
`ModelRules`. Its `LISTINGS` are more formats of `check`: each takes the `ModelVerdict`s, and
returns the text.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from opcov.check.verdict import Use, Verdict
from opcov.model.ops import OpKey
from opcov.model.source import Source
from opcov.proto.facts_pb2 import Conventions

if TYPE_CHECKING:
    from opcov.check.declared import Declarations
    from opcov.check.judge import Judge


class Model(NamedTuple):
    """A model, as its reader found it.

    Attributes:
        uses: The distinct uses of ops in it, each with the nodes that make it.
        loading: Returns the verdicts on the file as a whole, for one backend.
    """

    uses: Mapping[Use, Sequence[Any]]
    loading: Callable[["Judge"], Iterable[Verdict]] = lambda judge: ()


class Widening(NamedTuple):
    """A runtime may put casts round a node, to compute in a wider type that it has a kernel for."""

    cast: OpKey
    narrow: str
    wide: str


class ModelRules(NamedTuple):
    """One kind of model.

    Attributes:
        conventions: Its default domain, its constants and how it spells types.
        read: Reads a model, or raises `InputError`.
        describe: Names one of its nodes.
        judge: Makes the judge of a report's column: `Judge`, or a class derived from it.
        functions: The opset from which an op is a function, for declarations that do not say.
        widening: What a runtime may do that its registry does not show.
        version_word: What the number in `Use.opset` is called.
    """

    conventions: Conventions
    read: Callable[[Source, "Declarations"], Model]
    describe: Callable[[Any], str]
    judge: Callable[["Declarations", int], "Judge"]
    functions: Mapping[OpKey, int] = {}
    widening: Widening | None = None
    version_word: str = "opset"
