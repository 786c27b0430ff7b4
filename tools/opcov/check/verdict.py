"""What is asked about a node, and what is answered."""

import dataclasses
import enum
from collections.abc import Callable
from typing import Any, NamedTuple

from opcov.model.ops import OpKey

# The type of each input or output: empty if it is not known, and None if the value is left out.
Types = tuple[str | None, ...]


class Use(NamedTuple):
    """All that matters of a node. Nodes that are alike in this are judged once.

    Attributes:
        op: Its op.
        opset: The opset in force for the op's domain, or zero if the model imports none.
        inputs: The types of its inputs.
        outputs: The types of its outputs.
        custom: The op is an extension, which the declarations are not expected to have.
        context: Whatever else the family's judge must know.
        attributes: Those among `Declarations.varied` that it sets, as in `layout=1`.
    """

    op: OpKey
    opset: int
    inputs: Types
    outputs: Types
    custom: bool = False
    context: Any = None
    attributes: tuple[str, ...] = ()


class Answer(enum.IntEnum):
    """The answer for a whole is the greatest of the answers for its parts."""

    RUNS = 0
    UNKNOWN = 1
    BLOCKED = 2


@dataclasses.dataclass(frozen=True)
class Verdict:
    """The answer for one use on one backend.

    Attributes:
        answer: Whether it will run.
        reason: Why not or, if it will, a caveat.
        missing: If it is blocked, the ops that need work.
        expands_to: The other ops that the runtime may put in its place.
        falls_back: It runs, but perhaps only on another backend.
        body_unknown: It may be expanded, to ops that `expands_to` lacks.
        taken: It may not run, but the backend takes the node, and so hands it to no other.
        probed: It goes by what the backend did with such a node.
    """

    answer: Answer
    reason: str = ""
    missing: frozenset[OpKey] = frozenset()
    expands_to: frozenset[OpKey] = frozenset()
    falls_back: bool = False
    body_unknown: bool = False
    taken: bool = False
    probed: bool = False

    def doubted(self, reason: str) -> "Verdict":
        """Returns this with the answer unknown, and another reason."""
        return dataclasses.replace(self, answer=Answer.UNKNOWN, reason=reason)

    def kept(self, reason: str) -> "Verdict":
        """Returns this in doubt. If it was to run, no other backend gets the node."""
        is_taken = self.taken or self.answer == Answer.RUNS
        return dataclasses.replace(self.doubted(reason), taken=is_taken)


# Asks a runtime itself about a use. It need not have an answer.
AskRuntime = Callable[[Use], Verdict | None]


def blocked(op: OpKey, reason: str) -> Verdict:
    """Returns the verdict on an op that itself needs work."""
    return Verdict(Answer.BLOCKED, reason, frozenset({op}))


def refused(reason: str) -> Verdict:
    """Returns the verdict on a model that no work on an op would make run."""
    return Verdict(Answer.BLOCKED, reason)


def unknown(reason: str) -> Verdict:
    """Returns the verdict where the inputs do not say."""
    return Verdict(Answer.UNKNOWN, reason)
