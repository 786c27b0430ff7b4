"""What a family needs in order to say whether its models will run."""

from opcov.check.declared import Declarations, Signature, parameter_at
from opcov.check.judge import DEPRECATED, UNREAD, Judge
from opcov.check.kernels import judge_kernels
from opcov.check.model_verdict import ModelVerdict
from opcov.check.rules import Installed, Model, ModelRules
from opcov.check.verdict import Answer, Types, Use, Verdict, blocked, refused, unknown
from opcov.model.conventions import joined
from opcov.model.coverage import is_complete, reach

__all__ = [
    "DEPRECATED",
    "UNREAD",
    "Answer",
    "Declarations",
    "Installed",
    "Judge",
    "Model",
    "ModelRules",
    "ModelVerdict",
    "Signature",
    "Types",
    "Use",
    "Verdict",
    "blocked",
    "is_complete",
    "joined",
    "judge_kernels",
    "parameter_at",
    "reach",
    "refused",
    "unknown",
]
