"""The verdicts on one model for one backend."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence

from opcov.check.judge import Judge
from opcov.check.verdict import Answer, Use, Verdict
from opcov.model.ops import OpKey


@dataclasses.dataclass(frozen=True)
class ModelVerdict:
    """One model on one backend.

    Attributes:
        model: The model's name.
        backend: The backend's name.
        verdicts: The verdict on each of the model's uses.
        nodes: The nodes behind each use that is not sure to run.
        spell: Spells an op.
    """

    model: str
    backend: str
    verdicts: Mapping[Use, Verdict]
    nodes: Mapping[Use, Sequence[str]]
    spell: Callable[[OpKey], str]

    @classmethod
    def of(cls, model: str, uses: Mapping[Use, Sequence[object]], judge: Judge) -> "ModelVerdict":
        """Judges a model."""
        verdicts = {use: judge.verdict(use) for use in uses}
        nodes = {
            use: list(map(judge.declarations.rules.describe, uses[use]))
            for use, verdict in verdicts.items()
            if verdict.answer != Answer.RUNS
        }
        return cls(model, judge.backend, verdicts, nodes, judge.declarations.spell)

    @property
    def answer(self) -> Answer:
        """Whether the model will run."""
        return max((verdict.answer for verdict in self.verdicts.values()), default=Answer.RUNS)
