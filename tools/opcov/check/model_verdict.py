"""The verdicts on one model for one backend."""

import collections
from collections.abc import Sequence
from typing import NamedTuple

from opcov.check.judge import UNREAD, Judge
from opcov.check.rules import Model, ModelRules
from opcov.check.verdict import Answer, Verdict
from opcov.model.errors import InputError
from opcov.model.ops import OpKey

_WORDS = {Answer.RUNS: "will run", Answer.BLOCKED: "will not run", Answer.UNKNOWN: "cannot tell"}
BAD_INPUT = "bad input"
UNPROBED = "this rests on registrations, as no probe ran such nodes"
VERDICT_WORDS = tuple(_WORDS.values())

BLOCKED, UNKNOWN, FALLBACK, CAVEAT = _KINDS = "blocked", "unknown", "fallback", "caveat"


class Reason(NamedTuple):
    """One thing that there is to say of a model.

    Attributes:
        kind: `BLOCKED`, `UNKNOWN`, `FALLBACK` or `CAVEAT`.
        ops: The ops that it is about. There are none if it is about the whole model.
        opset: Their opset, or zero.
        text: What is the matter.
        nodes: The nodes that it is about. A caveat names none.
    """

    kind: str
    ops: tuple[OpKey, ...]
    opset: int
    text: str
    nodes: Sequence[str] = ()


class BadModel(NamedTuple):
    """A file that could not be read, in place of its verdict on one backend."""

    model: str
    backend: str
    error: InputError
    words: str = BAD_INPUT


class ModelVerdict:
    """One model on one backend.

    Attributes:
        model: The model's name.
        backend: The backend's name.
        rules: Those of its kind of model.
        loading: The verdicts on the file as a whole.
        verdicts: The verdict on each of the model's uses.
        nodes: Those of each use that does not simply run.
        spell: Spells an op.
        opsets: The opset that the model imports of each domain.
        schemas: Each op that it uses, with the first opset of the schema in force.
        needs_are_known: The verdicts name every op that the runtime may use for the model.
    """

    def __init__(
        self, name: str, rules: ModelRules, model: Model, judges: Sequence[Judge], *, weights: bool
    ) -> None:
        """Judges a model for the first backend, which hands what it lacks to the others in turn.

        Files of external weights must be there, unless `weights` is false.
        """
        first, *others = judges
        self.model, self.backend, self.rules = name, first.backend, rules
        self.spell, self.opsets = first.declarations.spell, model.opsets
        self.loading = [*model.loading(first), *model.weights(weights)]
        self.verdicts = {use: first.with_fallbacks(use, others) for use in model.uses}
        self.nodes = {
            use: list(map(rules.describe, model.uses[use]))
            for use, verdict in self.verdicts.items()
            if _kind(verdict) != CAVEAT
        }
        known = first.declarations
        self.schemas = {(use.op, known.signature(*use[:2]).schema.since) for use in model.uses}
        self.needs_are_known = not any(each.body_unknown for each in self.verdicts.values())
        self._unprobed = {
            use.op
            for use, verdict in self.verdicts.items()
            if not (verdict.probed or known.is_constant(use.op))
        }

    @property
    def answer(self) -> Answer:
        """Whether it will run."""
        parts = (*self.loading, *self.verdicts.values())
        return max((verdict.answer for verdict in parts), default=Answer.RUNS)

    @property
    def words(self) -> str:
        """That, as one of `VERDICT_WORDS`."""
        return _WORDS[self.answer]

    def reasons(self) -> list[Reason]:
        """Returns all that there is to say, the gravest first."""
        whole = [*self.loading, UNREAD] if UNREAD in self.verdicts.values() else self.loading
        groups: dict[tuple[str, OpKey, int, str], list[str]] = collections.defaultdict(list)
        caveats: dict[str, set[OpKey]] = collections.defaultdict(set)
        for use, verdict in self.verdicts.items():
            if _kind(verdict) == CAVEAT:
                caveats[verdict.reason].add(use.op)
            elif verdict != UNREAD:
                groups[_kind(verdict), use.op, use.opset, verdict.reason] += self.nodes[use]
        if self._unprobed and self.answer == Answer.RUNS:
            has_probes = any(verdict.probed for verdict in self.verdicts.values())
            caveats[UNPROBED] = self._unprobed if has_probes else set()
        found = [Reason(_kind(verdict), (), 0, verdict.reason) for verdict in whole]
        found += [
            Reason(kind, (op,), opset, text, list(dict.fromkeys(nodes)))
            for (kind, op, opset, text), nodes in groups.items()
        ]
        found += [Reason(CAVEAT, (*sorted(ops),), 0, text) for text, ops in caveats.items() if text]
        return sorted(found, key=lambda reason: (_KINDS.index(reason.kind), reason))

    def sentence(self, reason: Reason) -> str:
        """Spells a reason, less its nodes."""
        where = f" at {self.rules.version_word} {reason.opset}" if reason.opset else ""
        subject = ", ".join(map(self.spell, reason.ops)) + where
        return ": ".join(filter(None, (reason.kind, subject, reason.text)))


Outcome = ModelVerdict | BadModel


def _kind(verdict: Verdict) -> str:
    if verdict.answer == Answer.RUNS:
        return FALLBACK if verdict.falls_back else CAVEAT
    return BLOCKED if verdict.answer == Answer.BLOCKED else UNKNOWN
