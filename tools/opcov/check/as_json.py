"""The verdicts, for a program."""

import json
from collections.abc import Sequence

from opcov.check.model_verdict import BadModel, Outcome


def verdicts(outcomes: Sequence[Outcome]) -> str:
    """Returns a list that has an object for each model and backend."""
    return json.dumps(list(map(_entry, outcomes)), indent=1) + "\n"


def _entry(outcome: Outcome) -> dict[str, object]:
    entry = {"model": outcome.model, "backend": outcome.backend, "verdict": outcome.words}
    if isinstance(outcome, BadModel):
        reason = f"{outcome.error.problem}. {outcome.error.remedy}"
        return {**entry, "reasons": [reason], "details": []}
    reasons = outcome.reasons()
    return {
        **entry,
        "reasons": list(map(outcome.sentence, reasons)),
        "details": [
            {
                "kind": reason.kind,
                "ops": [op._asdict() for op in reason.ops],
                "opset": reason.opset or None,
                "reason": reason.text,
                "nodes": reason.nodes,
            }
            for reason in reasons
        ],
    }
