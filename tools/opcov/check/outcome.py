"""The verdicts on one model for one backend."""

import dataclasses
from collections.abc import Mapping, Sequence

from opcov.check.judge import Judge
from opcov.check.verdict import Answer, Use, Verdict
from opcov.families.onnx.uses import describe
from opcov.families.onnx.walker import Placed


@dataclasses.dataclass(frozen=True)
class Outcome:
    """One model on one backend.

    Attributes:
        model: The model's name.
        backend: The backend's name.
        verdicts: The verdict on each of the model's uses.
        nodes: The nodes behind each use that is not sure to run.
    """

    model: str
    backend: str
    verdicts: Mapping[Use, Verdict]
    nodes: Mapping[Use, Sequence[str]]

    @classmethod
    def of(cls, model: str, uses: Mapping[Use, Sequence[Placed]], judge: Judge) -> "Outcome":
        """Judges a model."""
        verdicts = {use: judge.verdict(use) for use in uses}
        nodes = {
            use: list(map(describe, uses[use]))
            for use, verdict in verdicts.items()
            if verdict.answer != Answer.RUNS
        }
        return cls(model, judge.backend, verdicts, nodes)

    @property
    def answer(self) -> Answer:
        """Whether the model will run."""
        return max((verdict.answer for verdict in self.verdicts.values()), default=Answer.RUNS)
